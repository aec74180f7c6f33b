"""The sentences that an extract may use, each as it would be printed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from ledesmith.grounding.define.definition import as_written, defines
from ledesmith.grounding.define.infobox import infobox_facts
from ledesmith.grounding.extract import context
from ledesmith.grounding.extract.itself import SelfReference
from ledesmith.grounding.extract.people import People, Person
from ledesmith.grounding.extract.trimming import capitalised, shortened, trimmed
from ledesmith.grounding.extract.voice import (
    AUTHORS,
    FIRST_PERSON,
    UNNAMED,
    Voice,
    is_a_paper,
    is_of_anyone,
    voice_of,
)
from ledesmith.grounding.select.standalone import (
    QUOTED,
    is_balanced,
    is_whole,
    speaks_to_reader,
    standalone,
    without_link,
)
from ledesmith.grounding.sources import Source
from ledesmith.grounding.subject import Subject
from ledesmith.tables import FACTS
from ledesmith.text.sentences import is_finished
from ledesmith.text.tokens import STOP_WORDS, words
from ledesmith.topics.junk import cleanness

_SHORTEST, _LONGEST, _MOST_ITEMS = 4, 70, 5
CLEANNESS = {False: 0.3, True: 0.6}  # the least, by whether the page is a crawled one
_STARTS_WELL = re.compile(r"[\w\"“‘'$£€]")
_SPEAKS_FOR_ITSELF = re.compile(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur|us)\b")
_OF_THE_WRITER = re.compile(r"\b(?:I|[Mm]y|me)\b(?![/.-])")
THE_DOCUMENT_SAYS = "The document says"
_YOU = re.compile(r"\b[Yy]our?\b")
_FILLER = re.compile(r"^(?:(?:So|Then|Well|Okay|OK|Now|Right|Yeah|Um|Uh|And|But),? )+")
_REPLY = re.compile(
    r"(?i)(?:which|yes|no|that|good (?:morning|afternoon|evening)|thanks?|hello|hi|dear|welcome"
    r"|sorry|exactly)\b"
)


@dataclass(frozen=True, eq=False)
class Candidate:
    """A sentence of the abstract to be."""

    text: str
    evidence: tuple[Source, ...]
    follows: Source | None = None  # it makes sense only straight after this one
    people: tuple[Person, ...] = ()  # those whom it names by surname alone
    cleanness: float = 1
    is_vouched: bool = False  # by its place, so its wording need not look like prose
    only_opens: bool = False  # it makes sense only with nothing before it
    is_doubtful: bool = False  # the rules would pass it over, so a grader must judge it

    @property
    def source(self) -> Source:
        """The sentence that it is made from, or the first of them."""
        return self.evidence[0]


def _spoken(text: str, attribution: str, subject: Subject, source: Source) -> Candidate | None:
    """What someone said is quoted, so that its "I" and "we" have an owner."""
    text = capitalised(_FILLER.sub("", text))
    bare = _SPEAKS_FOR_ITSELF.sub("X", text)
    if (
        _REPLY.match(text)
        or context.points_back(text)
        or not standalone(replace(source, text=bare), subject, "")
    ):
        return None
    return Candidate(f"{attribution}: “{text}”", (source,)) if "“" not in text else None


def _is_auditors(source: Source) -> bool:
    """In a company's report, the auditors have a "we" of their own."""
    text = f"{source.passage.heading} {source.passage.text}"
    return bool(re.search(r"(?i)\baudit(?:s|ed)?\b|our opinion|accounting firm|PCAOB", text))


def _is_the_voice(text: str, source: Source, subject: Subject, voice: Voice) -> bool:
    is_mixed = any(map(FIRST_PERSON.search, QUOTED.findall(text)))
    names_itself = not voice.is_plural and subject.is_named_in(text)
    return not (is_mixed or names_itself or _is_auditors(source) or is_of_anyone(text))


def _in_third_person(text: str, source: Source, subject: Subject, voice: Voice | None) -> str:
    if not voice or voice is UNNAMED or not _is_the_voice(text, source, subject, voice):
        return ""
    text = voice.reported(text) or ""
    return capitalised(text) if text.startswith("the ") else text


