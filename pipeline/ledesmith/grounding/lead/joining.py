"""Sentences that were written and checked apart, each with the subject's name, read as one text."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from ledesmith.grounding.extract.candidates import is_plural
from ledesmith.grounding.sources import Source, Statement
from ledesmith.grounding.subject import OPENING, Subject
from ledesmith.text.tokens import STOP_WORDS, stems, words

_CONTAINED = 0.75  # the share of a sentence's stems that a longer one may also have
_PRONOUNS_IN_A_ROW = 2
_FRAME = "In the story, "
_FORMS = {"they": "they their them band group duo", "he": "he his him", "she": "she her"}
_VERB = (
    r"(?= (?:is|was|has|had|may|can|also|then|later|won|made|began|became|wrote|took|met|went|grew"
    r"|\w+ed|stars|[a-z]+s(?= (?:an?|the|on|in|to|at|from|\w+ly) ))\b)"
)
_FIRST_WORDS, _JOINED_WORDS = 16, 34
_ABBREVIATED = re.compile(r"(?:\b(?:Bros|Inc|Ltd|Co|Jr|Sr)|\.[A-Z])\.$")
# After one of these, "and won a prize" could be said of something else.
_SUBORDINATE = re.compile(
    r"[;:]|\b(?:which|who|whose|that|where|when|while|after|before|because|but|not)\b"
)
_COMPOUND = re.compile(f" and{_VERB}")


def without_repeats(said: Sequence[Statement], subject: Subject) -> list[Statement]:
    """Return the opening, and each other sentence that no longer one mostly contains."""
    known = set(stems(" ".join([subject.name, *subject.rules.kinds[:2]])))
    content = [set(stems(statement.text)) - known for statement in said]

    def is_contained(own: set[str]) -> bool:
        return any(
            len(other) > len(own) and len(own & other) >= _CONTAINED * len(own) for other in content
        )

    return [s for n, s in enumerate(said) if not n or not is_contained(content[n])]


def framed(statement: Statement, subject: Subject) -> Statement:
    """A plot's sentence must not read as a fact. Only a first paragraph is surely the plot."""
    source, text = statement.evidence[0] if statement.evidence else None, statement.text
    if not source or source.paragraph or source.topic != subject.rules.story:
        return statement
    if subject.has_kind(text):
        return statement
    is_a_name = "".join(words(text)[:1]) not in STOP_WORDS
    return replace(statement, text=_FRAME + (text if is_a_name else text[0].lower() + text[1:]))


def _mention(subject: Subject) -> str:
    """The name, or "the film". In a person's life, "the band" may be any."""
    kind = "(?!)" if subject.rules.person else subject.by_kind
    return f"({subject.named}|{kind}){_VERB}"


def _as_one(first: Statement, second: Statement, subject: Subject) -> Statement | None:
    start = re.compile(_mention(subject))
    one, other = start.match(first.text), start.match(second.text)
    if not (one and other) or _SUBORDINATE.search(first.text, one.end()):
        return None
    is_long = first.words > _FIRST_WORDS or first.words + second.words > _JOINED_WORDS
    if is_long or _COMPOUND.search(f"{first.text} {second.text}") or not first.text.endswith("."):
        return None
    head = first.text if _ABBREVIATED.search(first.text) else first.text.removesuffix(".")
    evidence = tuple(dict.fromkeys((*first.evidence, *second.evidence)))
    return Statement(f"{head}, and{second.text[other.end() :]}", first.topic, evidence)


def conjoined(
    said: Sequence[Statement], subject: Subject, holds: Callable[[Statement], bool]
) -> list[Statement]:
    """After the opening, make two short sentences on the subject one, if that `holds` too."""
    joined, is_free = list(said[:1]), False
    for statement in said[1:]:
        both = _as_one(joined[-1], statement, subject) if is_free else None
        if both and holds(both):
            joined[-1], is_free = both, False
        else:
            joined, is_free = [*joined, statement], True
    return joined


def _pronoun(subject: Subject, sources: Sequence[Source]) -> str:
    """A band's sources say "he" of its members, but "they" and "the band" more often."""
    if not subject.is_sure or is_plural(sources, subject):
        return ""
    if subject.rules.kinds and not subject.rules.person:
        return "it"
    used = Counter(match[1].lower() for s in sources if (match := subject.pronoun_in(s)))
    if (pronoun := max(used, key=used.__getitem__, default="")) in ("", "it"):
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
    name = re.compile(f"{OPENING}?{_mention(subject)}")
    joined, run = list(said[:1]), 0
    for before, statement in pairwise(said):
        text = statement.text
        follows_subject = subject.is_subject_of(before.text) and not before.text.startswith(_FRAME)
        match = name.match(text) if follows_subject else None
        run = run + 1 if match and run < _PRONOUNS_IN_A_ROW else 0
        if match and run:
            word = pronoun if match.start(1) else pronoun.capitalize()
            statement = replace(statement, text=text[: match.start(1)] + word + text[match.end() :])
        joined.append(statement)
    return joined
