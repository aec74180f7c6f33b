"""The learnt plan of a lead: its length, its opening's evidence, and each later sentence's."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, permutations
from pathlib import Path
from statistics import fmean

import numpy as np

from ledesmith.grounding.define.definition import defines
from ledesmith.grounding.extract.candidates import Candidate
from ledesmith.grounding.extract.choice import Choice, Option
from ledesmith.grounding.extract.fitting import Labelled, fit, labelled
from ledesmith.grounding.extract.options import focused
from ledesmith.grounding.extract.ranker import Ranker
from ledesmith.grounding.lead.fields import label_of
from ledesmith.grounding.lead.grader import lead_grader
from ledesmith.grounding.lead.opening import Group, line_of
from ledesmith.grounding.lead.opening_words import OpeningWords, Stems, opening_lesson
from ledesmith.grounding.lead.units import Units
from ledesmith.grounding.select.agreement import without_note
from ledesmith.grounding.select.extractor import topic_filter
from ledesmith.grounding.select.standalone import is_a_list
from ledesmith.grounding.sources import Source, Statement
from ledesmith.io.files import read_json, write_json
from ledesmith.tables import FACTS
from ledesmith.text.fitted import Array
from ledesmith.text.tokens import stems

_RANKER, _PLAN, _OPENING = "plan.npz", "plan.json", "opening.npz"
_TOGETHER, _LEAST_SEEN, _SELDOM, _MOST_FIELDS = 0.25, 3, 0.02, 3
_SHIPPED = 0.3  # the shipped ranker's share in a sentence's worth
_SHORTEST, _LONGEST = 15, 300  # words, of a lead

# Set on the `valid` splits.
GRADED = 0.35  # the grader's share in a sentence's worth
ALONE, LEANS = 0.75, 0.3  # the least chance of standing alone, and what each point below 1 costs
_IF_SHORT = 0.4  # that least chance, for a lead that would be under its least words
SOUND = 0.92  # the least chance that a shortened sentence is whole and true
_SHORTENED = 60  # sentences


@dataclass(frozen=True)
class Lesson:
    """What one training example shows of a plan."""

    pile: Labelled
    size: list[float]
    words: int
    kinds: list[list[str]]  # of the evidence of each sentence after the first
    opening: tuple[Stems, Array]


def lesson(
    units: Units, summary: Sequence[str], evidence: Sequence[Sequence[Source | None]]
) -> Lesson:
    """Return an example's labels, from its summary and each sentence's aligned sources."""
    pile = labelled(units.signals, units.candidates, summary)
    is_used = np.array([c.source in evidence[0] for c in units.candidates])
    is_field = np.array([bool(label_of(c.source)) for c in units.candidates])
    opening = np.where(is_field, is_used, np.maximum(pile.opening, is_used / 2))
    kind_of = {c.source: kind for c, kind in zip(units.candidates, units.kinds, strict=True)}
    kinds = [
        [kind_of[source] for source in own if source and source in kind_of] for own in evidence[1:]
    ]
    words, first = len(" ".join(summary).split()), opening_lesson(units, summary[0])
    return Lesson(replace(pile, opening=opening), units.size, words, kinds, first)


def _layout(leads: Sequence[list[list[str]]]) -> tuple[dict[str, float], dict[str, list[str]]]:
    """Each kind's usual place, and each field's companions, from each later sentence's kinds."""
    places, pairs = defaultdict(list), Counter[tuple[str, ...]]()
    for lead in leads:
        for number, kinds in enumerate(lead):
            topics = {kind for kind in kinds if kind.startswith("[")}
            # The writer learns a field only from sentences that need no prose.
            for kind in topics or set(kinds):
                places[kind].append((number + 0.5) / len(lead))
            pairs.update(permutations(() if topics else set(kinds), 2))
    companions = defaultdict(list)
    for (one, other), count in sorted(pairs.items(), key=lambda item: (-item[1], item[0])):
        if count >= max(_TOGETHER * len(places[one]), _LEAST_SEEN):
            companions[one].append(other)
    least = max(_LEAST_SEEN, _SELDOM * len(leads))
    usual = {kind: fmean(own) for kind, own in sorted(places.items()) if len(own) >= least}
    return usual, dict(companions)


