"""The score stage: every metric for each output, and a row of figures for each system."""

import csv
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from ledesmith import tables
from ledesmith.config.domain import Domain
from ledesmith.config.settings import Scoring
from ledesmith.errors import UserError
from ledesmith.evaluate.figures import figures
from ledesmith.evaluate.scorer import Case, Scorer
from ledesmith.io.files import atomic
from ledesmith.io.hub import revisions
from ledesmith.io.progress import progress
from ledesmith.text.paragraphs import all_sentences


def score_system(
    *,
    examples: Path,
    predictions: Path,
    settings: Scoring,
    domain: Domain,
    scores: Path,
    models: dict[str, str] | None = None,
    shard: int = 0,
    shards: int = 1,
) -> None:
    """Write every metric for each of a system's outputs, or for one run of them."""
    outputs = {row["id"]: row["summary"] for row in tables.read(predictions, ["id", "summary"])}
    split = tables.notes(predictions).get("split", "test")
    total = sum(row["split"] == split for row in tables.read(examples, ["split"]))
    rows, size = tables.shard_of(tables.read_split(examples, split), total, shard, shards)

    def cases() -> Iterator[Case]:
        for row in progress(rows, "score", size):
            if row["id"] not in outputs:
                raise UserError(f"{predictions}: lacks {split} example '{row['id']}'; rerun decode")
            references = tables.references(row)
            yield Case(row["id"], outputs[row["id"]], references, all_sentences(row), row["title"])

    scorer = Scorer(settings, domain, models or {})
    with tables.writing(scores, tables.SCORES) as table:
        for row in scorer.score(cases()):
            table.add(row)
        table.notes["signature"] = scorer.signature + f"|split:{split}" * (split != "test")
        table.notes["revisions"] = revisions(scorer.folders.values())


def gather_system_scores(*, parts: list[Path], scores: Path) -> None:
    """Join the shards of a system's scores."""
    notes = list(map(tables.notes, parts))
    # Of each field, the longest is that of the shard that met the most: "refs:4" over "refs:1".
    fields = zip(*(own["signature"].split("|") for own in notes), strict=True)
    signature = "|".join(max(own, key=lambda field: (len(field), field)) for own in fields)
    rows = (row for part in parts for row in tables.read(part))
    tables.write(scores, tables.SCORES, rows, signature=signature, revisions=notes[0]["revisions"])


def gather_scores(*, systems: list[dict[str, str]], table: Path) -> None:
    read = lru_cache(maxsize=2)(lambda path: list(tables.read(Path(path))))
    rows = []
    for entry in systems:
        is_baseline = entry["system"] == entry["baseline"]
        own = figures(
            read(entry["scores"]), None if is_baseline else read(entry["baseline_scores"])
        )
        rows.append(
            {
                "dataset": entry["dataset"],
                "system": entry["system"],
                **{name: value and round(value, 4) for name, value in own.items()},
                "baseline": entry["baseline"],
                "signature": tables.notes(Path(entry["scores"])).get("signature"),
            }
        )
    with atomic(table) as draft, draft.open("w", newline="", encoding="utf-8") as file:
        columns = dict.fromkeys(name for row in rows for name in row)
        writer = csv.DictWriter(file, columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
