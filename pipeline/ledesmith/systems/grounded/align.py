"""The align stage: each training summary's sentences beside the evidence for them."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from ledesmith import tables
from ledesmith.documents.passage import from_example
from ledesmith.grounding.lead.alignment import Aligner, Support, needed
from ledesmith.grounding.lead.fields import FieldWords, Said, label_of
from ledesmith.grounding.sources import Source, sources_of
from ledesmith.io.progress import progress
from ledesmith.systems.stages import Corpus
from ledesmith.tables import Row

_FITTED_ON = 3000  # examples that the fields' words are counted in


def _examples(path: Path, splits: Sequence[str]) -> Iterator[tuple[Row, list[Source]]]:
    for example in tables.read(path):
        if example["split"] in splits and example["summary"]:
            yield example, sources_of(from_example(example))


def _field_words(path: Path) -> FieldWords:
    openings: list[Said] = []
    others: list[Said] = []
    drawn = set(Corpus(path).shuffled_ids("train")[:_FITTED_ON])
    for example, sources in _examples(path, ["train"]):
        if example["id"] in drawn and (fields := list(filter(label_of, sources))):
            first, *rest = example["summary"]
            aligner = Aligner(fields, example["title"])
            openings.append((first, fields))
            others += [(text, aligner.fields_given(text)) for text in rest]
    return FieldWords.fit(openings, others)


def _rows(example: Row, sources: Sequence[Source], words: FieldWords) -> Iterator[Row]:
    aligner, title = Aligner(sources, example["title"]), example["title"]
    for position, text in enumerate(example["summary"]):
        is_opening = not position
        # Fields come first, so that a sentence is kept only for what no field gives.
        found = [*filter(label_of, sources)] if is_opening else aligner.fields_given(text)
        nearest = aligner.evidence(text)
        found = list(dict.fromkeys([*found, *nearest]))
        kept = Support(found, title, words, is_opening).part_of(text)
        evidence = needed(kept, found, title, words, is_opening) if kept else nearest
        yield {
            "id": example["id"],
            "position": position,
            "text": text,
            "kept": kept or None,
            "evidence": [
                {"paragraph": s.paragraph, "sentence": s.number, "text": s.text} for s in evidence
            ],
        }


def align_summaries(*, examples: Path, alignment: Path) -> None:
    """Write a row for each sentence of each `train` and `valid` summary."""
    words = _field_words(examples)
    splits = tables.notes(examples).get("splits", {})
    total = splits.get("train", 0) + splits.get("valid", 0)
    each = progress(_examples(examples, ["train", "valid"]), "align", total or None)
    rows = (row for example, sources in each for row in _rows(example, sources, words))
    tables.write(alignment, tables.ALIGNMENT, rows, field_words=asdict(words))
