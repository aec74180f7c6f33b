"""A word-level generator as a system: from examples to tensors, and back to sentences."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray

from ledesmith.config.settings import Tokenized
from ledesmith.io.files import read_json, write_json
from ledesmith.nn.batches import Arrays, collate, in_sorted_batches, to_device
from ledesmith.nn.device import autocast, pick_device
from ledesmith.nn.echoes import minor_words
from ledesmith.nn.folder import VOCABULARY, WEIGHTS
from ledesmith.nn.generator import Generator
from ledesmith.nn.store import Stored
from ledesmith.nn.trainer import Data, Trainer
from ledesmith.nn.vocabulary import END, SEPARATOR, SPECIALS, Vocabulary
from ledesmith.nn.weights import load_weights, save_weights
from ledesmith.systems.extracts import without_repeats
from ledesmith.systems.registry import find
from ledesmith.systems.settings import WordDecoding
from ledesmith.systems.stages import Corpus
from ledesmith.tables import Row
from ledesmith.text.casing import Spellings, recase
from ledesmith.text.ranking import by_title
from ledesmith.text.tokens import detokenize, subject_name, tokenize

T = TypeVar("T")
Extension = dict[str, int]  # ids for an example's words that the vocabulary lacks
BREAK = SPECIALS[SEPARATOR]
_SPELLINGS = "spellings.json"


def lower(tokens: Iterable[str]) -> list[str]:
    """Return the tokens in lower case."""
    return [token.lower() for token in tokens]


def title_tokens(example: Row, settings: Tokenized) -> list[str]:
    """Return the tokens of an example's title, less any qualifier in brackets."""
    return tokenize(subject_name(example.get("title") or ""), settings.tokenizer)


def _length(item: Arrays) -> int:
    return item["source"].size + 4 * len(item.get("target", ()))


