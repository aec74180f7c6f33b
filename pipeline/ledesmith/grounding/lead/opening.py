"""What a lead's first sentence is written from: fields, and the prose that holds what they lack."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ledesmith.grounding.extract.candidates import Candidate
from ledesmith.grounding.extract.choice import Option
from ledesmith.grounding.extract.ranker import fitted_arrays, word_signals
from ledesmith.grounding.lead.fields import FieldWords, label_of
from ledesmith.grounding.lead.units import Units
from ledesmith.grounding.sources import Statement
from ledesmith.text.fitted import Array, Bag, Trees, hashed, matrix, sigmoid
from ledesmith.text.tokens import stems, words

_FIELDS, _IN_OPENING = 7, 0.12
_LIKELY = 0.25  # the least chance of a word that is worth a field or an excerpt
_WORTH_SAYING = 0.25  # a less likely word costs an opening more than it adds
_IMPLIED = 0.5  # the chance of a word that no source has, as "American" may be
_WHOLE_SENTENCES = 2
_EXCERPTS, _WINDOW, _CONSIDERED = 3, 12, 60
_BUCKETS, _FOLDS, _ONE_IN = 1 << 16, 3, 8  # one in so many unsaid stems is learnt from

Group = list[Statement]  # one sentence's evidence, as the writer reads it


def line_of(candidate: Candidate) -> Statement:
    """Return a candidate as a line of evidence."""
    return Statement(candidate.text, candidate.source.topic, candidate.evidence)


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
    drawn = np.flatnonzero(said | (np.arange(len(said)) % _ONE_IN == len(opening) % _ONE_IN))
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
            return Bag.fit(own, _BUCKETS, said, weights, 3), Bag.fit(
                company, _BUCKETS, said, weights, 3
            )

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


def _excerpt(text: str, gains: Mapping[str, float]) -> tuple[float, str]:
    """The stretch of a sentence whose words gain most, with those words near its middle."""
    tokens = text.split()
    held = [stems(token) for token in tokens]
    starts = range(max(len(tokens) - _WINDOW, 0) + 1)
    windows = ({stem for own in held[n : n + _WINDOW] for stem in own} for n in starts)
    totals = np.array([sum(sorted(gains.get(stem, 0) for stem in own)) for own in windows])
    best = np.flatnonzero(totals >= totals.max() - 1e-6)
    start = best[len(best) // 2]
    return float(totals.max()), " ".join(tokens[start : start + _WINDOW])


def _excerpts(prose: Sequence[Option], gains: dict[str, float]) -> Group:
    lines: Group = []
    while len(lines) < _EXCERPTS:
        holders = [option for option in prose if not gains.keys().isdisjoint(option.stems)]
        found = [(*_excerpt(o.candidate.text, gains), o) for o in holders[:_CONSIDERED]]
        # Of two sentences with one word, the one that is about the subject bears it out.
        best = max(found, key=lambda own: own[0] * (0.3 + max(own[2].opening, 0)), default=None)
        if not best or not best[0]:
            break
        _, text, option = best
        lines.append(replace(line_of(option.candidate), text=text))
        gains = {stem: gain for stem, gain in gains.items() if stem not in stems(text)}
    return lines


def opening_group(
    units: Units, options: Sequence[Option], chances: Mapping[str, float] | None, said: FieldWords
) -> Group:
    """Return the likeliest fields, and excerpts with the likely words that those lack.

    A plan with no `chances` was trained on whole sentences, and is given those.
    """
    best = sorted(options, key=lambda option: -option.opening)
    fields = [option for option in best if label_of(option.candidate.source)]
    prose = [option for option in best if not label_of(option.candidate.source)]
    chosen = {option.candidate for option in fields[:_FIELDS] if option.opening >= _IN_OPENING}
    title = set(stems(units.request.title))
    gains = {s: c for s, c in (chances or {}).items() if c >= _LIKELY and s not in title}
    for option in fields:
        if option.candidate in chosen or not gains.keys().isdisjoint(option.stems):
            chosen.add(option.candidate)
            held = {*option.stems, *said.of(option.candidate.source, True, set(option.stems))}
            gains = {stem: gain for stem, gain in gains.items() if stem not in held}
    lines = [*map(line_of, sorted(chosen, key=lambda field: field.source.number))]
    if chances is None:
        return lines + [line_of(option.candidate) for option in prose[:_WHOLE_SENTENCES]]
    if not lines:  # a source may have a definition of its own
        lines = [line_of(option.candidate) for option in prose[:1]]
        gains = {s: gain for s, gain in gains.items() if not prose or s not in prose[0].stems}
    return lines + _excerpts(prose, gains)


def promise(text: str, chances: Mapping[str, float] | None) -> float:
    """Return how much an opening gains by its likely words, less what it risks by unlikely ones."""
    if chances is None:
        return len(set(stems(text)))
    return sum(sorted(chances.get(stem, _IMPLIED) - _WORTH_SAYING for stem in set(stems(text))))
