"""HIBERT as a system: pre-training, fine-tuning on the oracle's sentences, and the top K."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

from ledesmith.errors import UserError
from ledesmith.metrics.rouge import tokenizer_for
from ledesmith.metrics.salience import saliences
from ledesmith.nn.batches import Arrays, collate, in_batches, stack, to_device
from ledesmith.nn.device import autocast, pick_device
from ledesmith.nn.folder import WEIGHTS
from ledesmith.nn.pretrained import load_pretrained, untrained
from ledesmith.nn.store import Stored
from ledesmith.nn.trainer import Data, Trainer
from ledesmith.nn.vocabulary import END, PAD, SPECIALS
from ledesmith.nn.weights import load_weights, save_weights
from ledesmith.systems.baselines.oracle import greedy_selection
from ledesmith.systems.extracts import cited
from ledesmith.systems.hibert import HibertDecoding, HibertPretraining, HibertShape, HibertTraining
from ledesmith.systems.hibert.network import (
    DocumentEncoder,
    MaskedSentences,
    SentenceClassifier,
    SentenceEncoder,
    WarmEncoder,
)
from ledesmith.systems.stages import Corpus
from ledesmith.tables import Row, chunks
from ledesmith.text.paragraphs import Sentence, prose_sentences

_TOKENIZER = "tokenizer.json"
_HEAD = "head.safetensors"  # the decoder, or the classifier
_WITHOUT_VALID = 3  # sentences


def _texts(example: Row) -> list[str]:
    return [sentence.text for sentence in prose_sentences(example)]


def _learn_pieces(corpus: Corpus, size: int) -> Tokenizer:
    """Byte-level BPE, which has no unknown word whatever corpus it meets later."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=size, initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator(map(_texts, corpus.plain("train")), trainer)
    return tokenizer


@dataclass
class Reader:
    """The tokenizer and the encoder: what pre-training hands on."""

    settings: HibertShape
    tokenizer: Tokenizer
    encoder: DocumentEncoder

    @classmethod
    def build(cls, settings: HibertShape, tokenizer: Tokenizer, warm: Any = None) -> "Reader":
        """Return an untrained reader, or one around the pretrained sentence encoder `warm`."""
        tokenizer.no_padding()
        tokenizer.enable_truncation(settings.sentence_tokens)
        size = tokenizer.get_vocab_size() + len(SPECIALS)
        mask = tokenizer.token_to_id("[MASK]") or tokenizer.token_to_id("<mask>") or 0
        sentences = WarmEncoder(settings, warm, mask) if warm else SentenceEncoder(settings, size)
        return cls(settings, tokenizer, DocumentEncoder(settings, sentences))

    @classmethod
    def start(cls, corpus: Corpus, settings: HibertShape) -> "Reader":
        """Return the last pre-training's reader, or else a new one."""
        if corpus.pretrained:
            return cls.load(corpus.pretrained, settings)
        if not settings.warm_start:
            return cls.build(settings, _learn_pieces(corpus, settings.vocabulary_size))
        model, tokenizer = load_pretrained(corpus.models["warm_start"])
        if model.config.is_encoder_decoder or not hasattr(tokenizer, "backend_tokenizer"):
            raise UserError(
                f"{settings.warm_start}: is no encoder like BERT; name one in `warm_start`"
            )
        return cls.build(settings, tokenizer.backend_tokenizer, model)

    def save(self, folder: Path) -> None:
        """Write the tokenizer and the weights into a folder."""
        self.tokenizer.save(str(folder / _TOKENIZER))
        save_weights(self.encoder, folder / WEIGHTS)
        if isinstance(self.encoder.sentences, WarmEncoder):
            self.encoder.sentences.model.config.save_pretrained(folder)

    @classmethod
    def load(cls, folder: Path, settings: HibertShape) -> "Reader":
        """Return the reader in a folder."""
        warm = untrained(folder) if settings.warm_start else None
        reader = cls.build(settings, Tokenizer.from_file(str(folder / _TOKENIZER)), warm)
        load_weights(reader.encoder, folder / WEIGHTS)
        return reader

    def windows(self, texts: list[str], labels: Iterable[int] = ()) -> Iterator[Arrays]:
        """A long document is read in several, which know their place in it."""
        pieces = self.tokenizer.encode_batch_fast(texts)
        rows = [
            np.array([*(n + len(SPECIALS) for n in encoded.ids), END], np.int32)
            for encoded in pieces
        ]
        chosen = np.isin(np.arange(len(rows)), list(labels))
        for first in range(0, len(rows), self.settings.window):
            part = slice(first, first + self.settings.window)
            yield {"sentences": stack(rows[part]), "first": np.array(first), "labels": chosen[part]}


