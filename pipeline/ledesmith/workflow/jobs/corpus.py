"""The jobs that read a dump or a corpus into `examples`, and annotate those."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ledesmith.workflow.jobs import Job
from ledesmith.workflow.jobs.fetch import downloaded

if TYPE_CHECKING:
    from ledesmith.workflow.plan import Plan


def has_dump(plan: Plan, dataset: str) -> bool:
    """Return whether a dataset has a dump to parse."""
    return plan.outside[dataset].dump is not None


def parse_shard(plan: Plan, dataset: str, shard: str) -> Job:
    """Parse one byte range of the dump."""
    outside = plan.outside[dataset]
    settings = {
        "shard": int(shard),
        "shards": outside.shards,
        "selection": outside.selection,
        "max_page_mb": plan.datasets[dataset].parse.max_page_mb,
    }
    job = Job("wiki.parse.parse_shard", 2, settings, stamp=outside.stamps["dump"])
    if outside.dump in outside.urls:
        return job.add(dump=downloaded(plan, dataset, str(outside.dump)))
    return job.add(settings={"dump": outside.dump})


def gather_articles(plan: Plan, dataset: str) -> Job:
    """Join the shards' articles and rejects."""
    outside, settings = plan.outside[dataset], plan.datasets[dataset]
    parts = plan.shards("parse_shard", dataset, outside.shards)
    rejects = "rejects" if settings.kind == "wikipedia" else "dump-rejects"
    return Job(
        "wiki.parse.gather",
        1,
        {"source": outside.dump, "max_rejects": settings.max_rejects},
        {
            "parts": parts,
            "parts_rejects": [f"{part.removesuffix('.parquet')}.rejects.parquet" for part in parts],
        },
        # Too many rejects fail the job, and Snakemake then deletes its outputs.
        side_outputs={"rejects": f"results/{dataset}/{rejects}.parquet"},
    )


def make_examples(plan: Plan, dataset: str) -> Job:
    """Make `examples` of the articles, or of a corpus of pairs."""
    settings, outside = plan.datasets[dataset], plan.outside[dataset]
    arguments: dict[str, Any] = {"settings": settings.examples.model_dump()}
    if settings.kind == "wikipedia":
        arguments["dropped"] = sorted(outside.domain.dropped_labels())
        articles = plan.path("gather_articles", dataset)
        return Job("corpus.examples.from_articles", 2, arguments, {"articles": articles})
    arguments |= settings.model_dump(include={"kind", "path", "columns", "encoding", "max_rejects"})
    if settings.test_set:
        arguments["test_set"] = settings.test_set
    job = Job(
        "corpus.examples.from_corpus",
        3,
        arguments,
        side_outputs={"rejects": f"results/{dataset}/rejects.parquet"},
    )
    if settings.path in outside.urls:
        return job.add(path=downloaded(plan, dataset, job.settings.pop("path")))
    return job.add(outside.stamps["corpus"])


def label_sentences(plan: Plan, dataset: str) -> Job:
    """Fit LDA to the training summaries."""
    settings = plan.datasets[dataset]
    arguments = {"settings": settings.lda.model_dump(), "tagger": settings.tagger}
    return Job("topics.lda.label_sentences", 1, arguments, {"examples": plan.examples(dataset)})


def align_summaries(plan: Plan, dataset: str) -> Job:
    """Find the evidence for the training summaries' sentences."""
    inputs = {"examples": plan.examples(dataset)}
    return Job("systems.grounded.align.align_summaries", 2, inputs=inputs)


def tag_sources(plan: Plan, dataset: str) -> Job:
    """Tag the sources' words."""
    arguments = {"tagger": plan.datasets[dataset].tagger}
    return Job("corpus.tags.tag_sources", 1, arguments, {"examples": plan.examples(dataset)})