def _shortened(option: Option) -> Iterator[Option]:
    for text, chance in lead_grader().shortened(option.candidate.text).items():
        if chance >= SOUND:
            held = np.isin(option.stems, stems(text))
            own = list(compress(option.stems, held))
            candidate = replace(option.candidate, text=text)
            yield replace(option, candidate=candidate, stems=own, chances=option.chances[held])


def _prose(units: Units, options: Sequence[Option], least: float) -> list[Option]:
    """The sentences that are wanted and likely to stand alone, and the best ones' shorter forms."""
    request, subject = units.request, units.request.extractor.subject
    wanted = topic_filter(request.topics, request.without_topics)
    alone = dict(zip(units.candidates, units.signals.sentences["alone"], strict=True))
    story = next((s for s in request.extractor.sources if s.topic == subject.rules.story), None)

    def is_open(candidate: Candidate) -> bool:
        source = candidate.source
        if label_of(source) or source.topic == FACTS or not wanted(source.topic):
            return False
        # A story is followed only from its start.
        is_told = source.topic == subject.rules.story and not subject.has_kind(candidate.text)
        is_mid_story = is_told and source != story
        return alone[candidate] >= least and not (is_mid_story or is_a_list(source.text))

    whole = [option for option in options if is_open(option.candidate)]
    best = sorted(whole, key=lambda option: -option.worth)[:_SHORTENED]
    return whole + [short for option in best for short in _shortened(option)]


