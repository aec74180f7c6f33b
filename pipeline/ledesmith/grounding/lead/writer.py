"""From requests to checked leads: the opening first, and then what adds to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from ledesmith.config.settings import Search
from ledesmith.grounding.check import Checker, Claim, Evidence
from ledesmith.grounding.define.definition import as_written
from ledesmith.grounding.define.infobox import infobox_definition
from ledesmith.grounding.extract.choice import Option
from ledesmith.grounding.lead.drafts import Screen, is_of_fields, pronoun_of, sources_in
from ledesmith.grounding.lead.faults import contradicts
from ledesmith.grounding.lead.fields import label_of
from ledesmith.grounding.lead.joining import conjoined, framed, with_pronouns, without_repeats
from ledesmith.grounding.lead.model import Brief, SentenceModel
from ledesmith.grounding.lead.opening import Group, is_far_fetched, opening_group, promise
from ledesmith.grounding.lead.plan import Planner
from ledesmith.grounding.lead.units import Units
from ledesmith.grounding.revision import Drafted, Written, revised
from ledesmith.grounding.sources import Statement
from ledesmith.grounding.write import Request

_SLACK = 1.1  # checking shortens a plan
_TRIED = 3  # drafts of one sentence


def _is_of_files(request: Request) -> bool:
    """A plan knows a corpus's clean prose. Pages and reports are quoted as an extract would."""
    return any(passage.paragraph for passage in request.passages)


def _holds(checker: Checker | None, title: str, statement: Statement) -> bool:
    evidence = Evidence([source.text for source in statement.evidence], title)
    return not checker or checker.check([Claim(statement.text, evidence)])[0].supported


@dataclass
class LeadWriter:
    """Plans, writes and checks leads in batches."""

    model: SentenceModel
    planner: Planner
    screen: Screen
    with_topics: bool
    search: Search
    min_words: int = 0
    min_support: float = 0.5
    min_rewrite_support: float = 0
    rewrites_prose: bool = False  # or else the plan's sentences stand as it shortened them
    is_novice: bool = False  # the model had too few pairs to learn to open, so it is not asked to

    def _written(
        self, requests: Sequence[Request], plans: Sequence[list[Group]], are_openings: bool
    ) -> list[list[list[str]]]:
        """For each group of each plan, the sentences to try."""

        def is_written(group: Group) -> bool:
            return are_openings or self.rewrites_prose or is_of_fields(group)

        pronouns = ["" if are_openings else pronoun_of(request) for request in requests]
        each = list(zip(requests, plans, pronouns, strict=True))
        briefs = [
            Brief.of(request.title, pronoun, group)
            for request, groups, pronoun in each
            for group in filter(is_written, groups)
        ]
        beams = iter(self.model.sentences(briefs, self.search))
        return [
            [self.screen(next(beams), g, r, pronoun) if is_written(g) else [g[0].text] for g in own]
            for r, own, pronoun in each
        ]

    def _drafted(self, units: Units, texts: list[list[str]], groups: list[Group]) -> Drafted:
        """Edited prose can give way to its source at little cost, so more is asked of it."""
        firsts = ["".join(own[:1]) for own in texts]
        draft = Drafted(units.request, firsts, list(map(sources_in, groups)))
        whole = {candidate.source: candidate.text for candidate in units.candidates}
        for slot, own, group in zip(draft.slots, texts, groups, strict=True):
            if (is_opening := slot is draft.slots[0]) or is_of_fields(group):
                slot.others, title = own[1:_TRIED], units.request.title
                slot.drawn_on = {t: self.screen.drawn_on(t, group, title, is_opening) for t in own}
                slot.drawn_on |= {line.text: line.evidence for line in group}  # a composed one
                # With no fields, "X is a …" is pieced from scraps of pages, and is often false.
                if _is_of_files(units.request) and not any(map(label_of, slot.given)):
                    slot.least = self.min_rewrite_support
            elif slot.text == (source := whole[slot.given[0]]):
                slot.quotation = ""
            else:
                slot.least, slot.quotation = self.min_rewrite_support, source
        return draft

    def _openings(
        self, units: Sequence[Units], options: Sequence[list[Option]]
    ) -> list[tuple[Group, list[str]]]:
        """Each one's evidence, and its drafts with the infobox's own definition, the best first."""
        chances = [self.planner.chances(own) if own.candidates else None for own in units]
        groups = [
            opening_group(*own, self.screen.field_words)
            for own in zip(units, options, chances, strict=True)
        ]
        requests = [own.request for own in units]
        asked = [[group] if group and not self.is_novice else [] for group in groups]
        written = self._written(requests, asked, True)
        openings = []
        for request, group, beams, likely in zip(requests, groups, written, chances, strict=True):
            sources, subject = request.extractor.sources, request.extractor.subject
            composed = infobox_definition(sources, subject, as_written(sources, subject))
            known = composed.text if composed else ""
            drafts = [t for beam in beams for t in beam if not contradicts(t, known, subject)]
            if composed:
                drafts = [t for t in drafts if not is_far_fetched(t, group, likely, request.title)]
                group, drafts = [*group, composed], [*drafts, known]
            drafts.sort(key=partial(promise, chances=likely), reverse=True)
            openings.append((group, drafts))
        return openings

    def _body(self, units: Units, options: Sequence[Option], opening: str) -> list[Group]:
        body = self.planner.body(units, options, opening, self.min_words) if options else []
        return list(filter(is_of_fields, body)) if _is_of_files(units.request) else body

    def _drafts(self, units: Sequence[Units]) -> list[Drafted]:
        options = [self.planner.options(own) if own.candidates else [] for own in units]
        firsts, openings = zip(*self._openings(units, options), strict=True)
        bodies = list(map(self._body, units, options, ("".join(own[:1]) for own in openings)))
        rest = self._written([own.request for own in units], bodies, False)
        each = zip(units, openings, rest, firsts, bodies, strict=True)
        return [
            self._drafted(own, [opening, *others] * bool(first), [first, *body] * bool(first))
            for own, opening, others, first, body in each
        ]

    def write(
        self,
        requests: Sequence[Request],
        checker: Callable[[], Checker] | None,
        is_capped: bool = True,
    ) -> list[Written]:
        """Return a lead for each request: of its `words` if `is_capped`, or else as planned."""
        units = [Units(request, self.with_topics) for request in requests]
        for own in () if is_capped else units:
            usual = max(self.planner.words(own), self.min_words)
            own.request = own.request.limited_to(int(_SLACK * usual))
        drafts = self._drafts(units) if units else []
        judge = checker() if checker else None
        leads = revised(drafts, judge, fill=any(map(_is_of_files, requests)))
        for draft, lead in zip(drafts, leads, strict=True):
            said, title = without_repeats(lead.statements, draft.subject), draft.request.title
            said[1:] = (framed(statement, draft.subject) for statement in said[1:])
            said = conjoined(said, draft.subject, partial(_holds, judge, title))
            lead.statements = with_pronouns(said, draft.subject, draft.sources)
        return leads
