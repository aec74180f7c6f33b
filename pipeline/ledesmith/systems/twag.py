"""TWAG as a system: from examples to tensors, and from the network back to sentences."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ledesmith.errors import UserError
from ledesmith.files import read_json, write_json
from ledesmith.nn.batches import Batch, Ids, in_sorted_batches, pad
from ledesmith.nn.device import autocast, pick_device
from ledesmith.nn.echoes import minor_words, no_echoes
from ledesmith.nn.folder import VOCABULARY, WEIGHTS
from ledesmith.nn.search import beam_search, by_owner, sentence_counts
from ledesmith.nn.store import Stored
from ledesmith.nn.trainer import Data, Trainer
from ledesmith.nn.vocabulary import END, PAD, SEPARATOR, SPECIALS, START, UNKNOWN, Vocabulary
from ledesmith.nn.weights import load_weights, save_weights
from ledesmith.systems.extracts import without_repeats
from ledesmith.systems.grounded_targets import without_absent
from ledesmith.systems.settings import TwagDecoding, TwagModel
from ledesmith.systems.stages import Corpus
from ledesmith.systems.twag_network import DECODER_LAYERS, TwagNetwork
from ledesmith.tables import FACTS, Row
from ledesmith.text.names import Known
from ledesmith.text.tokens import detokenize, subject_name, tokenize

# Decoding keeps no gradients, so it can take more examples at once than training does.
_STATES_AT_ONCE = 1 << 24  # numbers in the encoder states of one batch


class Item(NamedTuple):
    source: list[Ids]  # a topic each
    target: list[Ids]  # a sentence each
    unknown_words: list[str]

    def length(self) -> int:
        return sum(map(len, self.source))


def source_tokens(example: Row, topics: Sequence[str], limit: int) -> list[list[str]]:
    """Each topic's text. NOISE is not a topic here; the title opens the facts."""
    groups: dict[str, list[str]] = {topic: [] for topic in topics}
    groups[FACTS] = [*tokenize(subject_name(example["title"])), SPECIALS[SEPARATOR]]
    for text, detected in zip(example["paragraphs"], example["topics"], strict=True):
        group = groups.get(detected["topic"])
        if group is not None and len(group) < limit:
            group += tokenize(text)
    return [groups[topic][:limit] for topic in topics]


def collate(items: list[Item]) -> Batch:
    def stack(texts: list[list[Ids]]) -> Tensor:
        most = max(map(len, texts))
        rows = [row for text in texts for row in [*text, *[[]] * (most - len(text))]]
        return pad(rows).unflatten(0, (len(texts), most))

    batch = {"source": stack([item.source for item in items])}
    return batch | ({"target": stack([item.target for item in items])} if items[0].target else {})


