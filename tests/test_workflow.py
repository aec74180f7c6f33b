"""The real workflow, on made-up films and tiny models."""

import bz2
import hashlib
import json
import os
import re
import signal
import sys
import warnings
from pathlib import Path

import pandas as pd
import pytest
import yaml

import fixtures
from ledesmith import tables
from ledesmith.errors import UserError
from ledesmith.io import hub
from ledesmith.retrieve import java
from runs import CONFIG, DUMP, LEDESMITH, SYSTEMS, configure, jobs_in, run, start, wait_for

pytestmark = pytest.mark.workflow


def test_the_run_writes_every_table_and_ends_with_a_summary(finished):
    results = finished / "results"
    table = {path.stem: pd.read_parquet(path) for path in (results / "films").glob("*.parquet")}
    assert len(table["articles"]) == len(table["examples"]) == 60
    assert list(table["rejects"].title) == ["Broken"]
    assert len(table["topics"]) == table["examples"].paragraphs.map(len).sum()
    assert set(table["templates"].groupby("id").size()) == {30}
    test_ids = list(table["examples"].query("split == 'test'").id)
    scores = pd.read_csv(results / "scores.csv").set_index("system")
    assert list(scores.index) == SYSTEMS and not scores.loc[:, "rouge1":"new_ne"].isna().any(
        axis=None
    )
    for system in SYSTEMS:
        assert (
            list(pd.read_parquet(results / "films" / system / "predictions.parquet").id) == test_ids
        )
        each = pd.read_parquet(results / "films" / system / "scores.parquet")
        assert scores.rouge1[system] == pytest.approx(each.rouge1.mean(), abs=1e-4)
    assert scores.rouge1["oracle"] > scores.rouge1["lead"]
    console = (finished / "console.txt").read_text(encoding="utf-8")
    assert re.search(r"ROUGE-1.*by topic-extract:.*Report: .*report\.html", console, re.DOTALL)


def test_the_report_is_honest_and_keeps_text_as_text(finished):
    page = (finished / "results/report.html").read_text(encoding="utf-8")
    for words in ("only shows the machinery", "different task", "upper bound", "&lt;script&gt;"):
        assert words in page
    assert page.count("<script") == 1
    for words in (
        "The detector on test paragraphs",
        "Loss of twag",
        "train twag",
        "Broken",
        "Plot",
    ):
        assert words in page
    assert ("BM25 in Lucene" in page) == bool(java.find_java())


def test_show_and_snakemakes_own_report(copy):
    shown = run(copy, "films", command=[*LEDESMITH[:-1], "show"])
    headings = [
        line[3:].split(":")[0].split(" (")[0] for line in shown.splitlines() if line[:2] == "=="
    ]
    assert headings == [
        "parse",
        "paragraphs",
        "examples and detect",
        "reference",
        "retrieve",
        *SYSTEMS,
    ]
    run(copy, "--report", "snakemake.html")
    assert "scores.csv" in (copy / "snakemake.html").read_text(encoding="utf-8")


def test_outside_predictions_join_the_run_and_must_match_its_ids(copy):
    test = pd.read_parquet(copy / "results/films/examples.parquet").query("split == 'test'")
    test[["id", "summary"]][::-1].to_json(copy / "films.jsonl", orient="records", lines=True)
    systems = {"theirs": {"base": "external", "path": "{dataset}.jsonl"}}
    configure(copy, CONFIG, {"systems": systems, "datasets": {"films": {"systems": ["theirs"]}}})
    assert jobs_in(run(copy, "--verbose")) == decoding("theirs")
    assert list(pd.read_csv(copy / "results/scores.csv").rouge1) == [100]
    test[["id", "summary"]][1:].to_json(copy / "films.jsonl", orient="records", lines=True)
    assert "1 only in the test split" in run(copy, succeeds=False)


