"""The table of what checking did to each writer's sentences, and what its tokens came to."""

from collections import Counter

from ledesmith import tables
from ledesmith.report.files import DatasetFiles
from ledesmith.report.leaderboard import Cell, Table

_OUTCOMES = ("cut", "rewritten", "quoted", "dropped")
_TOKENS = ("prompt_tokens", "reply_tokens")


def writers(dataset: DatasetFiles) -> Table:
    """Return a row for each system that records its repairs."""
    rows = []
    for system in dataset.systems:
        outputs = [row for row in tables.read(system.predictions) if row.get("repairs") is not None]
        repairs = Counter(repair["outcome"] for row in outputs for repair in row["repairs"])
        counts = [
            sum(len(row["summary"]) for row in outputs),
            *(repairs[outcome] for outcome in _OUTCOMES),
            *(sum(row[name] or 0 for row in outputs) for name in _TOKENS),
        ]
        if outputs:
            rows.append([Cell(system.name), *(Cell(f"{count:,}", count) for count in counts)])
    return Table(
        f"{dataset.name}: repairs and tokens",
        ["System", "Sentences", *map(str.title, _OUTCOMES), "Prompt tokens", "Reply tokens"],
        rows,
        note="A sentence that fails the check is cut, rewritten, replaced by a quotation or "
        "dropped. Tokens are as the model counted them, with the replies that were cached.",
    )