def _mended(
    text: str, source: Source, subject: Subject, called: str, voice: Voice | None, is_dialogue: bool
) -> Candidate | None:
    paragraph = source.passage.paragraph
    if (
        not _STARTS_WELL.match(text)
        or context.points_at_the_page(text)
        or context.lacks_speaker(source)
    ):
        return None
    if context.is_an_order(text) and not re.match(subject.named, text):
        return None
    speaker = paragraph.speaker if paragraph else ""
    speaker = "" if speaker in ("A", "Answer") else speaker
    if speaker and (is_dialogue or _SPEAKS_FOR_ITSELF.search(text)):
        return _spoken(text, f"{speaker} said", subject, source)
    if FIRST_PERSON.search(QUOTED.sub("", text)) and not FIRST_PERSON.search(subject.name):
        if voice is UNNAMED and _is_the_voice(text, source, subject, voice):
            return _spoken(text, THE_DOCUMENT_SAYS, subject, source)
        if not (text := _in_third_person(text, source, subject, voice)):
            return None
    alone = text and standalone(replace(source, text=text), subject, called)
    if alone and not context.points_back(alone):
        return Candidate(alone, (source,))
    # A guide or a tool's description says much of what it has to say to "you".
    if (
        defines(text, subject) or (paragraph and not source.passage.document.is_plain)
    ) and _YOU.search(text):
        plain = replace(source, text=_YOU.sub("X", text))
        if (
            not _YOU.search(text, 0, 20)
            and not context.points_back(text)
            and standalone(plain, subject, "") == plain.text
        ):
            return Candidate(text, (source,))
    is_plain = is_whole(text) and not speaks_to_reader(text, subject)
    may_follow = source.previous and is_plain and not context.points_back(text)
    if may_follow and FIRST_PERSON.search(source.text) and not QUOTED.search(text):
        return Candidate(text, (source,), source.previous)
    return Candidate(source.text, (source,), source.previous) if may_follow else None


def _doubtful(
    text: str, source: Source, subject: Subject, voice: Voice | None, is_alone: bool
) -> Candidate | None:
    """A whole sentence with a "this", an "it" or a "you" that may well be harmless."""
    paragraph = source.passage.paragraph
    text = without_link(text)
    unquoted = QUOTED.sub("", text.replace(subject.name, "") if subject.name else text)
    # Where markup shows that a paragraph starts here, a small letter is a program's name.
    is_prose = paragraph and paragraph.kind == "prose"
    starts_paragraph = is_prose and not source.number and context.is_typed(source)
    if (
        not (_STARTS_WELL.match(text) and is_whole(capitalised(text) if starts_paragraph else text))
        or (paragraph and paragraph.speaker)
        or context.points_at_the_page(text, source)
        or context.lacks_speaker(source)
        or _OF_THE_WRITER.search(unquoted)
    ):
        return None
    if FIRST_PERSON.search(unquoted):
        if reported := _in_third_person(text, source, subject, voice):
            text = reported
        elif is_alone and not QUOTED.search(text) and not _is_auditors(source):
            text = f"{THE_DOCUMENT_SAYS}: “{text}”"
        else:
            return None
    return Candidate(text, (source,), is_doubtful=True)


def _list(items: Sequence[Source], opening: str) -> Candidate | None:
    """Items that are not sentences, or hold only under their lead-in, go with it or not at all."""
    texts = [source.text.rstrip(".;,") for source in items[:_MOST_ITEMS]]
    more = "; and more" * (len(items) > _MOST_ITEMS)
    text = f"{opening.rstrip(':')}: {'; '.join(texts)}{more}."
    is_clean = is_balanced(text) and not context.points_at_the_page(text) and "?" not in text
    return Candidate(text, tuple(items[:_MOST_ITEMS])) if is_clean and text[0].isupper() else None


def _list_opening(source: Source) -> str:
    paragraph = source.passage.paragraph
    if not paragraph or paragraph.kind != "item":
        return ""
    return re.split(r"(?<=[.!?]) (?=[A-Z])", paragraph.lead_in)[-1] or paragraph.heading * (
        paragraph.unit == "slide"
    )