def _data(
    corpus: Corpus, windows: Callable[[Row], Iterable[Arrays]], checkpoints: Path
) -> Data[Arrays]:
    train, valid = (
        Stored(
            (window for example in corpus.plain(split) for window in windows(example)), checkpoints
        )
        for split in ("train", "valid")
    )
    if not train:
        raise UserError(f"{corpus.examples}: no training source has a sentence; check the corpus")
    return Data(train, valid, collate, lambda item: len(item["sentences"]))


def pretrain(corpus: Corpus, values: Row, checkpoints: Path, folder: Path) -> Row:
    """Run one pre-training into `folder`, and return its card."""
    settings = HibertPretraining(**values)
    torch.manual_seed(settings.seed)
    reader = Reader.start(corpus, settings)
    size = reader.tokenizer.get_vocab_size() + len(SPECIALS)
    network = MaskedSentences(settings, reader.encoder, size)
    if corpus.pretrained:
        load_weights(network.writer, corpus.pretrained / _HEAD)
    data = _data(corpus, lambda example: reader.windows(_texts(example)), checkpoints)
    trainer = Trainer(network, data, settings, checkpoints)
    _, history = trainer.fit()
    reader.save(folder)
    save_weights(network.writer, folder / _HEAD)
    network.swaps_contexts = True
    return {
        "trained_on": len(data.train),
        "history": history,
        "valid_loss_with_swapped_contexts": trainer.validate(),
    }


def _top(ranked: list[Sentence], count: int) -> list[Sentence]:
    return sorted(ranked[:count])


@dataclass
class Hibert:
    """The `hibert` system."""

    settings: HibertTraining
    reader: Reader
    network: SentenceClassifier
    sentences: int = _WITHOUT_VALID

    @torch.no_grad()
    def ranked(self, examples: Iterable[Row]) -> Iterator[tuple[Row, list[Sentence]]]:
        """Each example's sentences, likeliest first."""
        device, size = self.network.head.weight.device, self.settings.batch_size

        def score(windows: list[Arrays]) -> list[list[float]]:
            batch = collate(windows)
            with autocast(device):
                chances = self.network.logits(to_device(batch, device)).softmax(-1)[..., 1].cpu()
            is_sentence = batch["sentences"][..., 0] != PAD
            return [row[real].tolist() for row, real in zip(chances, is_sentence, strict=True)]

        for chunk in chunks(examples, size):
            windows = (w for e in chunk for w in self.reader.windows(_texts(e)))
            remaining = chain.from_iterable(in_batches(score, windows, size))
            for example in chunk:
                chance = {sentence: next(remaining) for sentence in prose_sentences(example)}
                yield example, sorted(chance, key=lambda sentence: -chance[sentence])

    def predict(
        self, examples: Iterable[Row], settings: HibertDecoding | None = None
    ) -> Iterator[Row]:
        """Yield each source's likeliest sentences, cited and in their own order."""
        count = (settings or HibertDecoding()).sentences
        for example, ranked in self.ranked(examples):
            yield cited(example, _top(ranked, self.sentences if count == "auto" else count))

    def tune(self, valid: Iterable[Row]) -> list[float]:
        """Choose K. Returns the mean of ROUGE-1 and ROUGE-2 for each that was tried."""
        counts = range(1, self.settings.max_sentences + 1)
        scores = [
            saliences(
                (" ".join(s.text for s in _top(ranked, k)) for k in counts), " ".join(e["summary"])
            )
            for e, ranked in self.ranked(valid)
        ]
        if not scores:
            return []
        means = np.mean(scores, 0)
        self.sentences = counts[means.argmax()]
        return means.tolist()


def train(corpus: Corpus, settings: HibertTraining, checkpoints: Path, folder: Path) -> Row:
    """Fine-tune on the oracle's sentences into `folder`, and return its card."""
    torch.manual_seed(settings.seed)
    reader = Reader.start(corpus, settings)

    def labelled(example: Row) -> Iterator[Arrays]:
        texts, reference = _texts(example), " ".join(example["summary"])
        tokenize = tokenizer_for(reference).tokenize
        chosen = greedy_selection(
            list(map(tokenize, texts)), tokenize(reference), settings.max_sentences
        )
        return reader.windows(texts, chosen)

    data = _data(corpus, labelled, checkpoints)
    network, history = Trainer(
        SentenceClassifier(settings, reader.encoder), data, settings, checkpoints
    ).fit()
    hibert = Hibert(settings, reader, network)
    scores = hibert.tune(corpus.plain("valid"))
    reader.save(folder)
    save_weights(network.head, folder / _HEAD)
    return {
        "trained_on": corpus.size("train"),
        "history": history,
        "sentences": hibert.sentences,
        "valid_by_sentences": scores,
    }


def load(folder: Path, card: Row) -> Hibert:
    """Return the system in a model folder."""
    settings = HibertTraining(**card["settings"])
    reader = Reader.load(folder, settings)
    network = SentenceClassifier(settings, reader.encoder)
    load_weights(network.head, folder / _HEAD)
    return Hibert(settings, reader, network.to(pick_device()).eval(), card["sentences"])
