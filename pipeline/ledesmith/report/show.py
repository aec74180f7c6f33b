"""`ledesmith show`: one example through every stage that has run."""

import logging
import shutil
import textwrap
from collections.abc import Iterator
from pathlib import Path

from ledesmith import tables
from ledesmith.errors import UserError, suggest
from ledesmith.io.text import printable
from ledesmith.report.browser import ranked_ids
from ledesmith.report.files import DatasetFiles, SystemFiles
from ledesmith.report.freshness import staleness
from ledesmith.tables import Row

log = logging.getLogger(__name__)


def _rows(path: Path | None, name: str, column: str = "id") -> list[Row]:
    return (
        [row for row in tables.read(path) if row[column] == name] if path and path.exists() else []
    )


def _is_scored(system: SystemFiles) -> bool:
    """Scores older than the predictions are of earlier ones."""
    paths = (system.predictions, system.scores)
    return all(map(Path.exists, paths)) and paths[0].stat().st_mtime <= paths[1].stat().st_mtime


def _find(examples: Path, wanted: str | None, split: str) -> Row:
    if not examples.exists():
        raise UserError(f"{examples}: is not there yet; run `ledesmith run examples` first")
    rows = list(tables.read(examples, ["id", "title", "split"]))
    if wanted is None:
        found = [row for row in rows if row["split"] == split] or rows
    else:
        found = [row for key in ("id", "title") for row in rows if row[key] == wanted]
    if not found:
        titles = [row["title"] for row in rows[:50_000] if row["title"]]
        hint = suggest(str(wanted), titles)
        remedy = hint if hint.startswith("did you") else f"try '{rows[0]['id']}'"
        raise UserError(f"{examples}: has no id or title '{wanted}'; {remedy}")
    return _rows(examples, found[0]["id"])[0]


def _stages(dataset: DatasetFiles, example: Row) -> Iterator[tuple[str, list[str]]]:
    name, files = example["id"], dataset.files
    for article in _rows(files.get("articles"), name):
        labels = ", ".join(section["label"] for section in article["sections"])
        yield "parse", [f"Sections: {labels}", f"{len(article['infobox'])} infobox fields"]
    if labelled := _rows(files.get("paragraphs"), name, "article_id"):
        pairs = dict.fromkeys(f"{row['label']} is {row['topic']}" for row in labelled)
        yield "paragraphs", [f"{len(labelled)} for the detector: {'; '.join(pairs)}"]
    topics = [f"[{r['topic']} {r['confidence']:.2f}] " for r in _rows(files.get("topics"), name)]
    yield (
        "examples and detect" if topics else "examples",
        [
            f"{n}. {''.join(topics[n : n + 1])}{text}"
            for n, text in enumerate(example["paragraphs"])
        ],
    )
    yield "reference", list(map(" ".join, tables.references(example)))
    if hits := _rows(files.get("templates"), name):
        lines = [
            f"{hit['rank']}. (id {hit['template_id']}, {hit['score']:.1f}) {hit['text']}"
            for hit in hits
        ]
        yield f"retrieve: the first {len(lines[:3])} of {len(lines)}", lines[:3]
    for system in dataset.systems:
        if system.predictions.exists() and (
            why := staleness(system.predictions, files["examples"])
        ):
            log.warning("%s; it is left out", why)
            continue
        for output in _rows(system.predictions, name):
            lines = []
            for n, text in enumerate(output["summary"]):
                topic = f"[{output['topics'][n]}] " if output["topics"] else ""
                places = ", ".join(c["place"] for c in (output["citations"] or [[]] * (n + 1))[n])
                lines.append(f"{topic}{text}{f' ({places})' if places else ''}")
            lines += [
                f"unsupported, {r['outcome']}: {r['text']}" for r in output.get("repairs") or ()
            ]
            for own in output.get("alternatives") or [output] * bool(output.get("template")):
                written = f": {' '.join(own['summary'])}" * (own is not output)
                lines.append(f"with the template “{own['template']}”{written}")
            for scores in _rows(system.scores, name) if _is_scored(system) else ():
                shown = ("rouge1", "rouge2", "rougeLsum", "support", "new_ne")
                lines.append(
                    ", ".join(f"{k} {scores[k]:.1f}" for k in shown if scores.get(k) is not None)
                )
            yield system.name + " (upper bound)" * system.system.upper_bound, lines


def show(dataset: DatasetFiles, wanted: str | None) -> str:
    example = _find(dataset.files["examples"], wanted, dataset.split)
    width = min(shutil.get_terminal_size().columns, 110)

    def wrapped(text: str) -> str:
        return textwrap.fill(printable(text), width, initial_indent="  ", subsequent_indent="     ")

    blocks = [wrapped(f"{example['title']} (id {example['id']}, {example['split']} split)").strip()]
    for heading, lines in _stages(dataset, example):
        blocks.append("\n".join([f"== {heading}", *map(wrapped, lines)]))
    if example["split"] != dataset.split:
        blocks.append(f"Systems write only for the {dataset.split} split.")
    return "\n\n".join(blocks)


def by_score(dataset: DatasetFiles, name: str, best_first: bool) -> str:
    """Return a line for each example, in the order of one system's ROUGE-1."""
    known = {system.name: system for system in dataset.systems}
    if name not in known:
        raise UserError(f"{dataset.name}: has no system '{name}'; {suggest(name, known)}")
    system, examples = known[name], dataset.files["examples"]
    if not _is_scored(system):
        raise UserError(
            f"{system.scores}: is not there or is out of date; run `ledesmith run score` first"
        )
    if why := staleness(system.predictions, examples):
        raise UserError(why)
    titles = {row["id"]: row["title"] for row in tables.read(examples, ["id", "title"])}
    ranked = ranked_ids(system.scores)[:: -1 if best_first else 1]
    lines = (f"{score:7.1f}  " + printable(f"{key} {titles.get(key, '')}") for score, key in ranked)
    return "\n".join(["ROUGE-1  id and title", *lines])
