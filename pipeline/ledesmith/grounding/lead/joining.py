"""Sentences that were written and checked apart, each with the subject's name, read as one text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ledesmith.grounding.sources import Source, Statement
from ledesmith.grounding.subject import OPENING, Subject
from ledesmith.text.tokens import stems, words

_CONTAINED = 0.75  # the share of a sentence's stems that a longer one may also have
_PRONOUNS_IN_A_ROW = 2
_FORMS = {"they": "they their them band group duo", "he": "he his him", "she": "she her"}
_VERB = r"(?= (?:is|was|has|had|also|then|later|won|made|began|became|wrote|took|\w+ed|stars)\b)"


def without_repeats(said: Sequence[Statement], subject: Subject) -> list[Statement]:
    """Return the opening, and each other sentence that no longer one mostly contains."""
    known = set(stems(" ".join([subject.name, *subject.rules.kinds[:2]])))
    content = [set(stems(statement.text)) - known for statement in said]

    def is_contained(own: set[str]) -> bool:
        return any(
            len(other) > len(own) and len(own & other) >= _CONTAINED * len(own) for other in content
        )

    return [s for n, s in enumerate(said) if not n or not is_contained(content[n])]


def _pronoun(subject: Subject, sources: Sequence[Source]) -> str:
    """A band's sources say "he" of its members, but "they" and "the band" more often."""
    used = Counter(match[1].lower() for s in sources if (match := subject.pronoun_in(s)))
    pronoun = max(used, key=used.__getitem__, default="") if subject.is_sure else ""
    if pronoun in ("", "it"):
        return pronoun
    counts = Counter(word for source in sources for word in words(source.text))
    totals = {key: sum(map(counts.__getitem__, forms.split())) for key, forms in _FORMS.items()}
    return pronoun if max(totals, key=totals.__getitem__) == pronoun else ""


def with_pronouns(
    said: Sequence[Statement], subject: Subject, sources: Sequence[Source]
) -> list[Statement]:
    """Put the sources' own pronoun for the name, after a sentence that opens with the subject."""
    if not (pronoun := _pronoun(subject, sources)):
        return list(said)
    name = re.compile(f"{OPENING}?({subject.named}){_VERB}")
    joined, run = list(said[:1]), 0
    for before, statement in pairwise(said):
        text = statement.text
        match = name.match(text) if subject.is_subject_of(before.text) else None
        run = run + 1 if match and run < _PRONOUNS_IN_A_ROW else 0
        if match and run:
            word = pronoun if match.start(1) else pronoun.capitalize()
            statement = replace(statement, text=text[: match.start(1)] + word + text[match.end() :])
        joined.append(statement)
    return joined
