"""The `ledesmith` system: a pretrained generator, guided by topics and held to its sources.

input   title | template with its facts blanked | definition | [topic] best sentences …
target  [topic] sentence [topic] sentence …, cut to what the input supports
output  only names and numbers that the sources hold; each sentence checked, cited or replaced
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ledesmith.config.domain import Domain
from ledesmith.errors import UserError, suggest
from ledesmith.extract.abstract import Extractor, topic_filter
from ledesmith.extract.sources import Source, Statement, prediction, sources_of
from ledesmith.extract.subject import Subject
from ledesmith.metrics.support import Checker, load_checker
from ledesmith.nn.backbone import Backbone, Pair
from ledesmith.nn.batches import Ids, in_sorted_batches
from ledesmith.nn.constraints import known_names_only
from ledesmith.nn.device import pick_device
from ledesmith.nn.store import Stored
from ledesmith.progress import progress
from ledesmith.systems import grounded_input as inputs
from ledesmith.systems.grounded_targets import Reviser
from ledesmith.systems.settings import GroundedDecoding, GroundedModel
from ledesmith.systems.stages import Corpus
from ledesmith.systems.verify import Draft, verified
from ledesmith.tables import FACTS, NOISE, Row
from ledesmith.text.names import Known
from ledesmith.text.sentences import is_finished, whole_sentences
from ledesmith.text.tokens import words

_OTHER = "other"  # the topic of NOISE when it is not dropped


@dataclass
class Item:
    example: Row
    extractor: Extractor
    read: list[Source]
    hint: str
    source: Ids


@dataclass
class Grounded:
    backbone: Backbone
    settings: GroundedModel
    domain: Domain
    topics: list[str]

    def _template(self, example: Row) -> str:
        hits = example.get("templates") if self.settings.template else None
        text = " ".join(hits[0]["text"].split("\n")[:3]) if hits else ""
        text = inputs.blanked(text) if self.settings.grounding else text
        return self.backbone.cut(text, self.settings.template_tokens)

    def item(self, example: Row, decoding: GroundedDecoding | None = None) -> Item:
        settings, count = self.settings, self.backbone.count
        if not settings.drop_noise:
            relabelled = [
                _OTHER if row["topic"] == NOISE else row["topic"] for row in example["topics"]
            ]
            example = example | {"topics": [{"topic": topic} for topic in relabelled]}
        sources = sources_of(example)
        extractor = Extractor(
            sources, Subject(example["title"], self.domain.abstract), example.get("focus")
        )
        hint = inputs.opening_hint(extractor) if settings.definition else ""
        head = settings.prefix + " | ".join([example["title"], self._template(example), hint, ""])
        budget = settings.source_tokens - len(self.backbone.source(head))
        wanted = topic_filter(
            *((decoding.topics, decoding.without_topics) if decoding else ((), ()))
        )
        pool = extractor.ranked if settings.select else sources
        pool = [source for source in pool if source.topic == FACTS or wanted(source.topic)]
        choose = inputs.share_budget if settings.select else inputs.first_that_fit
        read = choose(pool, budget, count) or pool[:1]
        text = head + inputs.by_topic(read, self.topics, settings.topic_tags)
        return Item(example, extractor, read, hint, self.backbone.source(text))

    def target(self, item: Item) -> list[str]:
        reviser, summary = Reviser(item.extractor, item.read, item.hint), item.example["summary"]
        if self.settings.grounding:
            statements = reviser.revise(summary, self.topics)
        else:
            topics = [FACTS, *map(reviser.topic_of, summary[1:])]
            statements = [Statement(*pair, ()) for pair in zip(summary, topics, strict=False)]
        if not self.settings.topic_tags:
            return [statement.text for statement in statements]
        return [inputs.tagged(statement.topic, statement.text) for statement in statements]

    def pairs(self, examples: Iterable[Row]) -> Iterator[Pair]:
        targets = ((item, self.target(item)) for item in map(self.item, examples))
        return (Pair(item.source, self.backbone.target(t)) for item, t in targets if t)

    def statements(self, written: str) -> list[Statement]:
        """A beam's text as sentences. Brackets that name no topic are the source's own."""
        found, topic, start = [], "", 0
        tags = (tag for tag in inputs.TAG.finditer(written) if tag[1] in (*self.topics, _OTHER))
        for tag in (*tags, None):
            texts = whole_sentences(written[start : tag.start() if tag else None].strip())
            found += [Statement(text, topic, ()) for text in texts if words(text)]
            topic, start = (tag[1], tag.end()) if tag else ("", 0)
        return [s for s in found if is_finished(s.text)] or found[:1]

    def _restored(self, item: Item, beam: list[str]) -> list[list[Statement]]:
        """A copied sentence gets back the letters that the tokenizer has no token for."""
        texts = [item.hint, *(source.text for source in item.read)]
        kind = (definition := item.extractor.definition(40)) and definition.kind
        texts += [q.text for source in item.read if (q := item.extractor.quote(source, kind or ""))]
        lossy = self.backbone.decode([list(map(int, self.backbone.source(text))) for text in texts])
        original = {tuple(words(written)): text for written, text in zip(lossy, texts, strict=True)}
        return [
            [replace(s, text=original.get(tuple(words(s.text))) or s.text) for s in statements]
            for statements in map(self.statements, beam)
        ]

    def beams(self, items: list[Item], settings: GroundedDecoding) -> list[list[list[Statement]]]:
        constraint = None
        if self.settings.grounding and settings.constrain:
            known = [
                Known(" ".join([i.example["title"], *(s.text for s in i.extractor.ranked)]))
                for i in items
            ]
            constraint = known_names_only(known, self.backbone.decode, settings.beam_size)
        beams = self.backbone.write([item.source for item in items], settings, constraint)
        return [self._restored(item, beam) for item, beam in zip(items, beams, strict=True)]

    def _write(
        self, items: list[Item], settings: GroundedDecoding, checker: Checker | None
    ) -> list[Row]:
        drafts = [
            Draft(item.extractor, item.example["title"], beams)
            for item, beams in zip(items, self.beams(items, settings), strict=True)
        ]
        least = settings.min_words if self.settings.grounding else 0
        abstracts = verified(drafts, checker, settings.topics, settings.without_topics, least)
        return [
            prediction(i.example, abstract) for i, abstract in zip(items, abstracts, strict=True)
        ]

    def predict(
        self, examples: Iterable[Row], settings: GroundedDecoding | None = None
    ) -> Iterator[Row]:
        """An example needs `id`, `title`, `paragraphs` and `topics`, a {"topic": …} for each."""
        decoding = settings or GroundedDecoding()
        for topic in (*decoding.topics, *decoding.without_topics):
            if topic not in self.topics:
                raise UserError(f"the model has no topic '{topic}'; {suggest(topic, self.topics)}")
        checker = None
        if self.settings.grounding and decoding.checker:
            checker = load_checker(decoding.checker, decoding.min_support)
        items = (self.item(example, decoding) for example in examples)
        return in_sorted_batches(
            lambda batch: self._write(batch, decoding, checker),
            items,
            self.settings.batch_size,
            lambda item: len(item.source),
        )


def train(
    corpus: Corpus, settings: GroundedModel, checkpoints: Path, folder: Path
) -> dict[str, Any]:
    backbone, domain = Backbone(corpus.models["model"], settings), corpus.domain or Domain()
    system = Grounded(backbone, settings, domain, corpus.topic_order)
    card: dict[str, Any] = {"trained_on": 0, "history": []}
    if settings.fine_tune:

        def prepared(split: str) -> Stored[Pair]:
            examples = progress(corpus.read(split), f"prepare {split}", corpus.size(split))
            return Stored(system.pairs(examples), checkpoints)

        pairs, valid = prepared("train"), prepared("valid")
        if not pairs:
            raise UserError(
                f"{corpus.examples}: the sources support no part of any training summary; "
                "check the columns, or set `grounding: false`"
            )
        card = {"trained_on": len(pairs), "history": backbone.fit(pairs, valid, checkpoints)}
    backbone.save(folder)
    return card | {"topics": system.topics, "domain": domain.model_dump(exclude_defaults=True)}


def load(folder: Path, card: dict[str, Any]) -> Grounded:
    settings = GroundedModel(**card["settings"])
    backbone = Backbone(folder, settings).to(pick_device()).eval()
    return Grounded(backbone, settings, Domain(**card["domain"]), card["topics"])
