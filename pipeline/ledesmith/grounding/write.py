"""The way in: from passages to an abstract's cited sentences, quoted or generated."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Protocol

from ledesmith.config.domain import Abstract, Domain, built_in_domains, load_domain
from ledesmith.documents.passage import Passage
from ledesmith.grounding.check import Checker
from ledesmith.grounding.define.facts import fitting_rules
from ledesmith.grounding.extract.compose import Check, compose
from ledesmith.grounding.extract.options import options_of
from ledesmith.grounding.extract.ranker import Ranker, default_ranker
from ledesmith.grounding.extract.signals import Meaning
from ledesmith.grounding.repair import Draft, verified
from ledesmith.grounding.select.extractor import Extractor, Focus, topic_filter
from ledesmith.grounding.sources import Source, Statement, sources_of
from ledesmith.grounding.subject import LEGAL_FORM, Subject


@cache
def _built_in_rules() -> list[Abstract]:
    """Not a paper's: sources that say "this paper" are seldom about one."""
    return [load_domain(name).abstract for name in built_in_domains() if name != "paper"]


def subject_of(
    title: str, sources: Sequence[Source], domain: Domain, is_sure: bool = True
) -> Subject:
    """Return the subject. If the domain says nothing definite of its kind, the sources decide."""
    rules = domain.abstract
    if rules == Abstract() and re.search(f"{LEGAL_FORM}$", title):
        rules = load_domain("company").abstract
    elif rules.noun == Abstract().noun and not (rules.before or rules.after):
        choices = [rules, *_built_in_rules()]
        rules = fitting_rules(sources, title, choices) or Abstract(cues=rules.cues)
    if not is_sure:  # "The film" is the subject, but that may not be what the title names.
        return Subject(title, Abstract(cues=rules.cues, story=rules.story), is_sure=False)
    return Subject(title, rules)


@dataclass(frozen=True)
class Request:
    """One abstract to write: its sources, each with a topic, and what is wanted of it."""

    title: str
    passages: Sequence[Passage]
    topic_order: Sequence[str]
    domain: Domain
    words: int = 100
    topics: Collection[str] = ()  # if any are named, write on these alone
    without_topics: Collection[str] = ()
    focus: Focus | None = None
    title_is_sure: bool = True
    meaning: Meaning | None = None  # an extract needs it
    ranker: Ranker | None = None  # in place of the default
    templates: Sequence[str] = ()  # other subjects' summaries, the most alike first

    @cached_property
    def extractor(self) -> Extractor:
        """The sources' sentences, ranked."""
        sources = sources_of(self.passages)
        subject = subject_of(self.title, sources, self.domain, self.title_is_sure)
        return Extractor(sources, subject, self.focus)

    def limited_to(self, words: int) -> "Request":
        """Return it with another limit. Sources are told apart by identity, so it keeps its own."""
        limited = replace(self, words=words)
        vars(limited)["extractor"] = self.extractor
        return limited


class Drafter(Protocol):
    """Whatever can propose sentences. They need not be true, since they are checked."""

    def draft(self, request: Request) -> list[list[Statement]]:
        """Return one or more drafts of the abstract, best first."""


def extract(
    request: Request, words: int | None = None, check: Check | None = None
) -> list[Statement]:
    """Return an opening and the sentences that add most, in the request's words or in `words`."""
    assert request.meaning is not None
    extractor, ranker = request.extractor, request.ranker or default_ranker()
    options = options_of(extractor.sources, extractor.subject, request.meaning, ranker)
    wanted = topic_filter(request.topics, request.without_topics)
    # Topics that clustering found have no order of their own.
    order = request.topic_order if request.domain.topics else []
    return compose(extractor, options, words or request.words, order, wanted, check)


def generate(
    request: Request, drafter: Drafter, checker: Checker
) -> tuple[list[Statement], list[str]]:
    """Return a checked abstract, and the drafter's sentences that the sources did not support."""
    draft = Draft(request.extractor, request.title, drafter.draft(request))
    least = request.words // 2
    (statements,) = verified([draft], checker, request.topics, request.without_topics, least)
    fitting: list[Statement] = []
    for statement in statements:
        if sum(other.words for other in fitting) + statement.words <= request.words:
            fitting.append(statement)
    return fitting, draft.replaced
