"""The score stage: every metric for each output, and their means for each system."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean, pstdev
from typing import NamedTuple

from ledesmith import tables
from ledesmith.errors import UserError
from ledesmith.files import atomic
from ledesmith.metrics import rouge
from ledesmith.metrics.entities import EntityFinder, entity_finder
from ledesmith.progress import progress
from ledesmith.tables import Row
from ledesmith.text.tokens import content_words, words

COLUMNS = (*rouge.NAMES, "len_dif", "len_dif_std", "less_3", "copy", "new_ne")


class Pair(NamedTuple):
    prediction: Sequence[str]  # sentences
    reference: Sequence[str]
    source: str


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "


def _new_entities(pairs: Sequence[Pair], find_entities: EntityFinder) -> list[int]:
    """How many distinct entities of each output are in neither source nor reference."""
    known = [_spaced(pair.source) + _spaced(" ".join(pair.reference)) for pair in pairs]
    # A sentence that is there whole can hold nothing new, so extracts need no tagging.
    novel = [
        (index, sentence)
        for index, pair in enumerate(pairs)
        for sentence in pair.prediction
        if words(sentence) and _spaced(sentence) not in known[index]
    ]
    new: list[set[str]] = [set() for _ in pairs]
    for (index, _), names in zip(novel, find_entities([text for _, text in novel]), strict=True):
        new[index].update(n for n in map(_spaced, names) if n.strip() and n not in known[index])
    return list(map(len, new))


def _score(pair: Pair) -> Row:
    output = " ".join(pair.prediction)
    length = len(words(output))
    content, source = content_words(output), set(words(pair.source))
    return {
        **rouge.rouge(pair.prediction, pair.reference),
        "len_dif": abs(length - len(words(" ".join(pair.reference)))),
        "less_3": int(length < 3),
        "copy": 100 * sum(word in source for word in content) / len(content) if content else 0.0,
    }


def score_pairs(pairs: Sequence[Pair], find_entities: EntityFinder | None) -> list[Row]:
    new = _new_entities(pairs, find_entities) if find_entities else [None] * len(pairs)
    return [_score(pair) | {"new_ne": count} for pair, count in zip(pairs, new, strict=True)]


def summarise(rows: Iterable[Row]) -> Row:
    """One system's figures, under the names in `COLUMNS`."""
    scores = list(rows)
    column = {name: [row[name] for row in scores] for name in scores[0] if name != "id"}
    means = {name: None if None in values else fmean(values) for name, values in column.items()}
    totals = means | {"len_dif_std": pstdev(column["len_dif"]), "less_3": sum(column["less_3"])}
    return {name: totals[name] for name in COLUMNS}


def score_system(
    *, examples: Path, predictions: Path, scores: Path, entity_model: Path | str | None = None
) -> None:
    finder = entity_finder(entity_model) if entity_model else None
    outputs = {row["id"]: row["summary"] for row in tables.read(predictions, ["id", "summary"])}

    def pair(example: Row) -> Pair:
        if example["id"] not in outputs:
            raise UserError(f"{predictions}: lacks test example '{example['id']}'; rerun decode")
        source = " ".join([example["title"], *example["paragraphs"]])
        return Pair(outputs[example["id"]], example["summary"], source)

    def rows() -> Iterator[Row]:
        test = progress(tables.read_split(examples, "test"), "score", len(outputs))
        for chunk in tables.chunks(test, 256):
            for example, row in zip(
                chunk, score_pairs(list(map(pair, chunk)), finder), strict=True
            ):
                yield {"id": example["id"], **row}

    tables.write(scores, tables.SCORES, rows())


def gather_scores(*, systems: list[dict[str, str]], table: Path) -> None:
    with atomic(table) as draft, draft.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, ["dataset", "system", *COLUMNS], lineterminator="\n")
        writer.writeheader()
        for entry in systems:
            figures = summarise(tables.read(Path(entry["scores"])))
            rounded = {name: value and round(value, 4) for name, value in figures.items()}
            writer.writerow({"dataset": entry["dataset"], "system": entry["system"], **rounded})