class WordSystem:
    """A subclass names its network, and extends `arrays` if that reads more than the source."""

    network_class: ClassVar[Callable[..., Generator]]
    decoding: ClassVar[type[WordDecoding]] = WordDecoding
    # The settings that give stored weights their meaning, as a card that lacks them means them.
    unrecorded: ClassVar[Row] = {"tokenizer": "plain"}

    def __init__(
        self, settings: Any, vocabulary: Vocabulary, spellings: dict[str, str], learnt: Row
    ) -> None:
        self.settings, self.vocabulary, self.spellings = settings, vocabulary, spellings
        self.learnt = learnt  # what `learn` found
        self.network = self.build()
        self.network.minor_words = minor_words(vocabulary.tokens)

    def build(self) -> Generator:
        """Return a new network."""
        return type(self).network_class(self.settings, len(self.vocabulary))

    @staticmethod
    def source_order(
        example: Row, settings: Any, title: list[T], paragraph: Callable[[int], list[T]], gap: T
    ) -> list[T]:
        """A value for each source token: the title's, the infobox's, then the paragraphs'."""
        prose = len(example["paragraphs"]) - example.get("has_facts", False)
        order: Iterable[int] = range(prose)
        if settings.rank_paragraphs:
            order = by_title(example.get("title") or "", example["paragraphs"][:prose])
        values = list(title)
        for position in chain(range(prose, len(example["paragraphs"])), order):
            if len(values) >= settings.source_tokens:
                break
            values += [gap] * bool(values) + paragraph(position)
        return values[: settings.source_tokens - 1]

    @classmethod
    def source(cls, example: Row, settings: Any) -> list[str]:
        """The tokens that are read, in their own case."""
        texts, title = example["paragraphs"], title_tokens(example, settings)
        return cls.source_order(
            example, settings, title, lambda n: tokenize(texts[n], settings.tokenizer), BREAK
        )

    def tokens(self, text: str) -> list[str]:
        """Return a text's tokens, by the model's own tokenizer."""
        return tokenize(text, self.settings.tokenizer)

    def ids(self, tokens: Sequence[str], extension: Extension | None = None) -> NDArray[np.int32]:
        """With an end token, so that no text is empty."""
        return self.vocabulary.encode([*lower(tokens), SPECIALS[END]], extension or {})

    def arrays(self, example: Row, source: list[str], extension: Extension) -> Arrays:
        """Return what the network's `encode` reads of an example."""
        return {"source": self.ids(source, extension)}

    def targets(self, example: Row, extension: Extension) -> Arrays:
        """Whole sentences. One that is cut has no end token, lest the model learn to break off."""
        tokens: list[str] = []
        limit = self.settings.target_tokens
        for sentence in map(self.tokens, example["summary"]):
            if tokens and len(tokens) + 1 + len(sentence) > limit:
                break
            tokens += [BREAK] * bool(tokens) + sentence
        return {"target": self.ids(tokens, extension)[: limit + 1]}

    def item(self, example: Row) -> Arrays:
        """Return a training example's arrays."""
        source = self.source(example, self.settings)
        extension = self.vocabulary.unknown_words(lower(source))
        return self.arrays(example, source, extension) | self.targets(example, extension)

    def sentences(self, ids: list[int], source: list[str], max_overlap: float) -> list[str]:
        """Return written token ids as sentences, with their capitals and without repeats."""
        words = self.vocabulary.decode(ids, list(self.vocabulary.unknown_words(lower(source))))
        texts = [
            detokenize(recase(sentence, source, self.spellings), self.settings.tokenizer)
            for is_break, sentence in groupby(words, BREAK.__eq__)
            if not is_break
        ]
        return [texts[position] for position in without_repeats(texts, max_overlap)]

    def predict(self, examples: Iterable[Row], settings: Any = None) -> Iterator[Row]:
        """An example needs `id` and `paragraphs`, and may have a `title`."""
        settings, device = settings or self.decoding(), self.network.embedding.weight.device

        def prepare(example: Row) -> tuple[str, list[str], Arrays]:
            source = self.source(example, self.settings)
            extension = self.vocabulary.unknown_words(lower(source))
            return example["id"], source, self.arrays(example, source, extension)

        @torch.no_grad()
        def write(prepared: list[tuple[str, list[str], Arrays]]) -> list[Row]:
            batch = to_device(collate([arrays for *_, arrays in prepared]), device)
            with autocast(device):
                written = self.network.write(batch, settings)
            return [
                {"id": name, "summary": self.sentences(ids, source, settings.max_overlap)}
                for (name, source, _), ids in zip(prepared, written, strict=True)
            ]

        size = self.settings.batch_size
        return in_sorted_batches(write, map(prepare, examples), size, lambda item: len(item[1]))

    @classmethod
    def learn(cls, corpus: Corpus) -> Row:
        """What must be known of the corpus to build the network. It is kept in the model's card."""
        return {}

    def examples(self, corpus: Corpus, split: str) -> Iterable[Row]:
        """Return the examples of a split to train or validate on."""
        return corpus.read(split)

    def fit(self, corpus: Corpus, checkpoints: Path) -> Row:
        """Train the network, and return what the card should say of that."""
        train, valid = (
            Stored(map(self.item, self.examples(corpus, split)), checkpoints)
            for split in ("train", "valid")
        )
        data = Data(train, valid, collate, _length)
        self.network, history = Trainer(self.network, data, self.settings, checkpoints).fit()
        return {"trained_on": len(train), "history": history}

    @classmethod
    def train(cls, corpus: Corpus, settings: Any, checkpoints: Path, folder: Path) -> Row:
        """Build the vocabulary, train the system into `folder`, and return its card."""
        seen = Spellings()

        def texts() -> Iterator[list[str]]:
            for example in corpus.plain("train"):
                summary = (tokenize(text, settings.tokenizer) for text in example["summary"])
                parts = [cls.source(example, settings), *summary]
                for tokens in parts:
                    seen.add(tokens)
                yield lower(chain(*parts))

        vocabulary = Vocabulary.build(texts(), settings.vocabulary_size, settings.min_documents)
        usual = seen.usual()
        spellings = {word: usual[word] for word in vocabulary.tokens if word in usual}
        torch.manual_seed(settings.seed)
        system = cls(settings, vocabulary, spellings, cls.learn(corpus))
        if corpus.vectors:
            system.network.embedding.start_from(corpus.vectors, vocabulary, texts())
        card = system.fit(corpus, checkpoints)
        save_weights(system.network, folder / WEIGHTS)
        write_json(folder / VOCABULARY, vocabulary.tokens)
        write_json(folder / _SPELLINGS, spellings)
        recorded = {key: getattr(settings, key) for key in cls.unrecorded}
        return card | {"learnt": system.learnt, **recorded}

    @classmethod
    def load(cls, folder: Path, card: Row) -> Self:
        """Return the system in a model folder."""
        training = find(card["system"]).training
        assert training is not None
        vocabulary = Vocabulary(read_json(folder / VOCABULARY))
        spellings = read_json(folder / _SPELLINGS)
        recorded = {key: card.get(key, meant) for key, meant in cls.unrecorded.items()}
        settings = training(**card["settings"] | recorded)
        system = cls(settings, vocabulary, spellings, card["learnt"])
        load_weights(system.network, folder / WEIGHTS)
        system.network.to(pick_device()).eval()
        return system
