"""From requests to checked leads: the opening first, and then what adds to it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ledesmith.config.settings import Search
from ledesmith.grounding.check import Checker
from ledesmith.grounding.define.definition import defines
from ledesmith.grounding.lead.alignment import Support
from ledesmith.grounding.lead.faults import is_garbled
from ledesmith.grounding.lead.fields import FieldWords, label_of
from ledesmith.grounding.lead.joining import with_pronouns, without_repeats
from ledesmith.grounding.lead.model import Brief, SentenceModel
from ledesmith.grounding.lead.plan import Group, Planner, opening_group
from ledesmith.grounding.lead.units import Units
from ledesmith.grounding.revision import Drafted, Written, revised, says_something
from ledesmith.grounding.select.standalone import dangles, is_whole
from ledesmith.grounding.sources import Source
from ledesmith.grounding.subject import OPENING, Subject
from ledesmith.grounding.write import Request
from ledesmith.text.tokens import stems, words

# Rewriting and checking shorten a plan. Under a limit, what is over it is lost from the end.
_SLACK, _SLACK_UNDER_A_LIMIT = 1.75, 1.15
_LEAST_SHARE = 0.3  # of the planned words; a shorter lead is filled with quotations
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


def _is_of_fields(group: Group) -> bool:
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


@dataclass
class LeadWriter:
    """Plans, writes and checks leads in batches."""

    model: SentenceModel
    planner: Planner
    field_words: FieldWords
    with_topics: bool
    search: Search
    constrain: bool = True  # cut a draft to the words that its evidence holds
    min_words: int = 0
    min_support: float = 0.5
    min_rewrite_support: float = 0
    prefers_composed: bool = False  # a definition from the infobox, if it says more than the draft

    def _best(self, beam: Sequence[str], group: Group, request: Request, pronoun: str) -> str:
        """The likeliest draft that keeps to its evidence and stands alone, or else ""."""
        support = Support(sources_in(group), request.title, self.field_words, not pronoun)
        subject = request.extractor.subject
        drafts = [support.part_of(text) for text in beam] if self.constrain else list(beam)
        lines = [line.text for line in group]
        fields = [source.text for source in sources_in(group) if label_of(source)]
        uncut = [text for text in drafts if text in beam]
        for text in [*uncut, *drafts]:
            is_worthy = is_whole(text) and says_something(text, request)
            if not is_worthy or is_garbled(text, lines, fields):
                continue
            own = _PRONOUN.match(text)
            said = own and (own[1] or own[2]).lower()
            is_subjects = said and subject.name and _PRONOUNS.get(said, "it") == pronoun
            text = with_name(text, subject) if is_subjects else text
            # From "Based on: X, a play", a later sentence would make the film a play.
            redefines = pronoun and _is_of_fields(group) and defines(text, subject)
            is_off = not (pronoun or subject.rules.person or subject.is_subject_of(text))
            if not (dangles(text, subject) or redefines or is_off):
                return text if pronoun else _with_known_name(text, subject)
        return ""

    def _written(
        self, requests: Sequence[Request], plans: Sequence[list[Group]], are_openings: bool
    ) -> list[list[str]]:
        pronouns = ["" if are_openings else pronoun_of(request) for request in requests]
        each = list(zip(requests, plans, pronouns, strict=True))
        briefs = [Brief.of(r.title, pronoun, g) for r, groups, pronoun in each for g in groups]
        beams = iter(self.model.sentences(briefs, self.search))
        return [
            [self._best(next(beams), g, r, pronoun) for g in groups] for r, groups, pronoun in each
        ]

    def _drafted(self, request: Request, texts: list[str], groups: list[Group]) -> Drafted:
        """Rewritten prose can give way to its source at little cost, so more is asked of it."""
        draft = Drafted(request, texts, list(map(sources_in, groups)))
        for slot, group in list(zip(draft.slots, groups, strict=True))[1:]:
            slot.least = 0 if _is_of_fields(group) else self.min_rewrite_support
        for opening in draft.extract()[:1] if draft.slots and self.prefers_composed else ():
            is_of_fields = all(map(label_of, opening.evidence))
            if is_of_fields and len(set(stems(opening.text))) > len(set(stems(texts[0]))):
                draft.slots[0].text = ""
        return draft

    def _drafts(self, requests: Sequence[Request], is_capped: bool) -> list[Drafted]:
        units = [Units(request, self.with_topics) for request in requests]
        requests = [own.request for own in units]
        options = [self.planner.options(own) if own.candidates else [] for own in units]
        firsts = [
            [opening_group(own.candidates, np.array([o.opening for o in scored]))] * bool(scored)
            for own, scored in zip(units, options, strict=True)
        ]
        firsts = [list(filter(None, groups)) for groups in firsts]
        openings, bodies = self._written(requests, firsts, True), []
        for own, scored, opening in zip(units, options, openings, strict=True):
            usual = max(self.planner.words(own), self.min_words)
            limit = int(_SLACK_UNDER_A_LIMIT * own.request.words if is_capped else _SLACK * usual)
            if not is_capped:
                own.request = replace(own.request, words=limit)
            bodies.append(self.planner.body(own, scored, "".join(opening), limit) if scored else [])
        rest = self._written(requests, bodies, False)
        return [
            self._drafted(own.request, [*opening, *others], [*first, *body])
            for own, opening, others, first, body in zip(
                units, openings, rest, firsts, bodies, strict=True
            )
        ]

    def write(
        self,
        requests: Sequence[Request],
        checker: Callable[[], Checker] | None,
        is_capped: bool = True,
    ) -> list[Written]:
        """Return a lead for each request: of its `words` if `is_capped`, or else as planned."""
        drafts = self._drafts(requests, is_capped)
        leads = revised(drafts, checker() if checker else None, fill=_LEAST_SHARE)
        for draft, lead in zip(drafts, leads, strict=True):
            said = without_repeats(lead.statements, draft.subject)
            lead.statements = with_pronouns(said, draft.subject, draft.sources)
        return leads
