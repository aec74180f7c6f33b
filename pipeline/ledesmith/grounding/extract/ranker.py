"""The fitted judgement of what belongs in an abstract."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from ledesmith.errors import UserError
from ledesmith.grounding.extract.signals import Signals
from ledesmith.text.fitted import Array, Bag, Trees, hashed, sigmoid

FITTED = Path(__file__).with_name("fitted.npz")
WORDING_BUCKETS, WORD_BUCKETS = 1 << 15, 1 << 14


@contextmanager
def fitted_arrays(path: Path) -> Iterator[Mapping[str, Array]]:
    """Open a model folder's `.npz` file."""
    try:
        with np.load(path) as arrays:
            yield arrays
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        raise UserError(f"{path}: is missing or damaged; train the ranker again") from None


class Scores(NamedTuple):
    """What the ranker makes of a pile."""

    worth: Array  # of each candidate: how much of it an abstract would say, where 1 is the most
    opening: Array  # how like an abstract's first sentence it is
    words: Array  # the chance that an abstract has each stem of the vocabulary


def word_signals(signals: Signals, worth: Array, prior: Array) -> dict[str, Array]:
    """Return each stem's signals, with the worth of the sentences that hold it."""
    flat, size = np.concatenate(signals.held), len(signals.vocabulary)
    own = np.repeat(worth / max(worth.max(), 1e-6), list(map(len, signals.held)))
    best = np.zeros(size)
    np.maximum.at(best, flat, own)
    mass = np.bincount(flat, own.clip(0) ** 3, size)
    return signals.words | {
        "prior": prior,
        "best": best,
        "mass": mass,
        "mass_share": mass / max(mass.max(initial=0), 1e-6),
    }


@dataclass(frozen=True)
class Ranker:
    """Three boosted models, each helped by a linear model of the wording."""

    worth_wording: Bag
    opening_wording: Bag
    word_prior: Bag
    worth: Trees
    opening: Trees
    word: Trees

    def __call__(self, signals: Signals) -> Scores:
        """Return the scores of a pile's candidates and stems."""
        buckets = hashed(signals.wording, WORDING_BUCKETS)
        columns = signals.sentences | wording_signals(
            [self.worth_wording, self.opening_wording], buckets
        )
        worth = self.worth(columns)
        prior = self.word_prior([stem] for stem in signals.vocabulary)
        words = sigmoid(self.word(word_signals(signals, worth, prior))) if len(prior) else prior
        return Scores(worth, self.opening(columns), words)

    def save(self, path: Path) -> None:
        """Write the ranker as one `.npz` file."""
        arrays = {k: a for name, part in vars(self).items() for k, a in part.arrays(name).items()}
        np.savez_compressed(path, **arrays)

    @classmethod
    def _of(cls, arrays: Mapping[str, Array]) -> "Ranker":
        bags = (
            Bag.load(arrays, name) for name in ("worth_wording", "opening_wording", "word_prior")
        )
        return cls(*bags, *(Trees.load(arrays, name) for name in ("worth", "opening", "word")))  # type: ignore[arg-type]

    @classmethod
    def load(cls, path: Path) -> "Ranker":
        """Return the ranker that `save` wrote."""
        with fitted_arrays(path) as arrays:
            return cls._of(arrays)


def wording_signals(bags: Sequence[Bag], buckets: Sequence[Array]) -> dict[str, Array]:
    """Return what the two linear models make of each candidate."""
    worth, opening = (bag.of_buckets(buckets) for bag in bags)
    return {"wording": worth, "opening_wording": opening, "wording_compared": worth - worth.mean()}


@cache
def default_ranker() -> Ranker:
    """Return the ranker that ships, which `benchmarks/fit_ranker.py` fits."""
    return Ranker.load(FITTED)