def test_labelling_and_scoring_in_shards_give_the_same_tables(copy):
    paths = [copy / "results/films" / name for name in ("topics.parquet", "lead/scores.parquet")]
    before = [(pd.read_parquet(path), tables.notes(path)) for path in paths]
    datasets = {"films": {"systems": ["lead"]}}
    shards = {"detector": {"shards": 2}, "scoring": {"shards": 3}}
    configure(copy, CONFIG, shards, {"datasets": datasets})
    assert jobs_in(run(copy, "--verbose", "detect", "results/films/lead/scores.parquet")) == {
        "detect",
        "detect_shard",
        "gather_topics",
        "score_shard:lead",
        "gather_system_scores:lead",
    }
    for path, (table, notes) in zip(paths, before, strict=True):
        pd.testing.assert_frame_equal(pd.read_parquet(path), table, atol=0.02)
        assert tables.notes(path) == notes


def decoding(*systems):
    each = {f"{rule}:{name}" for name in systems for rule in ("decode_system", "score_system")}
    return each | {"gather_scores", "write_report"}


TRAIN = {"train_system:twag"} | decoding("twag")
DETECTOR = {"train_detector", "detect_topics"} | TRAIN | decoding("topic-extract")
LABELS = {"count_labels", "label_paragraphs"} | DETECTOR
RETRIEVE = {"retrieve_shard", "retrieve_templates"} | decoding("template-first")
EXAMPLES = {"make_examples", "build_index", "detect_topics"} | RETRIEVE | TRAIN | decoding(*SYSTEMS)
EVERYTHING = {"parse_shard", "gather_articles"} | EXAMPLES | LABELS
RERUNS = {
    "{}": set(),
    "systems: {twag: {beam_size: 5}, unused: {base: twag, epochs: 1}}": set(),
    "systems: {twag: {beam_size: 3}}": decoding("twag"),
    "systems: {twag: {topic_mode: hard}}": TRAIN,
    "systems: {twag: {width: 16, embedding_width: 32}}": TRAIN,
    "systems: {lead: {sentences: 2}}": decoding("lead"),
    "scoring: {entity_model: null}": {j for j in decoding(*SYSTEMS) if "decode" not in j},
    "scoring: {baseline: twag}": {"gather_scores", "write_report"},
    "systems: {twag: {beam_size: [5, 2]}}": decoding("twag+beam_size-2"),
    "retrieval: {candidates: 10}": RETRIEVE,
    "retrieval: {shards: 2}": RETRIEVE,
    "{reranker: {k_max: 3}, lda: {passes: 1}, tagger: unused}": set(),
    "retrieval: {k1: 1.2}": {"build_index"} | RETRIEVE,
    "detector: {epochs: 1}": DETECTOR,
    "seed: 2": DETECTOR,
    "noise: {patterns: [advert]}": {"label_paragraphs"} | DETECTOR,
    "datasets: {films: {labels: 10}}": LABELS,
    "examples: {infobox: false}": EXAMPLES,
    "max_rejects: 0.5": EVERYTHING - {"parse_shard"},
    "parse: {max_page_mb: 1}": EVERYTHING,
    "datasets: {films: {select: all}}": EVERYTHING,
    "{datasets: {films: {systems: [b2]}}, systems: {b2: {base: twag, beam_size: 2}}}": decoding(
        "b2"
    ),
}


@pytest.mark.parametrize("change", RERUNS)
def test_a_changed_setting_reruns_exactly_what_it_affects(copy, change):
    configure(copy, CONFIG, yaml.safe_load(change))
    assert jobs_in(run(copy, "--dry-run")) == RERUNS[change]


@pytest.mark.parametrize(
    ("file", "expected"), [(DUMP, EVERYTHING), ("encoder/config.json", DETECTOR)]
)
def test_an_input_replaced_by_an_older_file_is_noticed(copy, file, expected):
    os.utime(copy / file, (1e9, 1e9))
    assert not jobs_in(run(copy, "--dry-run"))
    data = (copy / file).read_bytes()
    (copy / file).write_bytes(data[:-1] + (b" " if data[-1:] == b"\n" else b"\n"))  # of one size
    os.utime(copy / file, (1e9, 1e9))
    assert jobs_in(run(copy, "--dry-run")) == expected


