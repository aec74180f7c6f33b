"""Holding a writer to its sources: each sentence passes, is mended and passes, or goes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple, Protocol

from ledesmith.grounding.check import Checker, Claim, Evidence, Verdict
from ledesmith.grounding.check.pronouns import sentence_before
from ledesmith.grounding.clauses import cuts
from ledesmith.grounding.define.definition import defines, is_empty
from ledesmith.grounding.extract.candidates import CLEANNESS
from ledesmith.grounding.extract.choice import Choice, Option
from ledesmith.grounding.extract.compose import compose
from ledesmith.grounding.extract.options import focused, options_of
from ledesmith.grounding.extract.ranker import default_ranker
from ledesmith.grounding.overlap import Overlap
from ledesmith.grounding.select.agreement import without_note
from ledesmith.grounding.select.evidence import asserted
from ledesmith.grounding.select.extractor import repeats, topic_filter
from ledesmith.grounding.select.standalone import (
    dangles,
    is_a_list,
    is_balanced,
    is_whole,
    speaks_to_reader,
)
from ledesmith.grounding.sources import Source, Statement, prediction
from ledesmith.grounding.subject import Subject
from ledesmith.grounding.write import Request
from ledesmith.tables import FACTS, Row
from ledesmith.text.tokens import stems
from ledesmith.topics.junk import cleanness

Outcome = Literal["cut", "rewritten", "quoted", "dropped"]
_CUTS_TRIED, _NEAREST = 2, 3
_LEAST_STEMS = 4  # beside the subject's name; a cut with fewer says nothing


class Repair(NamedTuple):
    """A sentence of the writer's that the sources did not support, and what became of it."""

    text: str
    outcome: Outcome


@dataclass
class Written:
    """An abstract, and what it took."""

    statements: list[Statement]
    repairs: list[Repair] = field(default_factory=list)
    prompt_tokens: int = 0
    reply_tokens: int = 0
    had_draft: bool = True


class Writer(Protocol):
    """Whatever drafts abstracts and has them revised."""

    @property
    def min_support(self) -> float:
        """The least confidence with which a sentence passes."""

    def write(
        self, requests: Sequence[Request], checker: Callable[[], Checker] | None
    ) -> list[Written]:
        """Return an abstract for each request."""


def prediction_of(example_id: str, written: Written) -> Row:
    """Return an abstract as a row of `predictions`, with its repairs and its cost."""
    row = prediction(example_id, written.statements) | {
        "repairs": [repair._asdict() for repair in written.repairs],
        "prompt_tokens": written.prompt_tokens,
        "reply_tokens": written.reply_tokens,
    }
    is_cited = all(statement.evidence for statement in written.statements)
    return row if is_cited else row | {"topics": None, "citations": None}


def _passages(given: Sequence[Source]) -> list[list[Source]]:
    """Fields are read together, or "Origin: Leeds" would never be found for "English"."""
    fields = [source for source in given if source.passage.is_infobox]
    return [fields] * bool(fields) + [[source] for source in given if source not in fields]


@dataclass(eq=False)
class Slot:
    """One sentence of a draft."""

    draft: "Drafted"
    text: str
    before: str  # the sentence that its pronoun leans on
    given: Sequence[Source] = ()  # if it was written from these alone, it is held to them
    least: float = 0  # the confidence that it needs, if more than the checker's threshold
    others: Sequence[str] = ()  # drafts to try in turn if it fails
    drawn_on: dict[str, Sequence[Source]] = field(default_factory=dict)  # of `given`, by draft
    quotation: str | None = None  # what stands in for it, if nothing else may; "" for nothing
    verdict: Verdict | None = None  # on `text`
    passed: Statement | None = None
    outcome: Outcome | None = None

    def claim(self, text: str, is_quoted: bool) -> tuple[Claim, Sequence[Sequence[Source]]]:
        """Return a sentence in this place as the checker takes it, and each passage's sources."""
        if self.given and not is_quoted:
            # A cut takes the evidence of the draft that it is from.
            used = self.drawn_on.get(text) or self.drawn_on.get(self.text)
            passages = _passages(used or self.given)
            texts = [" ".join(source.text for source in own) for own in passages]
            return Claim(text, Evidence(texts, self.draft.request.title)), passages
        before, passages = "" if is_quoted else self.before, [[s] for s in self.draft.sources]
        return Claim(without_note(text), self.draft.evidence, before), passages

    @property
    def nearest(self) -> list[Source]:
        """The sources that come closest to it, the closest first."""
        if self.given:
            return list(self.given)
        near = [self.draft.sources[n] for n in self.verdict.passages] if self.verdict else []
        own = set(stems(self.text))
        return sorted(near, key=lambda source: -len(source.stems & own) / (len(source.stems) + 20))


