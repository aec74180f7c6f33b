"""The rules against the table of stages, and each job against what finished runs have recorded."""

import hashlib
import json
import os
import re
from pathlib import Path

import pandas as pd
import pytest
import yaml

import runs
from fixtures import film_dump
from ledesmith.workflow.directives import Jobs
from ledesmith.workflow.plan import read_plan
from ledesmith.workflow.stages import STAGES

pytestmark = pytest.mark.workflow

RECORDED = Path(__file__).with_name("recorded_jobs.json")
# Every rule, and every input that a job may or may not have.
CONFIG = yaml.safe_load("""
    retrieval: {engine: bm25s}
    datasets:
      films: {path: dump.xml, domain: film, parse: {shards: 2}}
      auto: {base: films, topics: auto, systems: [twag, twag-greedy]}
      chat: {base: films, systems: [llm, llm-tuned]}
      split: {base: films, detector: {shards: 2}, scoring: {shards: 2}, systems: [twag]}
      url: {path: "https://dumps.example/a.xml.bz2", parse: {shards: 1}, systems: [lead]}
      export: {path: "https://dumps.example/parts/", parse: {shards: 1}, systems: [lead]}
      hub: {kind: pairs, path: "hf://datasets/owner/name/*.jsonl", systems: [twag]}
      web: {kind: wikicatsum, path: web, systems: [twag]}
      dumped: {kind: wikicatsum, path: web, dump: dump.xml, systems: [twag]}
      borrower: {kind: pairs, path: web, detector: {borrow: films}, systems: [twag]}
    systems:
      twag-greedy: {base: twag, beam_size: 1}
      llm-tuned: {shards: 2, templates: 1}
      seq2seq: {word_vectors: glove.txt}
      external: {path: out.txt}
      bart: {model: ./backbone}
      hibert: {warm_start: owner/bert, pretraining: {open_domain: url}}
""")
RELEASED_SYSTEMS = """
    lead title-lead lexrank oracle external template-first template-max template-random
    template-rerank template-optimal topic-extract twag seq2seq re3sum biset luong-nmt ras-elman
    abs-plus feats2s ftsum cv-s2s cv-s2d cv-s2d-t tf-s2s t-dmca hiersumm hibert bart ledesmith
""".split()
FILES = "glove.txt out.txt backbone/config.json web/train.src web/train.tgt web/train.TitleText.txt"


def prepare(folder, preset):
    for name in ("dump.xml", *FILES.split()):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(b"<mediawiki></mediawiki>" if "xml" in name else b"a 1\n")
        os.utime(folder / name, (1, 1))  # a job's parameter has its files' sizes and times
    systems = {"datasets": {"films": {"systems": RELEASED_SYSTEMS}}}
    runs.configure(folder, CONFIG, systems, {"preset": preset})


def dry_run(folder):
    """Each job that Snakemake would run, as its rule, wildcards, inputs and first output."""
    jobs = []
    for rule, body in re.findall(r"rule (\w+):\n((?:    .*\n)+)", runs.run(folder, "--dry-run")):
        lines = {key: text.split(", ") for key, text in re.findall(r"    (\w+): (.*)", body)}
        wildcards = dict(pair.split("=") for pair in lines.get("wildcards", ()))
        if rule != "all":
            jobs.append((rule, wildcards, lines.get("input", []), lines["output"][0]))
    return jobs


def digest(parameter):
    return hashlib.sha256(parameter.encode()).hexdigest()[:12]


@pytest.fixture(scope="module", params=["quick", "paper"])
def planned(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    prepare(folder, request.param)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        yield read_plan(), dry_run(folder)


def test_each_rule_lists_exactly_its_jobs_inputs_and_the_tables_output(planned):
    plan, jobs = planned
    assert {rule for rule, *_ in jobs} == {r for r in STAGES if not r.endswith("_online")}
    for rule, wildcards, inputs, output in jobs:
        assert sorted(inputs) == sorted(plan.job(rule, **wildcards).input_paths()), output
        assert output == STAGES[rule].output.format(**wildcards)


def test_no_jobs_parameter_changes_unless_it_is_meant_to_rerun(planned):
    """If a job is meant to rerun for every user, put its new digest in recorded_jobs.json."""
    plan, jobs = planned
    now = {out: digest(Jobs(plan, rule).parameter(names)) for rule, names, _, out in jobs}
    assert now == json.loads(RECORDED.read_text())[plan.experiment.preset]


def test_a_job_too_large_for_a_command_line_runs(tmp_path):
    patterns = [f"boilerplate number {n} of a very long list" for n in range(4000)]
    (tmp_path / "dump.xml").write_bytes(film_dump(30))
    dataset = {"path": "dump.xml", "domain": "film", "noise": {"patterns": patterns}}
    runs.configure(tmp_path, {"datasets": {"d": dataset}})
    assert len(json.dumps(patterns)) > 128 << 10  # Linux's limit for one argument
    runs.run(tmp_path, "paragraphs")
    assert len(pd.read_parquet(tmp_path / "results/d/paragraphs.parquet"))
