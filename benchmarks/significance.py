"""The paired bootstrap that the benchmarks share."""

from collections.abc import Sequence

import numpy as np


def paired_difference(one: Sequence[float], other: Sequence[float]) -> str:
    """The mean of one - other, with its 95% interval over 10,000 resamples."""
    gaps = np.subtract(one, other)
    means = np.random.default_rng(0).choice(gaps, (10_000, len(gaps))).mean(1)
    low, high = np.percentile(means, [2.5, 97.5])
    return f"{gaps.mean():+.1f} ({low:+.1f} to {high:+.1f})"