class Drafted:
    """A writer's sentences for a request, with the sources to hold them to.

    `groups` has each sentence's own evidence, if they were written apart. A sentence that the
    writer could not write is then "".
    """

    def __init__(
        self, request: Request, sentences: Sequence[str], groups: Sequence[Sequence[Source]] = ()
    ) -> None:
        self.request, self.subject = request, request.extractor.subject
        self.sources = asserted(request.extractor.sources)
        sizes = [len(list(own)) for _, own in groupby(source.document for source in self.sources)]
        self.evidence = Evidence([source.text for source in self.sources], request.title, sizes)
        self.slots = [
            Slot(self, text, sentence_before(sentences, n)) for n, text in enumerate(sentences)
        ]
        for slot, group in zip(self.slots, groups, strict=False):
            slot.given, slot.before = group, ""
        self.wanted = topic_filter(request.topics, request.without_topics)

    @cached_property
    def quotable(self) -> list[Option]:
        """The sentences that an extract could use."""
        request, stated = self.request, set(self.sources)
        assert request.meaning
        ranker, sources = request.ranker or default_ranker(), request.extractor.sources
        options = options_of(sources, self.subject, request.meaning, ranker)
        return [option for option in options if stated.issuperset(option.candidate.evidence)]

    def extract(self) -> list[Statement]:
        """Return what would be written with no writer."""
        request = self.request
        order = request.topic_order if request.domain.topics else []
        said = compose(request.extractor, self.quotable, request.words, order, self.wanted)
        return [s for s in said if set(self.sources).issuperset(s.evidence)]

    def choice(self) -> Choice:
        """Return an empty extract."""
        request = self.request
        return Choice(
            request.extractor.agreement, request.words, frozenset(stems(self.subject.name))
        )


def says_something(text: str, request: Request) -> bool:
    """Return whether a sentence that has lost words is still worth printing."""
    own, subject = set(stems(text)) - set(stems(request.title)), request.extractor.subject
    if defines(text, subject):
        return len(own) >= 2 and not is_empty(text, subject)
    return len(own) >= _LEAST_STEMS


AskAgain = Callable[[Sequence[Slot]], list[str]]  # a new sentence for each, or ""


def _is_copied_junk(text: str, cited: Sequence[Source], subject: Subject) -> bool:
    """A crawled page's menu or headline is borne out by itself, and is still no sentence."""
    if not any(source.passage.document.is_crawled for source in cited):
        return False
    (score,) = cleanness([re.sub(subject.named, "Name", text)])
    return not is_whole(text) or score < CLEANNESS[False]


def _verdicts(checker: Checker | None, claims: Sequence[Claim]) -> list[Verdict]:
    """With no checker, every claim passes and cites the sources that hold its words."""
    if checker:
        return checker.check(claims)
    return [Verdict(True, 1, Overlap(e.sentences, e.title).passages(text)) for text, e, _ in claims]


def _try(checker: Checker | None, offers: dict[Slot, str], outcome: Outcome | None) -> None:
    """Check a sentence for each slot, and keep those that pass."""
    asked = {slot: slot.claim(text, outcome == "quoted") for slot, text in offers.items() if text}
    verdicts = _verdicts(checker, [claim for claim, _ in asked.values()])
    for (slot, (_, passages)), verdict in zip(asked.items(), verdicts, strict=True):
        text, subject = offers[slot], slot.draft.subject
        slot.verdict = slot.verdict or verdict
        cited = tuple(source for position in verdict.passages for source in passages[position])
        is_sure = outcome == "quoted" or verdict.confidence >= slot.least
        if verdict.supported and is_sure and cited and not _is_copied_junk(text, cited, subject):
            topic = max(cited, key=lambda source: len(source.stems & set(stems(text)))).topic
            is_definition = slot is slot.draft.slots[0] and defines(text, subject)
            slot.passed = Statement(text, FACTS if is_definition else topic, cited)
            slot.outcome = outcome


def _failing(slots: Sequence[Slot]) -> list[Slot]:
    return [slot for slot in slots if not slot.passed]


def _cut(checker: Checker | None, slots: Sequence[Slot]) -> None:
    forms = {
        slot: [
            form
            for form in cuts(slot.text, verdict.unsupported_words)
            if says_something(form, slot.draft.request)
        ]
        for slot in slots
        if (verdict := slot.verdict) and verdict.passages and slot.quotation is None
    }
    for attempt in range(_CUTS_TRIED):
        left = (slot for slot in _failing(list(forms)) if attempt < len(forms[slot]))
        _try(checker, {slot: forms[slot][attempt] for slot in left}, "cut")


