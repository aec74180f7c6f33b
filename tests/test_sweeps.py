"""Lists of values in a config, and the ready experiments."""

from pathlib import Path

import pytest
import yaml

import fixtures
from ledesmith.errors import UserError
from ledesmith.workflow.experiment import Experiment
from ledesmith.workflow.plan import Plan

RESULTS = fixtures.ROOT / "experiments/results.yaml"
EXPERIMENTS = sorted(set(RESULTS.parent.glob("*.yaml")) - {RESULTS})


@pytest.fixture
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("d.xml").write_bytes(fixtures.film_dump(3))
    Path("d.jsonl").write_text('{"source": "a", "summary": "b"}\n')

    def make(text):
        raw = yaml.safe_load(text)
        for dataset in raw["datasets"].values():
            dataset["path"] = "d.jsonl" if dataset.get("kind") == "pairs" else "d.xml"
        return Plan(Experiment(raw, "config.yaml"))

    return make


def test_a_grid_trains_once_for_each_training_setting_and_seed(plan):
    grid = plan("""
    datasets: {d: {systems: [lead, twag]}}
    systems: {twag: {beam_size: [5, 1], topic_mode: [soft, hard]}}
    seed: [1, 2]""")
    assert grid.datasets["d"].systems[:3] == ["lead", "twag", "twag+seed-2"]
    last = grid.variants["twag+beam_size-1+topic_mode-hard+seed-2"]
    assert (last.decoding["beam_size"], last.training["topic_mode"], last.training["seed"]) == (
        1,
        "hard",
        2,
    )
    assert [len(grid.targets[stage]) for stage in ("detector", "train", "decode")] == [1, 4, 9]


def test_swept_datasets_share_every_stage_that_they_can(plan):
    grid = plan("""
    datasets: {d: {systems: [twag, template-first], retrieval: {k1: [2, 1]}}}
    detector: {learning_rate: [0.1, 0.2, 0.3]}""")
    sizes = {stage: len(grid.targets[stage]) for stage in ("parse", "detector", "index", "decode")}
    assert len(grid.datasets) == 6 and sizes == {"parse": 1, "detector": 3, "index": 2, "decode": 5}


def test_a_setting_that_is_a_list_is_swept_only_by_a_list_of_lists(plan):
    assert len(plan("datasets: {d: {noise: {patterns: [a, b]}}}").datasets) == 1
    swept = plan("datasets: {d: {noise: {patterns: [[a], [a, b]]}}}").datasets.values()
    assert [dataset.noise.patterns for dataset in swept] == [["a"], ["a", "b"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("systems: {twag: {beam_size: [5, 0]}}", r"systems\.twag\.beam_size: got 0"),
        ("systems: {twag: {beam_size: []}}", r"systems\.twag\.beam_size: got \[\]"),
        ("detector: {epochs: [1, many]}", r"detector\.epochs: got 'many'"),
        ("scoring: {baseline: bart}", r"scoring\.baseline: 'bart' is unknown"),
    ],
)
def test_a_bad_value_in_a_list_is_named(plan, text, message):
    with pytest.raises(UserError, match=message):
        plan(f"datasets: {{d: {{}}}}\n{text}")


@pytest.mark.parametrize("path", EXPERIMENTS, ids=lambda path: path.stem)
def test_each_ready_experiment_plans_several_runs_on_one_corpus(plan, path):
    targets = plan(path.read_text(encoding="utf-8")).targets
    least = {"any-subject": 1, "language-models": 3}.get(path.stem, 5)  # those two are no sweeps
    assert len(targets["decode"]) >= least and len(targets["examples"]) == 1


def test_the_results_config_plans_the_rows_of_the_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpora").mkdir()
    raw = yaml.safe_load(RESULTS.read_text(encoding="utf-8"))
    for dataset in raw["datasets"].values():
        if path := dataset.get("path"):
            Path(path).write_text(path)
    targets = Plan(Experiment(raw, RESULTS.name)).targets
    assert set(targets["decode"]) >= {
        f"results/{dataset}/{system}/predictions.parquet"
        for dataset in ("films", "musicians", "animals")
        for system in ("ledesmith", "lead", "topic-extract")
    } | {"results/films-papers/twag-hard+seed-3/predictions.parquet"}
