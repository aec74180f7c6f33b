"""Which of a model's drafts are worth checking: they keep to their evidence, and stand alone."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ledesmith.grounding.lead.alignment import Support
from ledesmith.grounding.lead.faults import is_garbled, lacks_namesake, skips_the_first
from ledesmith.grounding.lead.fields import FieldWords, kind_span, label_of
from ledesmith.grounding.lead.opening import Group
from ledesmith.grounding.lead.phrasing import runs_of
from ledesmith.grounding.revision import says_something
from ledesmith.grounding.select.standalone import dangles, is_whole
from ledesmith.grounding.sources import Source
from ledesmith.grounding.subject import OPENING, Subject
from ledesmith.grounding.write import Request
from ledesmith.text.tokens import stems, words

_PRONOUN = re.compile(
    rf"{OPENING}?(?:([Hh]e|[Ss]he|[Ii]t|[Tt]hey)|([Hh]is|[Hh]er|[Ii]ts|[Tt]heir)) "
)
_PRONOUNS = {"he": "he", "his": "he", "she": "she", "her": "she", "they": "they", "their": "they"}


def pronoun_of(request: Request) -> str:
    """Return the pronoun that most of the sources' sentences open with."""
    firsts = ("".join(words(source.text)[:1]) for source in request.extractor.sources)
    counts = Counter(_PRONOUNS.get(word, "it") for word in firsts if word in (*_PRONOUNS, "it"))
    rules = request.extractor.subject.rules
    is_a_thing = rules.kinds and not rules.person  # "he" is then someone else
    return max(("it", *(["they"] if is_a_thing else sorted(counts))), key=counts.__getitem__)


def sources_in(group: Group) -> list[Source]:
    """Return what a group's lines cite."""
    return list(dict.fromkeys(source for line in group for source in line.evidence))


def is_of_fields(group: Group) -> bool:
    """Return whether a group has no prose."""
    return all(map(label_of, sources_in(group)))


def with_name(text: str, subject: Subject) -> str:
    """The sentence with the subject's name for its opening pronoun."""
    match = _PRONOUN.match(text)
    assert match
    has_surname = _PRONOUNS.get((match[1] or match[2]).lower()) in ("he", "she")
    name = subject.short_name if has_surname else subject.name
    name += ("'" if name.endswith("s") else "'s") * bool(match[2])
    return f"{text[: match.start(match.lastindex or 0)]}{name} {text[match.end() :]}"


def _with_known_name(opening: str, subject: Subject) -> str:
    """Later sentences use the title, so an opening with another name for a person gives both."""
    if not subject.rules.person or subject.short_name in opening:
        return opening
    return re.sub(
        ",? (?=(?:is|was) an? )", lambda _: f", known as {subject.name}, ", opening, count=1
    )


@dataclass(frozen=True)
class Screen:
    """It needs no model."""

    field_words: FieldWords
    constrain: bool = True  # cut a draft to the words that its evidence holds
    phrasing: frozenset[str] | None = None  # the runs that a sentence of fields may have

    def _is_sound(self, text: str, group: Group, request: Request, is_opening: bool) -> bool:
        sources, lines = sources_in(group), [line.text for line in group]
        fields = [source.text for source in sources if label_of(source)]
        if not (is_whole(text) and says_something(text, request)):
            return False
        name = request.extractor.subject.name
        if is_garbled(text, lines, fields) or lacks_namesake(text, lines, name):
            return False
        if is_opening or not is_of_fields(group):
            return True
        # From "Based on: X, a play", a later sentence would make the film a play.
        if kind_span(text) or any(skips_the_first(text, field) for field in fields):
            return False
        usual = self.phrasing if self.constrain else None
        return usual is None or usual.issuperset(runs_of(text, sources, request.title))

    def drawn_on(self, text: str, group: Group, title: str, is_opening: bool) -> list[Source]:
        """Return a group's prose, and the fields that a draft uses. Others confuse the checker."""
        said = set(stems(text))

        def is_used(field: Source) -> bool:
            value = set(stems(field.text.partition(": ")[2])) - set(stems(title))
            return not said.isdisjoint(value | self.field_words.of(field, is_opening, said))

        return [source for source in sources_in(group) if not label_of(source) or is_used(source)]

    def __call__(
        self, beam: Sequence[str], group: Group, request: Request, pronoun: str
    ) -> list[str]:
        """Return the drafts that pass, the likeliest first. An opening has no `pronoun`."""
        # Outside prose, one new word is enough to make "Based on: X" a novel.
        is_prose = bool(pronoun) and not is_of_fields(group)
        support = Support(sources_in(group), request.title, self.field_words, not pronoun, is_prose)
        drafts = [support.part_of(text) for text in beam] if self.constrain else list(beam)
        subject, passed = request.extractor.subject, []
        for text in dict.fromkeys([*(text for text in drafts if text in beam), *drafts]):
            if not self._is_sound(text, group, request, not pronoun):
                continue
            own = _PRONOUN.match(text)
            said = own and (own[1] or own[2]).lower()
            is_subjects = said and subject.name and _PRONOUNS.get(said, "it") == pronoun
            text = with_name(text, subject) if is_subjects else text
            is_off = not (pronoun or subject.rules.person or subject.is_subject_of(text))
            if not (dangles(text, subject) or is_off):
                passed.append(text if pronoun else _with_known_name(text, subject))
        return passed
