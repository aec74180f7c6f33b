"""Training and decoding for `ledesmith` under `design: whole`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from ledesmith.backends.seq2seq import Backbone, Pair
from ledesmith.config.domain import Domain
from ledesmith.documents.passage import from_example
from ledesmith.errors import UserError, suggest
from ledesmith.grounding.check import Checker, load_checker
from ledesmith.grounding.draft.guided import Guidance, Guided, Prompt
from ledesmith.grounding.repair import Draft, verified
from ledesmith.grounding.sources import prediction
from ledesmith.grounding.write import Request
from ledesmith.io.progress import progress
from ledesmith.nn.batches import in_sorted_batches
from ledesmith.nn.device import pick_device
from ledesmith.nn.store import Stored
from ledesmith.systems.grounded import GroundedDecoding, GroundedTraining
from ledesmith.systems.stages import Corpus
from ledesmith.tables import Row


@dataclass
class Grounded:
    """Drafts with a fine-tuned generator, then checks and cites each sentence."""

    backbone: Backbone
    settings: GroundedTraining
    domain: Domain
    topics: list[str]

    @cached_property
    def drafter(self) -> Guided:
        """What writes the drafts, here and for `summarize --model`."""
        guidance = Guidance(*(getattr(self.settings, field.name) for field in fields(Guidance)))
        return Guided(self.backbone, guidance, self.domain, self.topics, GroundedDecoding())

    def prompt(self, example: Row, decoding: GroundedDecoding | None = None) -> Prompt:
        """Return the generator's input for an example."""
        request = Request(
            example["title"],
            from_example(example),
            self.topics,
            self.domain,
            topics=decoding.topics if decoding else (),
            without_topics=decoding.without_topics if decoding else (),
        )
        hits = example.get("templates")
        return self.drafter.prompt(request, hits[0]["text"] if hits else "")

    def pairs(self, examples: Iterable[Row]) -> Iterator[Pair]:
        """Yield a training pair for each example whose input supports some of its summary."""
        for example in examples:
            prompt = self.prompt(example)
            if target := self.drafter.target(prompt, example["summary"]):
                yield Pair(prompt.source, self.backbone.target(target))

    def _write(
        self, batch: list[tuple[str, Prompt]], settings: GroundedDecoding, checker: Checker | None
    ) -> list[Row]:
        ids, prompts = map(list, zip(*batch, strict=True))
        beams = self.drafter.beams(prompts, settings, settings.constrain)
        drafts = [Draft(p.extractor, p.title, beam) for p, beam in zip(prompts, beams, strict=True)]
        least = settings.min_words if self.settings.grounding else 0
        abstracts = verified(drafts, checker, settings.topics, settings.without_topics, least)
        return list(map(prediction, ids, abstracts))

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
        prompts = ((example["id"], self.prompt(example, decoding)) for example in examples)
        return in_sorted_batches(
            lambda batch: self._write(batch, decoding, checker),
            prompts,
            self.settings.batch_size,
            lambda pair: len(pair[1].source),
        )


def train(
    corpus: Corpus, settings: GroundedTraining, checkpoints: Path, folder: Path
) -> dict[str, Any]:
    """Fine-tune the generator into `folder`, and return its card."""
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
    """Return the system in a model folder."""
    settings = GroundedTraining(**card["settings"])
    backbone = Backbone(folder, settings).to(pick_device()).eval()
    return Grounded(backbone, settings, Domain(**card["domain"]), card["topics"])