@dataclass(frozen=True)
class Planner:
    """A kind is a field's name, or a topic in brackets."""

    ranker: Ranker
    length: list[float]  # weights that give the log of a lead's words from `Units.size`
    places: dict[str, float]  # how far through a lead each kind comes
    companions: dict[str, list[str]]  # the fields that share a sentence with each
    opening_words: OpeningWords | None = None  # an older model folder has none

    @classmethod
    def fit(cls, lessons: Sequence[Lesson], trees: int = 150) -> "Planner":
        """Learn a plan from at least one example."""
        sizes, words = np.array([o.size for o in lessons]), np.log([o.words + 1 for o in lessons])
        centre = np.r_[0, sizes.mean(0)[1:]]
        penalty = np.diag([0, *[3] * (len(centre) - 1)])
        own = sizes - centre
        length = np.linalg.solve(own.T @ own + penalty, own.T @ words)
        length[0] -= length @ centre
        ranker, first = fit([o.pile for o in lessons], trees), [o.opening for o in lessons]
        places, companions = _layout([example.kinds for example in lessons])
        return cls(ranker, length.tolist(), places, companions, OpeningWords.fit(first))

    def save(self, folder: Path) -> None:
        """Write the plan into a model folder."""
        self.ranker.save(folder / _RANKER)
        if self.opening_words:
            self.opening_words.save(folder / _OPENING)
        plan = {"length": self.length, "places": self.places, "companions": self.companions}
        write_json(folder / _PLAN, plan)

    @classmethod
    def load(cls, folder: Path, with_opening: bool = True) -> "Planner":
        """Return the plan that `save` wrote."""
        first = OpeningWords.load(folder / _OPENING) if with_opening else None
        return cls(Ranker.load(folder / _RANKER), **read_json(folder / _PLAN), opening_words=first)

    def words(self, units: Units) -> int:
        """Return the length that a lead on such sources usually has."""
        size = units.size[: len(self.length)]  # an older plan has fewer weights
        return int(np.exp(np.dot(self.length, size)).clip(_SHORTEST, _LONGEST))

    def options(self, units: Units) -> list[Option]:
        """Return the candidates with their scores."""
        signals, subject = units.signals, units.request.extractor.subject
        scores, options = self.ranker(signals), []
        for n, (candidate, held) in enumerate(zip(units.candidates, signals.held, strict=True)):
            worth, opening = float(scores.worth[n]), float(scores.opening[n])
            if not label_of(candidate.source):
                worth += _SHIPPED * (signals.sentences["shipped_worth"][n] - worth)
                worth += GRADED * (signals.sentences["matters"][n] - worth)
                worth -= LEANS * (1 - signals.sentences["alone"][n])
                worth -= 0.4 * max(0.75 - candidate.cleanness, 0)
                opening += 0.45 * defines(candidate.text, subject)
            own = [signals.vocabulary[position] for position in held]
            options.append(Option(candidate, worth, opening, own, scores.words[held]))
        return options

    def chances(self, units: Units) -> dict[str, float] | None:
        """Return the chance that the first sentence has each stem, if that was learnt."""
        return self.opening_words(units) if self.opening_words else None

    def _with_companions(
        self, chosen: Sequence[Statement], free: dict[str, Statement]
    ) -> list[Group]:
        groups = []
        for statement in chosen:
            if not (label := label_of(statement.evidence[0])):
                groups.append([statement])
            elif label in free:
                labels = [label, *(o for o in self.companions.get(label, ()) if o in free)]
                fields = [free.pop(own) for own in labels[:_MOST_FIELDS]]
                groups.append(sorted(fields, key=lambda field: field.evidence[0].number))
        return groups

    def _fields(self, options: Sequence[Option], opening: str) -> Iterator[Option]:
        """Those that the opening has not begun on. One that leads seldom give would be garbled."""
        said = set(stems(opening))
        for option in options:
            label, source = label_of(option.candidate.source), option.candidate.source
            value = set(stems(source.text.partition(": ")[2]))
            is_begun = bool(value & said) and said.issuperset(stems(label))
            if label in self.places and not is_begun and len(value & said) < len(value) / 2:
                yield option

    def body(
        self, units: Units, options: Sequence[Option], opening: str, least_words: int
    ) -> list[Group]:
        """Return the evidence for each sentence after an opening, in order."""
        request, options = units.request, focused(options, units.request.focus)
        fields = [] if request.topics else list(self._fields(options, opening))
        name = frozenset(stems(request.extractor.subject.name))
        choice = Choice(request.extractor.agreement, request.words, name)
        choice.continue_from([Statement(opening, FACTS, ())])
        for least in (ALONE, _IF_SHORT):
            said = choice.filled([*fields, *_prose(units, options, least)]).statements([], False)
            if len(opening.split()) + sum(statement.words for statement in said) >= least_words:
                break
        chosen = [replace(statement, text=without_note(statement.text)) for statement in said]
        free = {label_of(o.candidate.source): line_of(o.candidate) for o in fields}
        return self._ordered(units, self._with_companions(chosen, free))

    def _ordered(self, units: Units, groups: Sequence[Group]) -> list[Group]:
        """Each kind has its usual place, but one document's sentences keep their order."""
        kind_of = {c.source: kind for c, kind in zip(units.candidates, units.kinds, strict=True)}
        heads = [group[0].evidence[0] for group in groups]
        kinds = [kind_of[source] for source in heads]
        spread = iter(np.linspace(0.2, 1, kinds.count("[]")))  # for sentences with no topic
        places = np.array([next(spread) if k == "[]" else self.places.get(k, 1) for k in kinds])
        order = np.argsort(places, kind="stable")
        for document in {source.document for source in heads}:
            own = [n for n, s in enumerate(heads) if s.document == document and not label_of(s)]
            order[np.isin(order, own)] = sorted(
                own, key=lambda n: (heads[n].paragraph, heads[n].number)
            )
        return [groups[n] for n in order]