@dataclass
class Twag:
    settings: TwagModel
    vocabulary: Vocabulary
    topics: list[str]
    network: TwagNetwork

    @cached_property
    def _minor_words(self) -> Tensor:
        return minor_words(self.vocabulary.tokens)

    def item(self, example: Row) -> Item:
        groups = source_tokens(example, self.topics, self.settings.topic_tokens)
        extension = self.vocabulary.unknown_words(chain.from_iterable(groups))
        limit, summary = self.settings.sentence_tokens, example.get("summary", [])
        if self.settings.grounding and summary:
            summary = without_absent(summary, Known(detokenize(chain.from_iterable(groups))))
        target: list[Ids] = [
            # A sentence that is cut short has no end token, or the model would learn to break off.
            np.append(self.vocabulary.encode(tokenize(sentence), extension), END)[: limit + 1]
            for sentence in summary[: self.settings.max_sentences]
        ]
        source: list[Ids] = [self.vocabulary.encode(group, extension) for group in groups]
        return Item(source, target, list(extension))

    @torch.no_grad()
    def _write(self, items: list[Item], settings: TwagDecoding) -> list[Row]:
        network, device = self.network, self.network.embedding.weight.device
        with autocast(device):
            memory = network.encode(collate(items)["source"].to(device))
            plan = network.plan(memory, self.settings.max_sentences)
            counts = sentence_counts(plan.stop_logits, settings.stop_rule)
            wanted = torch.arange(plan.starts.shape[1], device=device) < counts[:, None]
            owners = wanted.nonzero()[:, 0]  # the example of each sentence
            ban = no_echoes(memory.words[owners], self._minor_words, settings.echo_window)
            best = beam_search(
                by_owner(network.step, memory.select, owners),
                {"hidden": plan.starts[wanted][:, None, None].expand(-1, 1, DECODER_LAYERS, -1)},
                START,
                END,
                settings,
                banned=(PAD, UNKNOWN, START, SEPARATOR),
                ban=ban,
            )
        drafts: list[list[tuple[str, str]]] = [[] for _ in items]
        topics = plan.topics[wanted].argmax(-1).tolist()
        for owner, hypothesis, topic in zip(owners.tolist(), best, topics, strict=True):
            text = detokenize(self.vocabulary.decode(hypothesis.tokens, items[owner].unknown_words))
            drafts[owner].append((text, self.topics[topic]))
        return [_prediction(draft, settings.max_overlap) for draft in drafts]

    def predict(
        self, examples: Iterable[Row], settings: TwagDecoding | None = None
    ) -> Iterator[Row]:
        """An example needs `id`, `title`, `paragraphs` and `topics`, a {"topic": …} for each."""

        def write(batch: list[tuple[str, Item]]) -> list[Row]:
            rows = self._write([item for _, item in batch], settings or TwagDecoding())
            return [{"id": name, **row} for (name, _), row in zip(batch, rows, strict=True)]

        items = ((example["id"], self.item(example | {"summary": []})) for example in examples)
        states = len(self.topics) * self.settings.topic_tokens * self.settings.width
        size = self.settings.batch_size
        size = min(max(_STATES_AT_ONCE // states, size), 8 * size)
        return in_sorted_batches(write, items, size, lambda item: item[1].length())


def _prediction(draft: list[tuple[str, str]], max_overlap: float) -> Row:
    kept = [draft[i] for i in without_repeats([text for text, _ in draft], max_overlap)]
    return {"summary": [text for text, _ in kept], "topics": [topic for _, topic in kept]}


def _build(settings: TwagModel, vocabulary: Vocabulary, topics: list[str]) -> Twag:
    return Twag(settings, vocabulary, topics, TwagNetwork(settings, len(vocabulary), len(topics)))


def train(corpus: Corpus, settings: TwagModel, checkpoints: Path, folder: Path) -> dict[str, Any]:
    topics = corpus.topic_order

    def texts() -> Iterator[list[str]]:
        for row in corpus.read("train"):
            source = source_tokens(row, topics, settings.topic_tokens)
            yield list(chain(*source, *map(tokenize, row["summary"])))

    vocabulary = Vocabulary.build(texts(), settings.vocabulary_size, settings.min_documents)
    torch.manual_seed(settings.seed)
    twag = _build(settings, vocabulary, topics)
    if corpus.vectors:
        twag.network.embedding.start_from(corpus.vectors, vocabulary, texts())
    train_items, valid_items = (
        Stored((item for item in map(twag.item, corpus.read(split)) if item.target), checkpoints)
        for split in ("train", "valid")
    )
    if not train_items:
        raise UserError(
            f"{corpus.examples}: every training sentence has a name or number that its source "
            "lacks; check the columns, or set `grounding: false`"
        )
    data = Data(train_items, valid_items, collate, Item.length)
    network, history = Trainer(twag.network, data, settings, checkpoints).fit()
    save_weights(network, folder / WEIGHTS)
    write_json(folder / VOCABULARY, vocabulary.tokens)
    return {"topics": topics, "trained_on": len(train_items), "history": history}


def load(folder: Path, card: dict[str, Any]) -> Twag:
    vocabulary = Vocabulary(read_json(folder / VOCABULARY))
    twag = _build(TwagModel(**card["settings"]), vocabulary, card["topics"])
    load_weights(twag.network, folder / WEIGHTS)
    twag.network.to(pick_device()).eval()
    return twag
