"""The bootstrap. It is seeded, and is used for intervals and tests, never for a mean."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 2000
_DRAWS_AT_ONCE = 1 << 22


class Difference(NamedTuple):
    mean: float
    low: float
    high: float
    p: float

    def __str__(self) -> str:
        return f"{self.mean:+.1f} ({self.low:+.1f} to {self.high:+.1f})"


def _resampled_means(values: NDArray[np.float64]) -> NDArray[np.float64]:
    random, rows = np.random.default_rng(0), max(_DRAWS_AT_ONCE // len(values), 1)
    sizes = (min(rows, RESAMPLES - done) for done in range(0, RESAMPLES, rows))
    return np.concatenate([random.choice(values, (n, len(values))).mean(1) for n in sizes])


def interval(values: Sequence[float]) -> tuple[float, float]:
    """The 95% percentile interval of the mean."""
    low, high = np.percentile(_resampled_means(np.asarray(values, float)), [2.5, 97.5])
    return float(low), float(high)


def paired_difference(one: Sequence[float], other: Sequence[float]) -> Difference:
    """The mean of one - other, its interval, and the two-sided p-value of its being 0.

    The p-value flips each gap's sign at random. The bootstrap's would be 0 for a single pair.
    """
    gaps, random = np.subtract(one, other, dtype=float), np.random.default_rng(0)
    flipped = (gaps @ random.choice((-1.0, 1.0), len(gaps)) for _ in range(RESAMPLES))
    as_large = sum(abs(total) >= abs(gaps.sum()) - 1e-9 for total in flipped)
    p = float((as_large + 1) / (RESAMPLES + 1))
    return Difference(float(gaps.mean()), *interval(gaps.tolist()), p)
