"""Training and decoding for `ledesmith` under `design: sentences`, over `grounding.lead`."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Template

from ledesmith import tables
from ledesmith.backends.seq2seq import Backbone, Pair
from ledesmith.config.domain import Domain
from ledesmith.corpus.document import lot
from ledesmith.documents.passage import from_example
from ledesmith.errors import UserError, suggest
from ledesmith.grounding.check import load_checker
from ledesmith.grounding.lead.alignment import Support
from ledesmith.grounding.lead.drafts import Screen, pronoun_of
from ledesmith.grounding.lead.fields import FieldWords, label_of
from ledesmith.grounding.lead.model import Brief, SentenceModel
from ledesmith.grounding.lead.opening import opening_group
from ledesmith.grounding.lead.phrasing import runs_of
from ledesmith.grounding.lead.plan import Lesson, Planner, lesson
from ledesmith.grounding.lead.units import Units
from ledesmith.grounding.lead.writer import LeadWriter
from ledesmith.grounding.revision import prediction_of
from ledesmith.grounding.select.standalone import is_whole
from ledesmith.grounding.sources import Source, Statement
from ledesmith.grounding.write import Request
from ledesmith.io.files import write_text
from ledesmith.io.progress import progress
from ledesmith.nn.device import pick_device
from ledesmith.nn.store import Stored
from ledesmith.systems.grounded import GroundedDecoding, GroundedTraining
from ledesmith.systems.stages import Corpus
from ledesmith.tables import Row

log = logging.getLogger(__name__)

_PLANNED_FROM, _VALIDATED_ON = 1200, 100  # examples
_AT_ONCE = 16  # examples
_FEW_PAIRS = 200  # from fewer, openings come out as "X is a mission type lunar mission type"
_MOST_LINES, _MOST_LACKING, _LEAST_KEPT = 3, 8, 0.6


class Unplannable(Exception):
    """A corpus has nothing to learn this design from, as one of headlines has not."""


@dataclass
class Sentences:
    """Plans a lead, writes each sentence from its evidence, and checks it against that."""

    backbone: Backbone
    planner: Planner
    field_words: FieldWords
    settings: GroundedTraining
    domain: Domain
    topics: list[str]
    trained_on: int  # pairs
    phrasing: list[str] | None = None  # an older model folder has none

    def writer(self, decoding: GroundedDecoding | None = None) -> LeadWriter:
        """Return what writes the leads, here and for `summarize --model`."""
        search = decoding or GroundedDecoding()
        phrasing = None if self.phrasing is None else frozenset(self.phrasing)
        return LeadWriter(
            SentenceModel(self.backbone),
            self.planner,
            Screen(self.field_words, search.constrain, phrasing),
            self.settings.topic_tags,
            search,
            search.min_words,
            search.min_support,
            search.min_rewrite_support,
            self.settings.rewrite_prose,
            is_novice=self.settings.fine_tune and self.trained_on < _FEW_PAIRS,
        )

    def predict(
        self, examples: Iterable[Row], settings: GroundedDecoding | None = None
    ) -> Iterator[Row]:
        """An example needs `id`, `title` and `paragraphs`, and `topics` if training had them."""
        decoding = settings or GroundedDecoding()
        for topic in (*decoding.topics, *decoding.without_topics):
            if topic not in self.topics:
                raise UserError(f"the model has no topic '{topic}'; {suggest(topic, self.topics)}")
        return self._predict(examples, decoding)

    def _predict(self, examples: Iterable[Row], decoding: GroundedDecoding) -> Iterator[Row]:
        name, writer = decoding.checker, self.writer(decoding)
        checker = partial(load_checker, name, decoding.min_support) if name else None
        wanted: Row = {"topics": decoding.topics, "without_topics": decoding.without_topics}
        wanted |= {"words": decoding.words} if decoding.words else {}
        for batch in tables.chunks(examples, _AT_ONCE):
            requests = [replace(_request(e, self.topics, self.domain), **wanted) for e in batch]
            leads = writer.write(requests, checker, is_capped=bool(decoding.words))
            yield from (prediction_of(e["id"], own) for e, own in zip(batch, leads, strict=True))


def _request(example: Row, topics: list[str], domain: Domain) -> Request:
    return Request(example["title"], from_example(example), topics, domain)


class _Aligned(NamedTuple):
    """A training example. An infobox that is withheld leaves None among its evidence."""

    units: Units
    summary: list[str]
    kept: list[str | None]
    evidence: list[list[Source | None]]

    def lesson(self) -> Lesson:
        """The fields nearest to a later sentence that nothing supports are mere chance."""
        first, *later = zip(self.kept, self.evidence, strict=True)
        shown = [[s for s in own if kept or not (s and label_of(s))] for kept, own in later]
        return lesson(self.units, self.summary, [first[1], *shown])


def _aligned(
    corpus: Corpus, split: str, ids: list[str], settings: GroundedTraining
) -> Iterator[_Aligned]:
    wanted, topics = set(ids), corpus.topic_order
    examples = (example for example in corpus.read(split) if example["id"] in wanted)
    for example in progress(examples, f"prepare {split}", len(ids)) if ids else ():
        request = _request(example, topics, corpus.domain or Domain())
        if lot(example["id"], "infobox") < settings.without_infobox:
            request = replace(request, passages=[p for p in request.passages if not p.is_infobox])
        units, rows = Units(request, settings.topic_tags), example["alignment"]
        at = {
            (source.paragraph, source.number): source for source in units.request.extractor.sources
        }
        evidence = [[at.get((e["paragraph"], e["sentence"])) for e in r["evidence"]] for r in rows]
        if units.candidates and rows:
            yield _Aligned(units, example["summary"], [row["kept"] for row in rows], evidence)


def _opening_pairs(
    example: _Aligned, planner: Planner, words: FieldWords, is_cut: bool
) -> Iterator[tuple[Brief, str]]:
    """An opening is learnt from what the plan gives it, so that it says no more than that."""
    units, title, opening = example.units, example.units.request.title, example.summary[0]
    if not (group := opening_group(units, planner.options(units), planner.chances(units), words)):
        return
    brief = Brief.of(title, "", group)
    read = [replace(o.evidence[0], text=line) for o, line in zip(group, brief.lines, strict=True)]
    support = Support(read, title, words, True)
    kept = support.part_of(opening) if is_cut else opening
    lacking = sorted(set(support.lacking(opening)))
    if len(kept) < _LEAST_KEPT * len(opening) and 0 < len(lacking) <= _MOST_LACKING:
        yield replace(brief, lines=[f"also: {', '.join(lacking)}", *brief.lines]), opening
    if kept:
        yield brief, kept


def _briefs(
    example: _Aligned, planner: Planner, words: FieldWords, settings: GroundedTraining
) -> Iterator[tuple[Brief, str]]:
    request, is_cut = example.units.request, settings.cut_targets
    yield from _opening_pairs(example, planner, words, is_cut)
    mended = {candidate.source: candidate.text for candidate in example.units.candidates}
    targets, pronoun = example.kept if is_cut else example.summary, pronoun_of(request)
    _, *later = zip(targets, example.summary, example.evidence, strict=True)
    for target, whole, evidence in later:
        sources = sorted(filter(None, evidence), key=lambda s: (s.paragraph, s.number))
        is_of_fields = all(map(label_of, sources))
        # From a stump, the writer would learn to say next to nothing.
        is_rewriting = settings.rewrite_prose and len(target or "") >= _LEAST_KEPT * len(whole)
        if target and (is_of_fields or is_rewriting) and sources and len(sources) == len(evidence):
            group = [Statement(mended.get(s, s.text), s.topic, (s,)) for s in sources]
            if len(group) <= _MOST_LINES or not is_cut:
                yield Brief.of(request.title, pronoun, group), target


def _phrasing(example: _Aligned) -> set[str]:
    """The runs of words in its sentences of fields. One that was cut may have been spoilt."""
    _, *later = zip(example.summary, example.kept, example.evidence, strict=True)
    return {
        run
        for text, kept, evidence in later
        if text == kept and all(source and label_of(source) for source in evidence)
        for run in runs_of(text, list(filter(None, evidence)), example.units.request.title)
    }


def train(
    corpus: Corpus, settings: GroundedTraining, checkpoints: Path, folder: Path
) -> dict[str, Any]:
    """Fit the plan, fine-tune the writer into `folder`, and return its card."""
    assert corpus.alignment
    model = SentenceModel(Backbone(corpus.models["model"], settings))
    words = FieldWords(**tables.notes(corpus.alignment)["field_words"])
    ids = corpus.shuffled_ids("train")[: settings.max_examples]
    first = list(_aligned(corpus, "train", ids[:_PLANNED_FROM], settings))
    lessons = [example.lesson() for example in first]
    if len({bool(said) for own in lessons for said in own.pile.said}) < 2:
        raise Unplannable("its sources have too few sentences that share words with a summary")
    if 2 * sum(is_whole(example.summary[0]) for example in first) < len(first):
        raise Unplannable("its summaries are not cased, whole sentences")
    planner, phrasing = Planner.fit(lessons), sorted(set().union(*map(_phrasing, first)))

    def prepared(own: Iterable[_Aligned]) -> Stored[Pair]:
        briefs = (pair for e in own for pair in _briefs(e, planner, words, settings))
        return Stored((model.pair(*pair) for pair in briefs), checkpoints)

    card: dict[str, Any] = {"trained_on": 0, "history": []}
    if settings.fine_tune:
        pairs = prepared(chain(first, _aligned(corpus, "train", ids[_PLANNED_FROM:], settings)))
        held_out = corpus.shuffled_ids("valid")[:_VALIDATED_ON]
        valid = prepared(_aligned(corpus, "valid", held_out, settings))
        if not pairs:
            raise Unplannable("its sources support no sentence of a training summary")
        del first, lessons
        card = {"trained_on": len(pairs), "history": model.backbone.fit(pairs, valid, checkpoints)}
    if settings.fine_tune and card["trained_on"] < _FEW_PAIRS:
        log.warning(
            "%s: gives %d pairs to learn from, and `ledesmith` needs %d to write openings; "
            "it will take them from the infobox or the sources",
            corpus.examples,
            card["trained_on"],
            _FEW_PAIRS,
        )
    model.backbone.save(folder)
    planner.save(folder)
    form = Template(Path(__file__).with_name("card.md.j2").read_text("utf-8"), trim_blocks=True)
    is_on_hub = not Path(settings.model).expanduser().is_dir()
    write_text(folder / "README.md", form.render(card, settings=settings, is_on_hub=is_on_hub))
    domain = (corpus.domain or Domain()).model_dump(exclude_defaults=True)
    learnt = {"field_words": asdict(words), "phrasing": phrasing}
    return card | {"topics": corpus.topic_order, "domain": domain} | learnt


def load(folder: Path, card: dict[str, Any]) -> Sentences:
    """Return the system in a model folder."""
    settings = GroundedTraining(**card["settings"])
    backbone = Backbone(folder, settings).to(pick_device()).eval()
    words, domain = FieldWords(**card["field_words"]), Domain(**card["domain"])
    phrasing, topics = card.get("phrasing"), card["topics"]
    planner = Planner.load(folder, with_opening=phrasing is not None)  # an older folder has neither
    return Sentences(
        backbone, planner, words, settings, domain, topics, card["trained_on"], phrasing
    )
