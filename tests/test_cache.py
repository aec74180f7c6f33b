"""Which jobs a change reaches, for every stage and system."""

import bz2
import json
import re
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
import yaml

import runs
from fixtures import JOBS, PLACES, THINGS, film_dump
from ledesmith.config.schema import merge
from ledesmith.errors import UserError
from ledesmith.systems.registry import SYSTEMS
from ledesmith.workflow.experiment import Experiment
from ledesmith.workflow.jobs.systems import model, pretrain_system, pretrained, train_system
from ledesmith.workflow.plan import Plan

EVERY = [name for name in SYSTEMS if name != "external"]
BASE = {"datasets": {"d": {"path": "dump.xml", "domain": "film", "systems": EVERY}}}
BY_DATASET = (
    "gather_articles count_labels label_paragraphs make_examples train_detector detect_topics "
    "build_index retrieve_templates train_reranker rerank_templates label_sentences tag_sources "
    "align_summaries"
).split()


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dump.xml").write_bytes(film_dump(1))
    (tmp_path / "glove.txt").write_text("ferry 1 2 3 4 5 6 7 8\n")


def planned(*changes):
    """Each output's job, with the jobs that made its inputs in place of their names."""
    plan, made = Plan(Experiment(merge(BASE, *changes), "config.yaml")), {}

    def add(path, rule, **names):
        if path not in made:
            text = json.dumps(replace(plan.job(rule, **names), side_outputs={}).parameter())
            made[path] = [
                text,
                *(
                    made[own]
                    for own in re.findall(r'"((?:results|work)/[^"]*)"', text)
                    if own in made
                ),
            ]

    for dataset, own in plan.datasets.items():
        for rule in BY_DATASET:
            if rule == "retrieve_templates":
                add(
                    *plan.shards("retrieve_shard", dataset, 1),
                    "retrieve_shard",
                    dataset=dataset,
                    shard="0",
                )
            add(plan.path(rule, dataset), rule, dataset=dataset)
        for system in own.systems:
            for run, path in enumerate(pretrained(plan, dataset, system)):
                add(
                    path, "pretrain_system", dataset=path.split("/")[1], system=system, run=str(run)
                )
            for rule in ["train_system"] * bool(model(plan, dataset, system)) + ["decode_system"]:
                add(plan.path(rule, dataset, system), rule, dataset=dataset, system=system)
    return made


def reached(*changes):
    before, after = (
        planned(),
        planned(*(yaml.safe_load(c) if isinstance(c, str) else c for c in changes)),
    )
    return {
        re.sub(r"^\w+/(d/)?|\.parquet", "", path)
        for path in after
        if after[path] != before.get(path)
    }


def trains(*systems):
    return {f"{name}/{output}" for name in systems for output in ("model", "predictions")}


RERANK = {"reranker", "reranked", "template-rerank/predictions"} | trains("biset")
RERUNS = {
    "reranker: {similarity: dot}": RERANK,
    "retrieval: {candidates: 5}": RERANK
    | trains("re3sum")
    | {"retrieve/0", "templates", "template-first/predictions", "template-max/predictions"},
    "lda: {passes: 1}": {"lda"} | trains("cv-s2d-t"),
    "tagger: other": {"lda", "tags"} | trains("cv-s2d-t", "feats2s", "ftsum"),
    "systems: {twag: {word_vectors: glove.txt}}": trains("twag"),
    "systems: {biset: {t2a: false}}": trains("biset"),
    "systems: {re3sum: {template: max, alternatives: 3}}": {"re3sum/predictions"},
    "systems: {hibert: {epochs: 9}}": trains("hibert"),
    "systems: {hibert: {pretraining: {in_domain: false}}}": trains("hibert"),
    "systems: {hibert: {pretraining: {epochs: 9}}}": {"hibert/pretrained-0"} | trains("hibert"),
    "systems: {hibert: {width: 32}}": {"hibert/pretrained-0"} | trains("hibert"),
    "systems: {hibert: {epochs: [2, 9]}}": trains("hibert+epochs-9"),
    "{datasets: {d: {systems: [x]}}, systems: {x: {base: biset, a2t: false}}}": trains("x"),
    "datasets: {e: {base: d}}": set(),
    "datasets: {e: {base: d, reranker: {k_max: 3}}}": {f"e/{name}" for name in RERANK},
}


@pytest.mark.parametrize("change", RERUNS)
def test_a_change_reaches_exactly_what_depends_on_it(change):
    assert reached(change) == RERUNS[change]


@pytest.mark.parametrize("system", EVERY)
def test_a_systems_settings_reach_only_its_own_stage_and_what_follows(system):
    entry = SYSTEMS[system]
    if entry.training:
        change = {"trees": 7} if system == "ranker" else {"learning_rate": 0.123}
        assert reached({"systems": {system: change}}) == trains(system)
    for key in {"beam_size", "sentences", "words", "candidates", "seed"} & set(
        entry.decoding.model_fields
    ):
        is_learnt = entry.training and key in entry.training.model_fields
        expected = trains(system) if is_learnt else {f"{system}/predictions"}
        assert reached({"systems": {system: {key: 7}}}) == expected


