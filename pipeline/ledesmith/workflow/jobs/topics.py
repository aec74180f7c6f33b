"""The jobs that learn a dataset's topics, and give each paragraph one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledesmith.errors import UserError
from ledesmith.workflow.jobs import Job
from ledesmith.workflow.jobs.fetch import with_model

if TYPE_CHECKING:
    from ledesmith.workflow.plan import Plan


def topic_method(plan: Plan, dataset: str) -> str:
    """Return "domain", "auto", "similarity" or "borrowed"."""
    settings = plan.datasets[dataset]
    if settings.detector.borrow not in (None, dataset):
        return "borrowed"
    return settings.topics or ("domain" if has_headings(plan, dataset) else "similarity")


def has_headings(plan: Plan, dataset: str) -> bool:
    """Return whether a dataset has section labels to learn topics from."""
    return plan.outside[dataset].has_headings


def has_own_detector(plan: Plan, dataset: str) -> bool:
    """Return whether a dataset makes a detector, and does not borrow one."""
    return topic_method(plan, dataset) != "borrowed"


def detector_lender(plan: Plan, dataset: str) -> str:
    """Return the dataset whose detector this one uses, which may be itself."""
    lender = dataset
    for _ in plan.datasets:
        if has_own_detector(plan, lender):
            return lender
        lender = str(plan.datasets[lender].detector.borrow)
    raise UserError(
        f"{plan.experiment.source}: datasets.{dataset}.detector.borrow: leads back to itself; "
        "name a dataset that has a detector of its own"
    )


def detector(plan: Plan, dataset: str) -> str:
    """Return the folder of the detector that a dataset uses."""
    return plan.path("train_detector", detector_lender(plan, dataset))


def found_domain(dataset: str) -> str:
    """Return where `topics: auto` writes the topics that it finds."""
    return f"results/{dataset}/domain.yaml"


def _with_labelled_text(job: Job, plan: Plan, dataset: str) -> Job:
    outside = plan.outside[dataset]
    if not outside.has_headings:
        raise UserError(
            f"{plan.experiment.source}: datasets.{dataset}: has no section labels to learn "
            "topics from; set `topics: similarity`, or `detector: {borrow: DATASET}`"
        )
    job.add(outside.stamps["label_files"], {"label_files": list(map(str, outside.label_files))})
    if outside.dump:
        job.add(articles=plan.path("gather_articles", dataset))
    if plan.datasets[dataset].kind != "wikipedia":
        job.add(examples=plan.examples(dataset))
    return job


def count_labels(plan: Plan, dataset: str) -> Job:
    """Count the section labels, and give the commonest their topics."""
    settings, outside = plan.datasets[dataset], plan.outside[dataset]
    domain = outside.domain.model_dump(exclude={"abstract", "not_in_paper"})
    arguments = {"domain": domain, "count": settings.labels, "topic_count": None}
    job = Job("topics.labels.count_labels", 2 if outside.label_files else 1, arguments)
    _with_labelled_text(job, plan, dataset)
    if settings.topics == "auto":
        job.add(settings={"topic_count": settings.topic_count})
        with_model(job, "encoder", settings.similarity_model)
    if topic_method(plan, dataset) == "auto":  # the user may edit this file, and name it
        job.side_outputs["domain_file"] = found_domain(dataset)
    return job


def label_paragraphs(plan: Plan, dataset: str) -> Job:
    """Make the detector's examples."""
    job = Job(
        "topics.paragraphs.label_paragraphs",
        2 if plan.outside[dataset].label_files else 1,
        {"noise": plan.datasets[dataset].noise.model_dump(exclude={"classifier"})},
        {"labels": plan.path("count_labels", dataset)},
        plan.outside[dataset].stamps["web_text"],
    )
    return _with_labelled_text(job, plan, dataset)


def train_detector(plan: Plan, dataset: str) -> Job:
    """Train the detector, or make one that compares with the topics' descriptions."""
    settings = plan.datasets[dataset]
    if topic_method(plan, dataset) == "similarity":
        topics = plan.outside[dataset].domain.model_dump()["topics"]
        if not topics:
            raise UserError(f"{settings.domain}: has no `topics` to compare with; add some")
        model, tokens = settings.similarity_model, settings.detector.max_tokens
        arguments = {"topics": topics, "model": model, "max_tokens": tokens}
        job = Job("topics.detector.similarity_detector", 1, arguments)
        return with_model(job, "encoder", model)
    job = Job(
        "topics.detector.train_detector",
        1,
        {"settings": settings.detector.model_dump(exclude={"borrow", "screen_error", "shards"})},
        {"paragraphs": plan.path("label_paragraphs", dataset)},
        resumes=True,
        data_parallel=True,
    )
    return with_model(job, "encoder", settings.detector.model)


def _detection(plan: Plan, dataset: str) -> Job:
    settings = plan.datasets[dataset]
    arguments = {
        "noise_patterns": settings.noise.patterns,
        "screen_error": settings.detector.screen_error,
    }
    arguments |= {"classify_junk": True} if settings.noise.classifier else {}
    inputs = {"examples": plan.examples(dataset), "detector": detector(plan, dataset)}
    return Job("topics.detect.detect_topics", 2, arguments, inputs)


def detect_shard(plan: Plan, dataset: str, shard: str) -> Job:
    """Give each paragraph of one run of the examples a topic."""
    place = {"shard": int(shard), "shards": plan.datasets[dataset].detector.shards}
    return _detection(plan, dataset).add(settings=place)


def detect_topics(plan: Plan, dataset: str) -> Job:
    """Give each source paragraph a topic, or join the shards that did."""
    if (count := plan.datasets[dataset].detector.shards) == 1:
        return _detection(plan, dataset)
    parts = plan.shards("detect_shard", dataset, count)
    return Job("topics.detect.gather_topics", 1, inputs={"parts": parts})
