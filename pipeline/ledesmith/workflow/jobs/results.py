"""The jobs that score the predictions, and report on the whole run."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ledesmith.workflow.jobs import Job, systems, topics
from ledesmith.workflow.jobs.fetch import with_models

if TYPE_CHECKING:
    from ledesmith.workflow.plan import Plan

SCORES, REPORT, SUMMARY = "results/scores.csv", "results/report.html", "work/summary.txt"


def _scoring(plan: Plan, dataset: str, system: str) -> Job:
    scoring = plan.datasets[dataset].scoring
    arguments = {
        "settings": scoring.model_dump(exclude={"baseline", "shards"}),
        "domain": systems.wording(plan, dataset),
    }
    inputs = {
        "examples": plan.examples(dataset),
        "predictions": plan.path("decode_system", dataset, system),
    }
    return with_models(Job("evaluate.stage.score_system", 4, arguments, inputs), scoring.models())


def score_shard(plan: Plan, dataset: str, system: str, shard: str) -> Job:
    """Score one run of a system's summaries."""
    place = {"shard": int(shard), "shards": plan.datasets[dataset].scoring.shards}
    return _scoring(plan, dataset, system).add(settings=place)


def score_system(plan: Plan, dataset: str, system: str) -> Job:
    """Score each of a system's summaries, or join the shards that did."""
    if (count := plan.datasets[dataset].scoring.shards) == 1:
        return _scoring(plan, dataset, system)
    parts = [plan.path("score_shard", dataset, system, shard=str(n)) for n in range(count)]
    return Job("evaluate.stage.gather_system_scores", 1, inputs={"parts": parts})


def scores_with_torch(plan: Plan, dataset: str, system: str) -> bool:
    """Return whether scoring runs a network. Quoted sentences are not tagged."""
    scoring = plan.datasets[dataset].scoring
    tags = scoring.entity_model and not plan.variants[system].system.extractive
    return bool(scoring.bertscore_model or scoring.support_model or tags)


def _baseline(plan: Plan, dataset: str) -> str:
    settings = plan.datasets[dataset]
    default = "lead" if "lead" in settings.systems else settings.systems[0]
    return settings.scoring.baseline or default


def gather_scores(plan: Plan) -> Job:
    """Write a row of figures for each dataset and system."""
    runs = [
        {
            "dataset": dataset,
            "system": system,
            "scores": plan.path("score_system", dataset, system),
            "baseline": _baseline(plan, dataset),
            "baseline_scores": plan.path("score_system", dataset, _baseline(plan, dataset)),
        }
        for dataset, system in plan.runs
    ]
    after = [run["scores"] for run in runs]
    return Job("evaluate.stage.gather_scores", 2, {"systems": runs}, {"after": after})


def _tables(plan: Plan, name: str) -> dict[str, str]:
    dataset, files = plan.datasets[name], dict[str, str]()
    for system in dataset.systems:
        files |= systems.tables_for(plan, name, system)
    if "topics" in files:
        files["detector"] = topics.detector(plan, name)
        if topics.topic_method(plan, name) in ("domain", "auto"):
            files["labels"] = plan.path("count_labels", name)
            files["paragraphs"] = plan.path("label_paragraphs", name)
    if dataset.kind == "wikipedia":
        files["articles"] = plan.path("gather_articles", name)
    return files


def dataset_files(plan: Plan, name: str) -> dict[str, Any]:
    """Return where a dataset's tables and models are, as `report.files.DatasetFiles` takes it."""
    dataset = plan.datasets[name]
    entries = [
        {
            "name": system,
            "kind": plan.variants[system].kind,
            "upper_bound": plan.variants[system].system.upper_bound,
            "predictions": plan.path("decode_system", name, system),
            "scores": plan.path("score_system", name, system),
            "model": systems.model(plan, name, system),
            "sweep": asdict(plan.experiment.system_sweeps[system]),
        }
        for system in dataset.systems
    ]
    return {
        **dataset.model_dump(include={"kind", "path", "domain"}),
        "name": name,
        "sweep": asdict(plan.experiment.dataset_sweeps[name]),
        "borrowed_from": None if topics.has_own_detector(plan, name) else dataset.detector.borrow,
        "files": _tables(plan, name),
        "systems": entries,
    }


def write_report(plan: Plan) -> Job:
    """Write the report."""
    entries = [dataset_files(plan, name) for name in plan.datasets]
    read = [path for entry in entries for path in entry["files"].values()]
    read += [path for target in ("train", "decode", "score") for path in plan.targets[target]]
    settings = {"datasets": entries, "preset": plan.experiment.preset, "scores": SCORES}
    return Job("report.page.write_report", 4, settings, {"after": list(dict.fromkeys(read))})
