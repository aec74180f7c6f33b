"""The contract tests that every built-in system passes, for a plug-in's own tests.

def test_my_system(tmp_path):
    check_system("mine.py:SYSTEM", tmp_path, epochs=1)
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from ledesmith import tables
from ledesmith.api import Need
from ledesmith.config.domain import load_domain
from ledesmith.config.settings import Lda, Reranker, Retrieval
from ledesmith.errors import UserError
from ledesmith.io.hub import locate
from ledesmith.systems import stages
from ledesmith.systems.predictions import validated
from ledesmith.tables import Row
from ledesmith.text.sentences import RuleSplitter
from ledesmith.workflow.experiment import Experiment

_TOPICS = ("plot", "cast")
_SPECIAL_TOKENS = ("<unk>", "<sep>", "<pad>")


def _example(name: str, split: str, paragraphs: list[str], summary: list[str]) -> Row:
    starts = list(map(RuleSplitter().starts, paragraphs))
    row = {"id": name, "title": "", "split": split, "paragraphs": paragraphs, "summary": summary}
    return row | {"sentence_starts": starts, "has_facts": False}


def _stories(split: str) -> list[Row]:
    stories = []
    for job, place in product(("pilot", "baker"), ("Sarn", "Vantry")):
        summary = [f"A {job} leaves {place}.", f"Nobody sees the {job} again."]
        paragraphs = [f"It rains. {summary[0]}", f"{summary[1]} The road is long."]
        story = _example(f"{split}-{job}-{place}", split, paragraphs, summary)
        stories.append(story | {"title": f"The {job.title()} of {place}"})
    return stories


def odd_examples() -> list[Row]:
    """Return test examples with no paragraph, an empty one, a single word, and 8,000 words."""
    nouns = "ferry lantern miller harbour nurse bridge orchard".split()
    long = [
        " ".join(nouns[(n * n + k * (n + 1)) % len(nouns)] for k in range(20)).capitalize() + "."
        for n in range(400)
    ]
    sources = {"none": [], "empty": [""], "word": ["Lantern"], "long": long}
    return [_example(name, "test", texts, ["A summary."]) for name, texts in sources.items()]


def write_tables(folder: Path, examples: Sequence[Row], needs: Collection[Need]) -> None:
    """Write `examples`, and the table for each need, into a folder under their own names."""
    source = folder / "examples"
    tables.write(source, tables.EXAMPLES, examples)
    topics = (
        {"id": row["id"], "position": n, "topic": _TOPICS[n % 2], "confidence": 1.0}
        for row in examples
        for n in range(len(row["paragraphs"]))
    )
    tables.write(folder / "topics", tables.TOPICS, topics, order=[tables.FACTS, *_TOPICS])
    if "templates" in needs or "reranked" in needs:
        from ledesmith.retrieve.templates import build_index, retrieve_templates

        index, found = folder / "index", folder / "templates"
        build_index(examples=source, engine="bm25s", fallback=False, k1=1, b=1, index=index)
        retrieve_templates(
            examples=source, index=index, settings=Retrieval(), threads=1, templates=found
        )
    if "reranked" in needs:
        from ledesmith.retrieve.reranker import rerank_templates, train_reranker

        paths = {"examples": source, "templates": found, "reranker": folder / "reranker"}
        small = Reranker(epochs=2, buckets=500)
        train_reranker(**paths, settings=small, scratch=folder / "reranking")
        rerank_templates(**paths, reranked=folder / "reranked")
    if "tags" in needs:
        from ledesmith.corpus.tags import tag_sources

        tag_sources(examples=source, tagger=None, tags=folder / "tags")
    if "alignment" in needs:
        from ledesmith.systems.grounded.align import align_summaries

        align_summaries(examples=source, alignment=folder / "alignment")
    if "lda" in needs:
        from ledesmith.topics.lda import label_sentences

        two = Lda(topic_counts=[2])
        label_sentences(examples=source, settings=two, tagger=None, lda=folder / "lda")


def corpus_arguments(folder: Path, needs: Iterable[Need]) -> dict[str, Any]:
    """Return what `write_tables` wrote, as the arguments of a `Corpus` or of a stage."""
    paths = {need.replace("reranked", "templates"): folder / need for need in needs}
    return paths | {"examples": folder / "examples", "domain": load_domain("film")}


def check_predictions(
    predict: Callable[[list[Row]], Iterable[Any]], examples: list[Row], name: str
) -> list[Row]:
    """Check that predictions are valid, and the same alone as in a batch. Return them."""

    def written(batch: list[Row]) -> list[Row]:
        return validated(predict(batch), [example["id"] for example in batch], name)

    together = written(examples)
    for example, row in zip(examples, together, strict=True):
        about = f"{name}, example '{row['id']}'"
        if (alone := written([example])[0]) != row:
            raise UserError(f"{about}: writes {alone} alone, but {row} in a batch")
        if any(token in text for text in row["summary"] for token in _SPECIAL_TOKENS):
            raise UserError(f"{about}: writes a special token in {row['summary']}")
    return together


def check_system(system: str, folder: Path, **settings: Any) -> list[Row]:
    """Train a system on a few made-up stories, load it, and check what it writes. Return that.

    `system` is what a config's `base` would hold, and `folder` an empty one to work in.
    """
    config = {
        "datasets": {"stories": {"path": "stories", "systems": ["tested"]}},
        "systems": {"tested": {"base": system, **settings}},
    }
    variant = Experiment(config, "check_system").variants["tested"]
    kind, declared = variant.kind, variant.system
    stories = [story for split in tables.SPLITS for story in _stories(split)]
    write_tables(folder, [*stories, *odd_examples()], variant.needs)
    arguments = corpus_arguments(folder, variant.needs)
    models = {key: locate(name) for key in declared.models if (name := variant.settings[key])}
    model = folder / "model" if declared.training else None
    if model:
        stages.train_system(
            system=kind,
            settings=variant.training,
            scratch=folder / "checkpoints",
            model=model,
            models=models,
            **arguments,
        )
    fetched = {key: str(path) for key, path in models.items() if key in variant.decoding}
    decoding = declared.decoding(**variant.decoding | fetched)
    predictor = stages.open_system(kind, decoding, model)
    examples = list(stages.Corpus(**arguments).test_examples(declared.upper_bound))
    with stages.running(kind):
        return check_predictions(lambda batch: predictor.predict(batch, decoding), examples, kind)
