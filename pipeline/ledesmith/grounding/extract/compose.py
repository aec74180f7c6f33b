"""From sources to an extract."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ledesmith.grounding.define.definition import defines
from ledesmith.grounding.extract.candidates import Candidate, candidates_of
from ledesmith.grounding.extract.choice import Choice, Option
from ledesmith.grounding.extract.itself import own_summary
from ledesmith.grounding.extract.opening import (
    composed_opening,
    is_decision,
    ranked_openings,
    result_in_headline,
)
from ledesmith.grounding.extract.ranker import Ranker
from ledesmith.grounding.extract.signals import Meaning, signals_of
from ledesmith.grounding.select.extractor import Extractor, Focus, Wanted
from ledesmith.grounding.sources import Source, Statement
from ledesmith.grounding.subject import Subject
from ledesmith.tables import FACTS
from ledesmith.text.tokens import stems

log = logging.getLogger(__name__)

CUE = 0.06  # added to a sentence's worth for each of the domain's cues that it has
DOUBT, CLEAN = 0.8, 0.75  # what it loses for each point of cleanness that it is short of that

Check = Callable[[Statement], bool]  # whether its evidence bears a composed sentence out


def options_of(
    sources: Sequence[Source], subject: Subject, meaning: Meaning, ranker: Ranker
) -> list[Option]:
    """Return the sentences that may be used, with their scores."""
    return ranked_options(sources, candidates_of(sources, subject), subject, meaning, ranker)


def ranked_options(
    sources: Sequence[Source],
    candidates: Sequence[Candidate],
    subject: Subject,
    meaning: Meaning,
    ranker: Ranker,
    doubt_weight: float = DOUBT,
) -> list[Option]:
    """Return these candidates with their scores."""
    if not candidates:
        return []
    signals = signals_of(sources, candidates, subject, meaning)
    scores = ranker(signals)
    cues = list(map(re.compile, subject.rules.cues))
    hints = [
        min(sum(bool(cue.search(c.text)) for cue in cues), 2)
        + 3 * is_decision(c)
        - (" you" in c.text)
        for c in candidates
    ]
    # Overlap with a reference, which the ranker learnt, rewards titles and scraps as well.
    doubt = doubt_weight * (CLEAN - np.array([c.cleanness for c in candidates])).clip(0)
    worth = scores.worth + CUE * np.array(hints) - doubt
    scores = scores._replace(worth=worth, opening=scores.opening - doubt)
    return [
        Option(
            candidate,
            float(worth),
            float(opening),
            [signals.vocabulary[n] for n in held],
            scores.words[held],
        )
        for candidate, worth, opening, held in zip(
            candidates, scores.worth, scores.opening, signals.held, strict=True
        )
    ]


def focused(options: Sequence[Option], focus: Focus | None) -> Sequence[Option]:
    """Return the options that a query asks for, worth more as they are nearer to it."""
    if not focus:
        return options
    gains = (
        (o, focus.get((o.candidate.source.paragraph, o.candidate.source.number))) for o in options
    )
    return [replace(option, worth=option.worth + gain / 3) for option, gain in gains if gain]


def compose(
    extractor: Extractor,
    options: Sequence[Option],
    limit: int,
    order: Sequence[str],
    wanted: Wanted,
    check: Check | None = None,
) -> list[Statement]:
    """Return an opening, and the sentences that add most to it, in at most `limit` words."""
    sources, subject, focus = extractor.sources, extractor.subject, extractor.focus
    # Its authors know best what a document is about. In a pile, each would speak for only one.
    summary = set(own_summary(sources) if sources and not sources[-1].document else ())
    openings = [c for c in ranked_openings(options, subject) if c.text.count(" ") < limit]
    openings.sort(key=lambda candidate: candidate.source not in summary)
    composed = composed_opening(sources, next(iter(openings), None), subject, min(limit, 50))
    if composed and check and not check(composed):
        composed = None
    options = focused(options, focus)
    allowed = {option.candidate for option in options if wanted(option.candidate.source.topic)}
    if not (openings and defines(openings[0].text, subject)):
        openings = [candidate for candidate in openings if candidate in allowed]

    def written(first: Statement | None) -> list[Statement]:
        choice = Choice(extractor.agreement, limit, frozenset(stems(subject.name)))
        is_quoted = not (first and choice.open_with(extractor.agreement.annotate(first))) and any(
            map(choice.add, openings[:20])
        )
        pool = [option for option in options if option.candidate in allowed]
        if summary and not focus:
            choice = choice.filled([o for o in pool if o.candidate.source in summary])
        said = choice.filled(pool).statements(order, is_quoted)
        if is_quoted and defines(said[0].text, subject):
            said[0] = replace(said[0], topic=FACTS)
        return said

    said = written(composed)
    if said and not composed and (headline := result_in_headline(sources, said, subject)):
        said = written(headline)
    if not said and (said := extractor.last_resort(limit, wanted)):
        log.warning(
            "no sentence of the sources stands alone in %d words; this is the nearest", limit
        )
    return said