def _of_document(
    sources: Sequence[Source], subject: Subject, called: str, voice: Voice | None, is_alone: bool
) -> Iterator[Candidate]:
    following = dict(pairwise(sources))
    is_dialogue = len({p.speaker for p in sources[0].passage.document.paragraphs} - {""}) > 1
    itself = SelfReference(sources)
    has_units_apart = context.states_units_apart(sources[0].passage.document)

    def mended(source: Source) -> Candidate | None:
        given = trimmed(source.text)
        found = _mended(given, source, subject, called, voice, is_dialogue)
        if (not found or found.follows) and (text := itself.resolved(given, source)) != given:
            own = _mended(text, source, subject, called, voice, is_dialogue)
            if own and not own.follows:
                found = replace(own, text=own.text.replace(text, given))
        if not (text := itself.opening(given, source, subject)):
            return found
        return replace(found or Candidate(text, (source,), only_opens=True), is_vouched=True)

    for opening, group in groupby(sources, _list_opening):
        own = list(group)
        is_bound = opening and opening.endswith(":") and context.is_conditional(opening)
        if opening and (is_bound or not any(is_finished(source.text) for source in own)):
            found = None if is_bound else _list([s for s in own if not s.number], opening)
            if (
                found
                and not speaks_to_reader(found.text, subject)
                and not context.points_back(opening)
            ):
                yield found
            continue
        for source in own:
            heading = source.passage.heading
            is_supposed = (
                source.passage.paragraph
                and source.passage.paragraph.kind == "item"
                and re.match(r"(?i)(?:if|when|do not|don't|myths)\b", heading)
            )
            lacks_unit = has_units_apart and context.has_bare_amount(source.text)
            if not (is_supposed or lacks_unit) and not context.is_not_asserted(
                source, following.get(source)
            ):
                found = mended(source)
                yield from filter(None, [found])
                if not found or found.follows:
                    text = trimmed(source.text)
                    yield from filter(None, [_doubtful(text, source, subject, voice, is_alone)])


def reads_as_english(text: str) -> bool:
    """A reference, a list or a line in another language has few of English's small words."""
    tokens = words(text)
    return (
        len(tokens) > 5 and sum(w in STOP_WORDS and len(w) > 1 for w in tokens) >= len(tokens) / 7
    )


def _clean(
    found: Sequence[Candidate], sources: Sequence[Source], subject: Subject
) -> list[Candidate]:
    """Doubt those that may not be one sentence. More is asked of a page that had junk around it."""
    is_crawled = sources[0].passage.document.is_crawled
    # A long name would look like a menu.
    texts = [re.sub(subject.named, "Name", candidate.source.text) for candidate in found]
    scored = []
    for candidate, score in zip(found, cleanness(texts).tolist(), strict=True):
        score = 1 if candidate.is_vouched else score
        is_clean = score >= CLEANNESS[is_crawled] or len(candidate.evidence) > 1
        is_sound = is_clean and (not is_crawled or reads_as_english(candidate.text))
        is_doubtful = candidate.is_doubtful or not is_sound
        scored.append(replace(candidate, cleanness=score, is_doubtful=is_doubtful))
    return scored


def is_plural(sources: Sequence[Source], subject: Subject) -> bool:
    """Whether the name takes "are", and so cannot stand for an "it": "Bats is sacred"."""
    verb = re.compile(rf"{subject.named} (?:(are|were|have)|is|was|has)\b")
    found = [bool(match[1]) for source in sources if (match := verb.match(source.text))]
    return 2 * sum(found) > len(found) and not subject.rules.person


def candidates_of(
    sources: Sequence[Source], subject: Subject, with_doubtful: bool = False
) -> list[Candidate]:
    """Return the sources' sentences that stand alone, or do so after the one before them.

    `with_doubtful` adds those that only may, for the grader to judge.
    """
    prose = [s for s in sources if s.topic != FACTS and not s.passage.is_infobox]
    documents = [list(own) for _, own in groupby(prose, lambda source: source.document)]
    name = re.sub("^The (?=[a-z])", "the ", as_written(sources, subject))
    name = subject.trade_name if name == subject.name else name
    called = (subject.short_name if subject.rules.person else name) if subject.is_sure else ""
    called = "" if is_plural(prose, subject) else called
    of_papers = is_a_paper(prose) and not any(
        own[0].passage.document.is_crawled for own in documents
    )
    found: list[Candidate] = []
    usable: set[Source | None] = {None}
    for own in documents:
        voice = AUTHORS if of_papers else voice_of(own, subject, len(documents) == 1)
        people = People(own)
        mended = list(_of_document(own, subject, called, voice, len(documents) == 1))
        for candidate in _clean(mended, own, subject):
            if candidate.is_doubtful and not with_doubtful:
                continue
            size = candidate.text.count(" ") + 1
            fits = size <= _LONGEST and (size >= _SHORTEST or not candidate.text.isascii())
            is_shout = candidate.text.endswith("!") and not candidate.text.endswith(
                f"{subject.name}!"
            )
            is_usable = fits and not is_shout and candidate.follows in usable
            if is_usable and not (people.has_stranger(candidate.text) and not subject.rules.person):
                usable.add(candidate.source)
                cuts = (replace(candidate, text=text) for text in shortened(candidate.text))
                for form in (candidate, *cuts):
                    named = (
                        p
                        for p in people.unintroduced(form.text)
                        if not subject.is_called(p.surname)
                    )
                    found.append(replace(form, people=tuple(named)))
    return found + [Candidate(s.text, s.evidence) for s in infobox_facts(sources, subject, name)]
