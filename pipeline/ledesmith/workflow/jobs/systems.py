"""The jobs that pre-train, train and decode one system on one dataset."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ledesmith.errors import UserError, suggest
from ledesmith.workflow.jobs import Job
from ledesmith.workflow.jobs.fetch import with_models, with_vectors
from ledesmith.workflow.stamps import stamp

if TYPE_CHECKING:
    from ledesmith.workflow.plan import Plan


class _Table(NamedTuple):
    argument: str
    rule: str


_TABLE_FOR_NEED = {
    "topics": _Table("topics", "detect_topics"),
    "templates": _Table("templates", "retrieve_templates"),
    "reranked": _Table("templates", "rerank_templates"),
    "lda": _Table("lda", "label_sentences"),
    "alignment": _Table("alignment", "align_summaries"),
    "tags": _Table("tags", "tag_sources"),
}


def tables_for(plan: Plan, dataset: str, system: str) -> dict[str, str]:
    """Return the path of each table that a system reads, by the argument that it is passed as."""
    needed = filter(None, map(_TABLE_FOR_NEED.get, plan.variants[system].needs))
    paths = {table.argument: plan.path(table.rule, dataset) for table in needed}
    return {"examples": plan.examples(dataset), **paths}


def wording(plan: Plan, dataset: str) -> dict[str, Any]:
    """Return the part of a dataset's domain that systems and scores use."""
    return plan.outside[dataset].domain.model_dump(include={"topics", "abstract"})


def _with_system(job: Job, plan: Plan, dataset: str, system: str, settings: dict[str, Any]) -> Job:
    """Add what training and decoding both take: tables, the domain, files and models."""
    variant = plan.variants[system]
    arguments: dict[str, Any] = {"system": variant.kind, "settings": dict(settings)}
    if "domain" in variant.needs:
        arguments["domain"] = wording(plan, dataset)
    job.add(variant.code_digest, arguments, **tables_for(plan, dataset, system))
    for key in filter(settings.__contains__, variant.system.files):
        path = Path(str(settings[key]).replace("{dataset}", dataset)).expanduser()
        if not path.is_file():
            raise UserError(
                f"{plan.experiment.source}: systems.{system}.{key}: no such file as "
                f"'{path}'; name one"
            )
        arguments["settings"][key] = str(path)
        job.add(stamp([path]))
    return with_models(job, {key: settings.get(key) for key in variant.system.models})


def _pretraining_runs(plan: Plan, system: str) -> list[dict[str, Any]]:
    variant = plan.variants[system]
    return variant.system.pretraining(variant.training) if variant.system.pretraining else []


def pretrained(plan: Plan, dataset: str, system: str, runs: int | None = None) -> list[str]:
    """Return the folder of each pre-training run. One on another corpus lies with that corpus."""
    folders = []
    for run, settings in enumerate(_pretraining_runs(plan, system)[:runs]):
        corpus = settings.get("corpus", dataset)
        if corpus not in plan.datasets:
            raise UserError(
                f"{plan.experiment.source}: systems.{system}.pretraining: '{corpus}' is no "
                f"dataset; {suggest(corpus, plan.datasets)}"
            )
        folders.append(plan.path("pretrain_system", corpus, system, run=str(run)))
    return folders


def _after(job: Job, pretraining: list[str]) -> Job:
    return job.add(pretrained=pretraining[-1]) if pretraining else job


def pretrain_system(plan: Plan, dataset: str, system: str, run: str) -> Job:
    """Run one pre-training, from where the one before it ended."""
    variant, runs = plan.variants[system], _pretraining_runs(plan, system)
    if int(run) >= len(runs) or runs[int(run)].pop("corpus", dataset) != dataset:
        raise UserError(f"systems.{system}: has no such pre-training run on {dataset}")
    job = Job(
        "systems.stages.pretrain_system",
        variant.system.train_version,
        {"system": variant.kind, "settings": runs[int(run)]},
        {"examples": plan.examples(dataset)},
        variant.code_digest,
        resumes=True,
        data_parallel=True,
    )
    with_models(job, {key: variant.training.get(key) for key in variant.system.models})
    return _after(job, pretrained(plan, dataset, system, int(run)))


def train_system(plan: Plan, dataset: str, system: str) -> Job:
    """Train a system."""
    variant = plan.variants[system]
    version = variant.system.train_version
    job = Job("systems.stages.train_system", version, resumes=True, data_parallel=True)
    _with_system(job, plan, dataset, system, variant.training)
    return _after(with_vectors(job, plan, system), pretrained(plan, dataset, system))


def model(plan: Plan, dataset: str, system: str) -> str | None:
    """Return a system's model folder, or None if it is not trained."""
    is_trained = plan.variants[system].system.training is not None
    return plan.path("train_system", dataset, system) if is_trained else None


def _decoding(plan: Plan, dataset: str, system: str) -> Job:
    variant = plan.variants[system]
    job = Job("systems.stages.decode_system", variant.system.decode_version, resumes=True)
    _with_system(job, plan, dataset, system, variant.decoding)
    for table in ("lda", "alignment"):  # they are about the summaries
        job.inputs.pop(table, None)
    if (split := plan.datasets[dataset].evaluate_on) != "test":
        job.add(settings={"split": split})
    folder = model(plan, dataset, system)
    return job.add(model=folder) if folder else job


def decode_shard(plan: Plan, dataset: str, system: str, shard: str) -> Job:
    """Write a system's summaries of one run of the examples."""
    place = {"shard": int(shard), "shards": plan.variants[system].shards}
    return _decoding(plan, dataset, system).add(settings=place)


def decode_system(plan: Plan, dataset: str, system: str) -> Job:
    """Write a system's summaries of the split that is evaluated, or join their shards."""
    if (count := plan.variants[system].shards) == 1:
        return _decoding(plan, dataset, system)
    parts = [plan.path("decode_shard", dataset, system, shard=str(n)) for n in range(count)]
    return Job("systems.stages.gather_predictions", 1, inputs={"parts": parts})
