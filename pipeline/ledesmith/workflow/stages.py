"""The table of stages: each rule's target, its output, and the function that gives its job."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ledesmith.workflow.jobs import Job, corpus, fetch, results, retrieval, systems, topics

if TYPE_CHECKING:
    from ledesmith.workflow.plan import Plan


class Stage(NamedTuple):
    """One rule. `job` takes the plan and the output's wildcards."""

    target: str | None  # the name that `ledesmith run` and `--redo` know it by
    output: str
    job: Callable[..., Job]
    applies: Callable[[Plan, str], bool] = lambda plan, dataset: True


_DATASET, _SYSTEM = "results/{dataset}", "results/{dataset}/{system}"
_WORK = "work/{dataset}"
_SHARD = _WORK + "/decode/{system}/{shard}.parquet"

STAGES = {
    "fetch_model": Stage(None, "work/models/{model}", fetch.fetch_model),
    "download_dump": Stage(None, "work/downloads/{download}", fetch.download),
    "download_folder": Stage(None, "work/corpora/{download}", fetch.download),
    "convert_vectors": Stage(None, "work/vectors/{vectors}.parquet", fetch.convert_vectors),
    "parse_shard": Stage(
        "parse", _WORK + "/parse/{shard}.parquet", corpus.parse_shard, corpus.has_dump
    ),
    "gather_articles": Stage(
        "parse", _DATASET + "/articles.parquet", corpus.gather_articles, corpus.has_dump
    ),
    "count_labels": Stage(
        "labels", _DATASET + "/labels.parquet", topics.count_labels, topics.has_headings
    ),
    "label_paragraphs": Stage(
        "paragraphs", _DATASET + "/paragraphs.parquet", topics.label_paragraphs, topics.has_headings
    ),
    "make_examples": Stage("examples", _DATASET + "/examples.parquet", corpus.make_examples),
    "train_detector": Stage(
        "detector", _DATASET + "/detector", topics.train_detector, topics.has_own_detector
    ),
    "detect_shard": Stage("detect", _WORK + "/detect/{shard}.parquet", topics.detect_shard),
    "gather_topics": Stage("detect", _DATASET + "/topics.parquet", topics.detect_topics),
    "detect_topics": Stage("detect", _DATASET + "/topics.parquet", topics.detect_topics),
    "build_index": Stage("index", _DATASET + "/index", retrieval.build_index),
    "retrieve_shard": Stage(
        "retrieve", _WORK + "/retrieve/{shard}.parquet", retrieval.retrieve_shard
    ),
    "retrieve_templates": Stage(
        "retrieve", _DATASET + "/templates.parquet", retrieval.retrieve_templates
    ),
    "train_reranker": Stage("rerank", _DATASET + "/reranker", retrieval.train_reranker),
    "rerank_templates": Stage("rerank", _DATASET + "/reranked.parquet", retrieval.rerank_templates),
    "label_sentences": Stage("lda", _DATASET + "/lda.parquet", corpus.label_sentences),
    "align_summaries": Stage("align", _DATASET + "/alignment.parquet", corpus.align_summaries),
    "tag_sources": Stage("tag", _DATASET + "/tags.parquet", corpus.tag_sources),
    "pretrain_system": Stage("pretrain", _SYSTEM + "/pretrained-{run}", systems.pretrain_system),
    "train_online": Stage("train", _SYSTEM + "/model", systems.train_system),
    "train_system": Stage("train", _SYSTEM + "/model", systems.train_system),
    "decode_shard_online": Stage("decode", _SHARD, systems.decode_shard),
    "decode_shard": Stage("decode", _SHARD, systems.decode_shard),
    "gather_predictions": Stage("decode", _SYSTEM + "/predictions.parquet", systems.decode_system),
    "decode_online": Stage("decode", _SYSTEM + "/predictions.parquet", systems.decode_system),
    "decode_system": Stage("decode", _SYSTEM + "/predictions.parquet", systems.decode_system),
    "score_shard": Stage("score", _WORK + "/score/{system}/{shard}.parquet", results.score_shard),
    "gather_system_scores": Stage("score", _SYSTEM + "/scores.parquet", results.score_system),
    "score_system": Stage("score", _SYSTEM + "/scores.parquet", results.score_system),
    "gather_scores": Stage("score", results.SCORES, results.gather_scores),
    "write_report": Stage("report", results.REPORT, results.write_report),
}

# Each target's rules, in the order that they run.
TARGETS = {
    target: [rule for rule, stage in STAGES.items() if stage.target == target]
    for target in filter(None, (stage.target for stage in STAGES.values()))
}
PER_SYSTEM = ("pretrain", "train", "decode", "score")  # the targets that have a job a system
