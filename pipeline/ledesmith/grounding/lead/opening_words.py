"""Predicting which of the sources' words a lead's first sentence has."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ledesmith.grounding.extract.ranker import fitted_arrays, word_signals
from ledesmith.grounding.lead.fields import label_of
from ledesmith.grounding.lead.units import Units
from ledesmith.text.fitted import Array, Bag, Trees, hashed, matrix, sigmoid
from ledesmith.text.tokens import stems, words

_BUCKETS, _FOLDS, _ONE_IN = 1 << 16, 3, 8  # one in so many unsaid stems is learnt from


def _company(units: Units, wanted: Iterable[str]) -> list[list[str]]:
    """For each stem, the words beside its first few uses, and the fields that have it."""
    found: dict[str, list[str]] = defaultdict(list)
    named = re.compile(units.request.extractor.subject.named)
    for candidate in units.candidates:
        tokens = ["", "", *words(named.sub(" subject ", candidate.text)), ""]
        label = label_of(candidate.source)
        for n, token in enumerate(tokens[2:-1], 2):
            for stem in stems(token):
                if label:
                    found[stem] += [f"={label}", f"={label} {min(n, 12)}"]
                elif len(found[stem]) < 24:
                    before = f"{tokens[n - 2]} {tokens[n - 1]}"
                    found[stem] += [f"<{tokens[n - 1]}", f"<{before}", f">{tokens[n + 1]}"]
    return [found[stem] for stem in wanted]


@dataclass(frozen=True)
class Stems:
    """Some of a subject's stems, as `OpeningWords` sees them."""

    columns: dict[str, Array]
    own: list[Array]
    company: list[Array]

    @classmethod
    def of(cls, units: Units, positions: Array) -> "Stems":
        """Return the stems at these positions in the vocabulary."""
        signals, columns = units.signals, dict[str, Array]()
        for name in ("shipped_worth", "shipped_opening", "matters"):
            found = word_signals(signals, signals.sentences[name], np.zeros(1))
            columns |= {f"{name}_{key}": found[key] for key in ("best", "mass_share")}
        columns |= signals.words
        wanted = [signals.vocabulary[n] for n in positions]
        return cls(
            dict(zip(columns, matrix(columns, columns)[positions].T, strict=True)),
            hashed(([stem] for stem in wanted), _BUCKETS),
            hashed(_company(units, wanted), _BUCKETS),
        )

    def scored(self, own: Bag, company: Bag) -> dict[str, Array]:
        """Return the signals, with what the two linear models make of each stem."""
        found = {"prior": own.of_buckets(self.own), "company": company.of_buckets(self.company)}
        return self.columns | found


def opening_lesson(units: Units, opening: str) -> tuple[Stems, Array]:
    """Return the stems that an opening has and a few others, and which are which."""
    said = np.isin(units.signals.vocabulary, stems(opening))
    first = len(opening) % min(_ONE_IN, len(said) or 1)
    drawn = np.flatnonzero(said | (np.arange(len(said)) % _ONE_IN == first))
    return Stems.of(units, drawn), said[drawn]


@dataclass(frozen=True)
class OpeningWords:
    """The chance that a first sentence has each word of the sources, such as a film's genre."""

    own: Bag
    company: Bag
    trees: Trees

    @classmethod
    def fit(cls, lessons: Sequence[tuple[Stems, Array]]) -> "OpeningWords":
        """The trees see each lesson through linear models that were not fitted on it."""

        def bags(some: Sequence[tuple[Stems, Array]]) -> tuple[Bag, Bag]:
            said = np.concatenate([labels for _, labels in some])
            own = [row for seen, _ in some for row in seen.own]
            company = [row for seen, _ in some for row in seen.company]
            weights = np.ones(len(said))
            fit = partial(Bag.fit, size=_BUCKETS, targets=said, weights=weights, penalty=3)
            return fit(own), fit(company)

        folds = [
            bags([own for n, own in enumerate(lessons) if n % _FOLDS != fold] or lessons)
            for fold in range(_FOLDS)
        ]
        tables = [seen.scored(*folds[n % _FOLDS]) for n, (seen, _) in enumerate(lessons)]
        rows = np.concatenate([matrix(table, tables[0]) for table in tables])
        said = np.concatenate([labels for _, labels in lessons])
        options = {"max_depth": 6, "max_features": 0.4, "learning_rate": 0.07}
        trees = Trees.fit(rows, list(tables[0]), said, np.ones(len(said)), **options)
        return cls(*bags(lessons), trees)

    def __call__(self, units: Units) -> dict[str, float]:
        """Return each stem's chance."""
        vocabulary = units.signals.vocabulary
        columns = Stems.of(units, np.arange(len(vocabulary))).scored(self.own, self.company)
        chances = sigmoid(self.trees(columns) - np.log(_ONE_IN))
        return dict(zip(vocabulary, chances.tolist(), strict=True))

    def save(self, path: Path) -> None:
        """Write one `.npz` file."""
        arrays = {k: a for name, part in vars(self).items() for k, a in part.arrays(name).items()}
        np.savez_compressed(path, **arrays)

    @classmethod
    def load(cls, path: Path) -> "OpeningWords":
        """Return what `save` wrote."""
        with fitted_arrays(path) as arrays:
            own, company = Bag.load(arrays, "own"), Bag.load(arrays, "company")
            return cls(own, company, Trees.load(arrays, "trees"))