def test_other_cores_and_gpus_rerun_nothing(copy):
    assert "Nothing to be done" in run(copy, "--cores", "1", "--resources", "gpu=0")


def test_the_installed_snakemake_takes_a_target_after_resources(copy):
    program = Path(sys.executable).with_name("snakemake")
    if "ledesmith" not in program.read_text(encoding="utf-8").partition("\n")[2]:
        pytest.skip("needs the launcher that `make install` puts in .venv")
    snakefile = Path(__file__).parents[1] / "Snakefile"
    arguments = ["-s", snakefile, "--cores", "8", "--resources", "gpu=1", "all"]
    assert "Nothing to be done" in run(copy, *arguments, command=[program])


def test_redo_trains_again_from_the_start_and_gets_the_same_weights(copy):
    weights = copy / "results/films/twag/model/model.safetensors"
    before = weights.stat().st_mtime_ns, weights.read_bytes()
    assert jobs_in(run(copy, "--redo", "train", "--verbose")) == {"train", "train_system:twag"}
    assert "'epoch': 1," in (copy / "results/films/logs/train/twag.log").read_text()
    assert weights.stat().st_mtime_ns > before[0] and weights.read_bytes() == before[1]


def test_a_live_run_is_refused_and_a_killed_one_goes_on(copy):
    configure(copy, CONFIG, {"systems": {"twag": {"epochs": 40, "patience": 40}}})
    log = copy / "results/films/logs/train/twag.log"
    log.unlink()
    first = start(copy, "train")
    try:
        wait_for("'epoch': 3,", log, first)
        os.killpg(first.pid, signal.SIGSTOP)
        assert "another run is at work" in run(copy, "train", succeeds=False)
        first.kill()  # Snakemake alone. Its job is still stopped.
        assert "a job of an earlier run is still" in run(copy, "train", succeeds=False)
    finally:
        os.killpg(first.pid, signal.SIGKILL)
        first.wait()
    assert "resuming from step" in run(copy, "train")
    card = json.loads((copy / "results/films/twag/model/ledesmith.json").read_text())
    assert [epoch["epoch"] for epoch in card["history"]] == list(range(1, 41))


@pytest.mark.parametrize(
    ("data", "change", "cause"),
    [
        (None, {}, "d.bz2: no such file"),
        (b"", {}, "d.bz2: the dump is empty"),
        (bz2.compress(fixtures.film_dump())[:-50], {}, "d.bz2: cut short at byte"),
        (b"x", {"prest": "quick"}, "config.yaml: unknown key 'prest'; did you mean 'preset'?"),
    ],
    ids=["missing", "empty", "truncated", "misspelt"],
)
def test_bad_input_puts_its_cause_on_the_console(tmp_path, data, change, cause):
    if data is not None:
        (tmp_path / "d.bz2").write_bytes(data)
    configure(tmp_path, {"datasets": {"a": {"path": "d.bz2", "systems": ["lead"]}}}, change)
    console = run(tmp_path, "examples", succeeds=False)
    (line,) = [line for line in console.splitlines() if line.startswith("error: ")]
    assert cause in line
    assert not list(tmp_path.rglob("*.parquet*"))


def test_an_export_in_parts_is_fetched_and_parsed(tmp_path):
    parts = {
        f"wiki-2026-01-01-p{n}p{n}.xml.bz2": bz2.compress(
            fixtures.dump([fixtures.page(*fixtures.film(n), n)])
        )
        for n in (1, 2)
    }
    sums = "".join(f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in parts.items())
    with fixtures.serve(parts | {"SHA256SUMS": sums.encode()}) as server:
        config = {"datasets": {"a": {"path": f"{server.url}/"}}, "parse": {"shards": 1}}
        configure(tmp_path, config, {"contact": "ada@example.org"})
        run(tmp_path, "parse")
    assert list(pd.read_parquet(tmp_path / "results/a/articles.parquet").id) == ["1", "2"]
    assert all("(ada@example.org)" in agent for agent in server.agents)


