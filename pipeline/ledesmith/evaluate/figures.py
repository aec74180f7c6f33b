"""One system's row of figures: means, intervals, and tests against a baseline."""

from collections.abc import Sequence

from ledesmith.metrics import rouge
from ledesmith.metrics.scores import summarise
from ledesmith.metrics.significance import interval, paired_difference
from ledesmith.tables import Row


def figures(rows: Sequence[Row], baseline: Sequence[Row] | None = None) -> Row:
    """`baseline` holds another system's scores for the same examples, in the same order."""
    result = summarise(rows)
    for name in rouge.NAMES:
        own = [row[name] for row in rows]
        result[f"{name}_low"], result[f"{name}_high"] = interval(own)
        gap = paired_difference(own, [row[name] for row in baseline]) if baseline else None
        result[f"{name}_gain"], result[f"{name}_p"] = (gap.mean, gap.p) if gap else (None, None)
    return result | {"examples": len(rows)}
