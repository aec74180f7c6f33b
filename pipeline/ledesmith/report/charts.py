"""The geometry of the report's small charts. The template draws them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ledesmith.tables import Row

WIDTH, HEIGHT = 300, 120  # of a curve's plotting area
_MOST_POINTS = 200


class Bar(NamedTuple):
    label: str
    size: int
    percent: float  # of the longest bar
    note: str = ""


@dataclass(frozen=True)
class Curve:
    name: str
    train: str  # SVG points
    valid: list[tuple[float, float]]
    low: float
    high: float
    steps: int


def bars(counts: Mapping[str, int], notes: Mapping[str, str] | None = None) -> list[Bar]:
    longest = max([1, *counts.values()])
    return [
        Bar(label, count, round(100 * count / longest, 1), (notes or {}).get(label) or "")
        for label, count in counts.items()
    ]


def histogram(lengths: Sequence[int]) -> list[Bar]:
    """Lengths have a long tail, so each bin is twice as wide as the last."""
    bins = np.bincount([max(length, 1).bit_length() for length in lengths])
    used = range(int(bins.nonzero()[0][0]), len(bins))
    return bars({f"{2 ** (n - 1):,}–{2**n - 1:,}": int(bins[n]) for n in used})


def curve(name: str, history: Sequence[Row]) -> Curve:
    train: list[tuple[float, float]] = []
    start = 0
    for epoch in history:
        losses = epoch.get("curve") or [epoch["train_loss"]]
        train += zip(np.linspace(start, epoch["step"], len(losses) + 1)[1:], losses, strict=True)
        start = epoch["step"]
    valid = [(e["step"], e["valid_loss"]) for e in history if e["valid_loss"] is not None]
    train, valid = (points[:: len(points) // _MOST_POINTS + 1] for points in (train, valid))
    low, high = (pick(loss for _, loss in train + valid) for pick in (min, max))

    def placed(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
        scale = HEIGHT / (high - low or 1)
        return [(round(WIDTH * x / start, 1), round((high - y) * scale, 1)) for x, y in points]

    return Curve(
        name, " ".join(f"{x},{y}" for x, y in placed(train)), placed(valid), low, high, start
    )