def test_a_url_and_a_pairs_corpus_without_java(tmp_path):
    lines = [json.dumps({"source": f"ferry {n} sails", "summary": f"ferry {n}"}) for n in range(99)]
    (tmp_path / "news.jsonl").write_text("\n".join(lines))
    no_java = {java.OVERRIDE: str(tmp_path)}
    with fixtures.serve({"films.xml.bz2": bz2.compress(fixtures.film_dump())}) as server:
        config = {
            "datasets": {
                "web": {"path": f"{server.url}/films.xml.bz2", "systems": ["lead"]},
                "news": {"kind": "pairs", "path": "news.jsonl", "systems": ["template-first"]},
            },
            "parse": {"shards": 1},
            "scoring": dict.fromkeys(("entity_model", "support_model", "topic_model")),
        }
        (tmp_path / "my.yaml").write_text(yaml.safe_dump(config))
        run(tmp_path, "--configfile", "my.yaml", **no_java)
    assert sorted(pd.read_csv(tmp_path / "results/scores.csv").dataset) == ["news", "web"]
    for name in ("report.html", "news/logs/index.log"):
        assert "uses bm25s rather than Lucene" in (tmp_path / "results" / name).read_text("utf-8")
    configure(tmp_path, config, {"retrieval": {"engine": "lucene"}})
    assert "error: Lucene needs Java 21" in run(tmp_path, "index", succeeds=False, **no_java)


def served_backbone():
    """The default's own, or else one of the same family, since a mirror may lack a model."""
    default = yaml.safe_load((Path(__file__).parents[1] / "config.yaml").read_text())
    try:
        hub.locate(name := default["systems"]["ledesmith"]["model"])
    except UserError as error:
        name = "google-t5/t5-small"
        warnings.warn(f"{error}. This test trains {name} in its place.", stacklevel=1)
    return name


@pytest.mark.hub
def test_the_default_config_runs_on_the_real_sample(tmp_path):
    shorter = [
        "detector={max_steps: 3, max_tokens: 8}",
        "examples={share: 0.5, source_words: 1500}",
        "systems={twag: {epochs: 1}, ledesmith: {max_steps: 1, max_examples: 8, beam_size: 1, "
        f"max_tokens: 20, words: 20, model: {served_backbone()}}}}}",
    ]
    assert re.search(
        r"by ledesmith: .*\n\[1\] paragraph", run(tmp_path, "--config", *shorter), re.S
    )
    scores = pd.read_csv(tmp_path / "results/scores.csv").set_index("system")
    assert list(scores.index) == [*SYSTEMS, "ledesmith"]
    assert scores.support["template-first"] < 10 and scores.support["lead"] == 100
    written = pd.read_parquet(tmp_path / "results/sample/ledesmith/predictions.parquet")
    assert written.citations.explode().map(len).min() > 0
    assert scores.rouge1["twag"] >= 15
    assert scores.new_ne["template-first"] > scores.new_ne["lead"] == 0
    leads = pd.read_parquet(tmp_path / "results/sample/articles.parquet").set_index("title").lead
    assert leads["Anarchism"].startswith("Anarchism is a political philosophy")


def test_a_cluster_job_inherits_that_there_are_no_gpus(copy):
    arguments = ("--redo", "train", "--dry-run")
    assert re.search("gpu=1, nodes=1|nodes=1, gpu=1", run(copy, *arguments))
    assert "gpu=0" in run(copy, *arguments, LEDESMITH_WITHOUT_GPUS="1")
