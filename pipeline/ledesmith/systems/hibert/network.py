"""HIBERT (ACL 2019): a Transformer reads each sentence, and another reads the sentences.

ĥ_i = (the sentence encoder's state at sentence i's end token) + P_i
d_1 … d_n = document encoder(ĥ_1 … ĥ_n)
pre-training    a decoder writes each masked sentence k, with d_k added in every layer
fine-tuning     P(sentence i is in the summary) = softmax(W d_i)
"""

from typing import Any

import torch
from torch import Tensor, nn

from ledesmith.nn.batches import Batch, pad_ragged
from ledesmith.nn.embedding import WordEmbedding
from ledesmith.nn.transformer import Encoder, Layer, sinusoids, with_positions
from ledesmith.nn.vocabulary import END, PAD, SEPARATOR, SPECIALS, START
from ledesmith.systems.hibert import HibertPretraining, HibertShape

MASK = SEPARATOR
_TOGETHER = 128  # sentences of like length that are encoded at once


class SentenceEncoder(nn.Module):
    """A Transformer over one sentence's tokens."""

    def __init__(self, settings: HibertShape, size: int) -> None:
        super().__init__()
        self.embedding = WordEmbedding(size, settings.width)
        self.layers = Encoder(settings.sentence_layers, *settings.layer)

    def forward(self, words: Tensor) -> Tensor:
        """Return each sentence's vector, which is the state of its end token."""
        return self.layers(with_positions(self.embedding(words)), words != PAD)[words == END]


class WarmEncoder(nn.Module):
    """A hub model's mean state. Its token ids are ours less our special tokens."""

    def __init__(self, settings: HibertShape, model: Any, mask_id: int) -> None:
        super().__init__()
        self.model, self.mask_id = model.requires_grad_(settings.tune_warm_start), mask_id
        self.narrow = nn.Sequential(
            nn.Linear(model.config.hidden_size, settings.width), nn.LayerNorm(settings.width)
        )

    def forward(self, words: Tensor) -> Tensor:
        """Return each sentence's vector."""
        ids = (words - len(SPECIALS)).clamp(min=0).masked_fill(words == MASK, self.mask_id)
        real = (words != PAD) & (words != END)
        real[:, 0] = True  # even of an empty sentence
        states = self.model(input_ids=ids, attention_mask=real.long()).last_hidden_state
        return self.narrow((states * real[..., None]).sum(1) / real.sum(1, keepdim=True))


class DocumentEncoder(nn.Module):
    """A Transformer over a document's sentence vectors."""

    def __init__(self, settings: HibertShape, sentences: nn.Module) -> None:
        super().__init__()
        self.sentences = sentences
        self.layers = Encoder(settings.document_layers, *settings.layer)

    def forward(self, words: Tensor, first: Tensor) -> Tensor:
        """d for words [rows, sentences, tokens]. `first` is where each window starts."""
        is_sentence = words[..., 0] != PAD
        rows = words[is_sentence]
        lengths = (rows != PAD).sum(1)
        order = lengths.argsort()
        parts = [
            self.sentences(rows[group, : lengths[group[-1]]]) for group in order.split(_TOGETHER)
        ]
        vectors = pad_ragged(torch.cat(parts)[order.argsort()], is_sentence.sum(1))
        places = first[:, None] + torch.arange(words.shape[1], device=words.device)
        return self.layers(vectors + sinusoids(places, vectors.shape[-1]), is_sentence)


class SentenceClassifier(nn.Module):
    """Tells, for each sentence, whether it belongs in the summary."""

    def __init__(self, settings: HibertShape, encoder: DocumentEncoder) -> None:
        super().__init__()
        self.encoder, self.head = encoder, nn.Linear(settings.width, 2)

    def logits(self, batch: Batch) -> Tensor:
        """Return [rows, sentences, 2], of which the second is for keeping the sentence."""
        return self.head(self.encoder(batch["sentences"], batch["first"])).float()

    def forward(self, batch: Batch) -> Tensor:
        """Return each example's loss."""
        losses = nn.functional.cross_entropy(
            self.logits(batch).mT, batch["labels"], reduction="none"
        )
        return (losses * (batch["sentences"][..., 0] != PAD)).sum(1)


def mask_sentences(
    words: Tensor, share: float, generator: torch.Generator | None
) -> tuple[Tensor, Tensor]:
    """The changed documents, and which sentences to predict: at least one in each.

    Of those, 80% become a mask for each token, 10% another sentence of the batch, and 10% stay.
    """
    is_sentence = words[..., 0] != PAD
    picks, fates, others = torch.rand(3, *is_sentence.shape, generator=generator).to(words.device)
    picks = picks.masked_fill(~is_sentence, 2)
    chosen = (picks < share) | (picks == picks.min(1, keepdim=True).values)
    masked = words.masked_fill((words != PAD) & (words != END), MASK)
    pool = words[is_sentence]
    swapped = pool[(others * len(pool)).long().clamp(max=len(pool) - 1)]
    changed = masked.where((fates < 0.8)[..., None], swapped.where((fates < 0.9)[..., None], words))
    return changed.where(chosen[..., None], words), chosen


class SentenceWriter(nn.Module):
    """The decoder that predicts a masked sentence in pre-training."""

    def __init__(self, settings: HibertPretraining, embedding: WordEmbedding) -> None:
        super().__init__()
        self.embedding = embedding
        self.layers = nn.ModuleList(Layer(*settings.layer) for _ in range(settings.decoder_layers))
        self.norm = nn.LayerNorm(settings.width)
        self.bias = nn.Parameter(torch.zeros(embedding.num_embeddings))

    def forward(self, target: Tensor, context: Tensor) -> Tensor:
        """The logits for each real word of target [sentences, tokens], given its sentence's d_k."""
        previous = nn.functional.pad(target[:, :-1], (1, 0), value=START)
        states = with_positions(self.embedding(previous))
        for layer in self.layers:
            assert isinstance(layer, Layer)
            states = layer.feed_forward(layer.causal_self_attention(states)[0] + context[:, None])
        states = self.norm(states[target != PAD])
        return nn.functional.linear(states, self.embedding.weight, self.bias).float()


class MaskedSentences(nn.Module):
    """The pre-training task: mask some sentences, and predict them from the rest."""

    def __init__(self, settings: HibertPretraining, encoder: DocumentEncoder, size: int) -> None:
        super().__init__()
        self.encoder, self.share = encoder, settings.mask_share
        shared = getattr(encoder.sentences, "embedding", None)
        self.writer = SentenceWriter(settings, shared or WordEmbedding(size, settings.width))
        self.swaps_contexts = False  # a decoder that ignores d_k loses nothing by the swap

    def forward(self, batch: Batch) -> Tensor:
        """Each document's mean loss for a word. Validation masks the same sentences every time."""
        words = batch["sentences"]
        generator = None if self.training else torch.Generator().manual_seed(0)
        changed, chosen = mask_sentences(words, self.share, generator)
        target = words[chosen]
        contexts = self.encoder(changed, batch["first"])[chosen]
        if self.swaps_contexts:  # for those of half a batch away, in another document
            contexts = contexts.roll(len(contexts) // 2, 0)
        logits = self.writer(target, contexts)
        losses = nn.functional.cross_entropy(logits, target[target != PAD], reduction="none")
        owners = chosen.nonzero()[:, :1].expand_as(target)[target != PAD]
        return losses.new_zeros(len(words)).index_add(0, owners, losses) / owners.bincount()
