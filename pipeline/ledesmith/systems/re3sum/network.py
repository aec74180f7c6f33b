"""Re3Sum (ACL 2018): one encoder reads the source x and a template r, to rerank and to rewrite.

s(r, x) = σ(h_r W_s h_x + b_s)                       saliency, trained towards s* by J_R
H_c = [h^x_1 … h^x_n; h^r_1 … h^r_m]                 what the decoder attends to
J = J_G + J_R

With `search_score`, a linear function of the template's BM25 score is added inside the σ.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import torch
from torch import Tensor, nn

from ledesmith.metrics.salience import saliences
from ledesmith.nn.batches import Arrays, Batch, collate, in_batches, to_device
from ledesmith.nn.blocks import Bilinear
from ledesmith.nn.generator import Decoded, Memory
from ledesmith.nn.ranking import candidate_arrays, salience_loss, sample, with_saliences
from ledesmith.nn.search import State
from ledesmith.nn.vocabulary import PAD
from ledesmith.systems.re3sum import Re3SumTraining
from ledesmith.systems.rewriter import Rewriter
from ledesmith.systems.seq2seq.network import Seq2SeqNetwork
from ledesmith.systems.settings import TemplateDecoding
from ledesmith.tables import Row


class Re3SumNetwork(Seq2SeqNetwork):
    """`seq2seq` over the source and a template, with a head that scores templates."""

    def __init__(self, settings: Re3SumTraining, size: int) -> None:
        super().__init__(settings, size)
        self.sampled, self.copies_template = settings.sampled, settings.copy_template
        self.saliency = Bilinear(settings.width, settings.scale_bilinear)
        self.search_weights = nn.Linear(2, 1) if settings.search_score else None

    def encode(self, batch: Batch) -> Memory:
        """Return H_c, the states of each source and its template together."""
        source, final = self.read_text(batch["source"])
        template, _ = self.read_text(batch["template"])
        words = torch.cat([batch["source"], batch["template"]], 1)
        memory = self.build_memory(words, torch.cat([source, template], 1), final)
        own = nn.functional.pad(batch["source"], (0, template.shape[1]), value=PAD)
        return memory if self.copies_template else memory | {"words": own}

    def decode(self, previous: Tensor, inputs: Tensor, state: State, memory: Memory) -> Decoded:
        """The decoder attends to both texts, and the pointer has that attention on the source."""
        decoded = super().decode(previous, inputs, state, memory)
        if self.copies_template or decoded.attention is None:
            return decoded
        words, attention = memory["words"], decoded.attention
        own = attention.reshape(len(words), -1, words.shape[1]) * (words != PAD)[:, None]
        return decoded._replace(attention=nn.functional.normalize(own, 1, -1).view_as(attention))

    def saliency_logits(self, candidates: Tensor, search: Tensor, source: Tensor) -> Tensor:
        """For candidates [rows, candidates, tokens], and h_x [rows, width]."""
        real = candidates[..., 0] != PAD
        vectors = source.new_zeros(*real.shape, source.shape[-1])
        if real.any():
            vectors = vectors.index_put((real,), self.read_text(candidates[real])[1])
        logits = self.saliency(vectors, source[:, None])
        return logits + self.search_weights(search)[..., 0] if self.search_weights else logits

    def forward(self, batch: Batch) -> Tensor:
        """Return each example's loss J, for rewriting and reranking together."""
        memory = self.encode(batch)
        candidates, targets, search = sample(
            batch["candidates"], self.sampled, self.training, batch["saliences"], batch["search"]
        )
        logits = self.saliency_logits(candidates, search, memory["final"])
        rerank = salience_loss(logits, targets, candidates[..., 0] != PAD)
        return rerank - self.word_log_probs(batch["target"], memory).sum(1)


class Re3Sum(Rewriter):
    """The `re3sum` system."""

    network_class = Re3SumNetwork
    network: Re3SumNetwork
    unrecorded = Rewriter.unrecorded | {"copy_template": True}

    def _candidates(self, hits: list[Row]) -> Arrays:
        return candidate_arrays([self.template_ids(hit["text"], {}) for hit in hits], hits)

    def item(self, example: Row) -> Arrays:
        """Return a training example's arrays, with every candidate and its s*."""
        hits = example["templates"]
        targets = saliences((hit["text"] for hit in hits), "\n".join(example["summary"]))
        return (
            super().item(example)
            | self._candidates(hits)
            | {"saliences": np.array(targets, np.float32)}
        )

    def scored(self, examples: Iterable[Row], settings: TemplateDecoding) -> Iterator[Row]:
        """Yield the examples, with the network's own `salience` for each template."""

        @torch.no_grad()
        def score(chunk: list[Row]) -> list[Row]:
            hits = [example.get("templates", [])[: settings.candidates] for example in chunk]
            items = [
                {"source": self.ids(self.source(example, self.settings))}
                | self._candidates(candidates)
                for example, candidates in zip(chunk, hits, strict=True)
            ]
            batch = to_device(collate(items), self.network.embedding.weight.device)
            _, source = self.network.read_text(batch["source"])
            logits = self.network.saliency_logits(batch["candidates"], batch["search"], source)
            return [
                example | {"templates": templates}
                for example, templates in zip(chunk, with_saliences(hits, logits), strict=True)
            ]

        return in_batches(score, examples, self.settings.batch_size)