def test_adding_systems_or_a_dataset_changes_no_job_that_was_there():
    whole = planned({"datasets": {"other": {"path": "dump.xml", "labels": 3}}})
    for system in EVERY:
        assert planned({"datasets": {"d": {"systems": [system]}}}).items() <= whole.items()


def test_open_domain_pretraining_lies_with_its_corpus_and_comes_first():
    wiki = {"datasets": {"wiki": {"path": "dump.xml", "systems": ["lead"]}}}
    asked = {"systems": {"hibert": {"pretraining": {"open_domain": "wiki"}}}}
    plan = Plan(Experiment(merge(BASE, wiki, asked), "config.yaml"))
    first, second = plan.targets["pretrain"]
    assert pretrain_system(plan, "wiki", "hibert", "0").inputs == {
        "examples": "results/wiki/examples.parquet"
    }
    assert (
        pretrain_system(plan, "d", "hibert", "1").inputs["pretrained"]
        == first
        == "results/wiki/hibert/pretrained-0"
    )
    assert train_system(plan, "d", "hibert").inputs["pretrained"] == second
    with pytest.raises(UserError, match="'wiki' is no dataset"):
        planned(asked)


def test_every_systems_paper_preset_is_valid_and_changes_it():
    changed = reached("preset: paper")
    assert changed >= trains(
        *(name for name in EVERY if SYSTEMS[name].training and SYSTEMS[name].paper)
    )


@pytest.mark.workflow
def test_the_extra_stages_run_in_the_workflow_once(tmp_path):
    lines = [
        json.dumps(
            {"source": f"A {job} left {place} with a {thing}.", "summary": f"{job} takes {thing}"}
        )
        for job in JOBS
        for place in PLACES[:3]
        for thing in THINGS[:4]
    ]
    (tmp_path / "pairs.jsonl").write_text("\n".join(lines))
    small = {"width": 16, "epochs": 1, "max_tokens": 4}
    systems = {
        "biset": small | {"word_vectors": "glove.txt", "embedding_width": 8, "alternatives": 2},
        "cv-s2d-t": small,
        "ftsum": small,
        "hibert": {"epochs": 1, "pretraining": {"epochs": 1}},
    }
    config = {
        "datasets": {"d": {"kind": "pairs", "path": "pairs.jsonl", "systems": list(systems)}},
        "systems": systems,
        "retrieval": {"shards": 2, "engine": "bm25s"},
        "reranker": {"epochs": 1},
        "lda": {"topic_counts": [2]},
        "scoring": dict.fromkeys(("entity_model", "support_model", "topic_model")),
    }
    (tmp_path / "glove.txt").write_text("ferryman 1 2 3 4 5 6 7 8\n")
    runs.configure(tmp_path, config)
    runs.run(tmp_path, "--set-threads", "train_system=1", "decode_system=1")
    assert list(pd.read_csv(tmp_path / "results/scores.csv").system) == list(systems)
    assert "LDA topics" in (tmp_path / "results/report.html").read_text(encoding="utf-8")
    assert (
        runs.run(tmp_path, "d", command=[*runs.LEDESMITH[:-1], "show"]).count("with the template")
        == 2
    )
    (tmp_path / "glove.txt").write_text("miller 1 2 3 4 5 6 7 8\n")
    again = runs.jobs_in(runs.run(tmp_path, "--dry-run", "train"))
    assert again == {"convert_vectors", "train_system:biset", "train"}


def test_a_variant_may_have_the_name_of_a_papers_system_or_of_a_later_stage(tmp_path):
    (tmp_path / "out.txt").touch()
    systems = {"hibert": {"base": "external", "path": "out.txt"}, "reranker": {"base": "lead"}}
    config = {
        "datasets": {"vectors": {"path": "dump.xml", "systems": list(systems)}},
        "systems": systems,
    }
    plan = Plan(Experiment(config, "config.yaml"))
    assert (plan.variants["hibert"].kind, plan.targets["train"], plan.targets["pretrain"]) == (
        "external",
        [],
        [],
    )
    with pytest.raises(UserError, match="also Fast Rerank's folder"):
        Experiment(
            merge(config, {"datasets": {"vectors": {"systems": ["reranker", "biset"]}}}), "c"
        )


@pytest.mark.workflow
@pytest.mark.parametrize("paper", ["twag", "cv-s2d", "re3sum", "biset", "hibert"])
def test_each_papers_full_experiment_passes_a_dry_run(paper, tmp_path):
    for name in (
        "gigaword",
        "cnndm",
        *(f"wikicatsum/{own}" for own in ("animal", "company", "film")),
    ):
        (tmp_path / "corpora" / name).mkdir(parents=True)
        for suffix in ("src", "tgt"):
            (tmp_path / "corpora" / name / f"train.{suffix}").write_text("a ferry\n")
    (tmp_path / "corpora/enwiki.xml.bz2").write_bytes(bz2.compress(film_dump(1)))
    config = Path(__file__).parents[1] / "experiments/papers" / f"{paper}.yaml"
    jobs = runs.jobs_in(runs.run(tmp_path, "--configfile", config, "--dry-run"))
    assert sum(job.startswith("train_system") for job in jobs) >= 4 and "write_report" in jobs