def _quotation(slot: Slot) -> str:
    """An extract's opening for the first sentence. For another, the best of its nearest sources."""
    draft = slot.draft
    if slot.quotation is not None:
        return slot.quotation
    if slot is draft.slots[0]:
        return "".join(statement.text for statement in draft.extract()[:1])
    nearest = slot.nearest[: 1 if slot.given else _NEAREST]
    near = [
        option
        for option in focused(draft.quotable, draft.request.focus)
        if option.candidate.source in nearest and not option.candidate.follows
    ]
    best = max(near, key=lambda option: option.worth, default=None)
    return draft.choice().printed(best.candidate).text if best else ""


def _keeps_its_sense(slot: Slot, previous: Slot | None, last: Slot | None) -> bool:
    """A sentence that leans back needs the one that it followed, or one on the same subject."""
    subject = slot.draft.subject
    assert slot.passed
    if slot.outcome == "quoted" or not dangles(slot.passed.text, subject):
        return True
    if not last or not last.passed or slot.outcome == "rewritten":
        return False
    if last is previous and last.outcome in (None, "cut"):
        return True
    return subject.is_subject_of(slot.before) and (
        subject.is_subject_of(last.passed.text) or last.before == slot.before
    )


def _assembled(draft: Drafted) -> list[Statement]:
    """The sentences that passed, less those that repeat, dangle or do not fit."""
    kept: list[Statement] = []
    room, last = draft.request.words, None
    for previous, slot in zip([None, *draft.slots], draft.slots, strict=False):
        said = slot.passed
        if said and slot.outcome != "quoted":
            said = draft.request.extractor.agreement.annotate(said)
        if (
            said
            and said.words <= room
            and (said.topic == FACTS or draft.wanted(said.topic))
            and is_balanced(said.text)
            and (slot.outcome == "quoted" or not speaks_to_reader(said.text, draft.subject))
            and _keeps_its_sense(slot, previous, last)
            and not repeats(said.text, kept, draft.subject)
        ):
            kept.append(said)
            room, last = room - said.words, slot
        elif slot.outcome or not said:
            slot.outcome = "dropped"
    return kept


def _additions(draft: Drafted, said: Sequence[Statement]) -> list[Statement]:
    """The quoted sentences that add most to a short abstract."""
    if not said:
        return draft.extract()
    options = focused(draft.quotable, draft.request.focus)
    options = [option for option in options if not is_a_list(option.candidate.text)]
    choice = draft.choice()
    choice.continue_from(said)
    wanted = [option for option in options if draft.wanted(option.candidate.source.topic)]
    order = draft.request.topic_order if draft.request.domain.topics else []
    return choice.filled(wanted).statements(order, first_stays=False)


def _filled(draft: Drafted, said: list[Statement], checker: Checker | None) -> list[Statement]:
    added = _additions(draft, said)
    verdicts = _verdicts(checker, [Claim(without_note(s.text), draft.evidence) for s in added])
    follows_gap = False
    for statement, verdict in zip(added, verdicts, strict=True):
        follows_gap = not verdict.supported or (
            follows_gap and dangles(statement.text, draft.subject)
        )
        said = said if follows_gap else [*said, statement]
    return said


def revised(
    drafts: Sequence[Drafted],
    checker: Checker | None,
    ask_again: AskAgain | None = None,
    fill: float = 0,
) -> list[Written]:
    """Return each draft with only sentences that passed as they now stand, each one cited.

    One that fails loses a clause, is written again from its nearest sources, or gives way to a
    quotation. An abstract with less than the share `fill` of its words is filled with quotations.
    """
    slots = [slot for draft in drafts if draft.sources for slot in draft.slots]
    _try(checker, {slot: slot.text for slot in slots}, None)
    for turn in range(max((len(slot.others) for slot in slots), default=0)):
        left = (slot for slot in _failing(slots) if turn < len(slot.others))
        _try(checker, {slot: slot.others[turn] for slot in left}, "rewritten")
    _cut(checker, _failing(slots))
    if ask_again and (again := [slot for slot in _failing(slots) if slot.nearest]):
        offers = zip(again, ask_again(again), strict=True)
        worthy = {slot: text for slot, text in offers if says_something(text, slot.draft.request)}
        _try(checker, worthy, "rewritten")
    _try(checker, {slot: _quotation(slot) for slot in _failing(slots)}, "quoted")
    abstracts = []
    for draft in drafts:
        said = _assembled(draft)
        is_short = sum(statement.words for statement in said) < max(fill * draft.request.words, 1)
        said = _filled(draft, said, checker) if is_short and draft.sources else said
        repairs = [
            Repair(slot.text, slot.outcome) for slot in draft.slots if slot.outcome and slot.text
        ]
        abstracts.append(Written(said, repairs, had_draft=bool(draft.slots)))
    return abstracts
