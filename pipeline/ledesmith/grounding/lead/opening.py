"""What a lead's first sentence is written from: fields, and the prose that holds what they lack."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ledesmith.grounding.extract.candidates import Candidate
from ledesmith.grounding.extract.choice import Option
from ledesmith.grounding.lead.fields import FieldWords, label_of
from ledesmith.grounding.lead.units import Units
from ledesmith.grounding.sources import Statement
from ledesmith.text.tokens import stems

_FIELDS, _IN_OPENING = 7, 0.12
_LIKELY = 0.25  # the least chance of a word that is worth a field or an excerpt
_WORTH_SAYING = 0.25  # a less likely word costs an opening more than it adds
_FAR_FETCHED = 0.12  # and one this unlikely was probably said of something else
_IMPLIED = 0.5  # the chance of a word that no source has, as "American" may be
_WHOLE_SENTENCES = 2
_EXCERPTS, _WINDOW, _CONSIDERED = 3, 12, 60

Group = list[Statement]  # one sentence's evidence, as the writer reads it


def line_of(candidate: Candidate) -> Statement:
    """Return a candidate as a line of evidence."""
    return Statement(candidate.text, candidate.source.topic, candidate.evidence)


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


def is_far_fetched(
    text: str, group: Group, chances: Mapping[str, float] | None, title: str
) -> bool:
    """Return whether an opening takes an unlikely word from an excerpt, as in "predation fish"."""
    fields = (line.text for line in group if label_of(line.evidence[0]))
    taken = set(stems(text)) - set(stems(" ".join([title, *fields])))
    return any((chances or {}).get(stem, 1) < _FAR_FETCHED for stem in taken)
