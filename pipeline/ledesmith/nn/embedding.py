"""Word vectors: learnt from scratch, or started from pretrained ones."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from ledesmith import tables
from ledesmith.errors import UserError
from ledesmith.nn.vocabulary import PAD, SPECIALS, UNKNOWN, Vocabulary

log = logging.getLogger(__name__)

_REACH = 5  # TWAG gives an unknown word the mean vector of the ten words around it


def _sum_around(values: Tensor) -> Tensor:
    """For values [..., tokens, width], the sum of each one's neighbours."""
    padded = nn.functional.pad(values, (0, 0, _REACH, _REACH))
    return padded.unfold(-2, 2 * _REACH + 1, 1).sum(-1) - values


class WordEmbedding(nn.Embedding):
    """Output layers share these weights, so they start small and are scaled up on input."""

    def __init__(self, size: int, width: int) -> None:
        super().__init__(size, width)
        nn.init.normal_(self.weight, std=width**-0.5)

    def forward(self, ids: Tensor, from_neighbours: bool = False) -> Tensor:
        ids = ids.masked_fill(ids >= self.num_embeddings, UNKNOWN)
        vectors = super().forward(ids) * self.embedding_dim**0.5
        if not from_neighbours:
            return vectors
        known = ((ids != UNKNOWN) & (ids != PAD))[..., None].to(vectors.dtype)
        counts = _sum_around(known)
        means = _sum_around(vectors * known) / counts.clamp(min=1)
        return means.where((ids == UNKNOWN)[..., None] & (counts > 0), vectors)

    @torch.no_grad()
    def start_from(
        self, table: Path, vocabulary: Vocabulary, texts: Iterable[Sequence[str]]
    ) -> None:
        """A word that the table lacks gets the mean vector of its neighbours in `texts`."""
        vectors, found = _look_up(table, vocabulary.tokens, self.embedding_dim)
        vectors *= self.embedding_dim**-0.5 / vectors[found].square().mean().sqrt()
        sums, counts = torch.zeros_like(vectors), torch.zeros(len(vectors), 1)
        for text in filter(None, texts):
            ids = torch.from_numpy(vocabulary.encode(text, {})).long()
            sums.index_add_(0, ids, _sum_around(vectors[ids]))
            counts.index_add_(0, ids, _sum_around(found[ids, None].float()))
        inferred = ~found & (counts[:, 0] > 0)
        inferred[: len(SPECIALS)] = False
        self.weight[found] = vectors[found]
        self.weight[inferred] = sums[inferred] / counts[inferred]
        log.info("%d of %d words have a pretrained vector", found.sum(), len(found))


def _look_up(table: Path, words: Sequence[str], width: int) -> tuple[Tensor, Tensor]:
    """A word's own spelling is preferred to the first that differs only in case."""
    about = tables.notes(table)
    if about["width"] != width:
        raise UserError(
            f"{about['source']}: its vectors have {about['width']} numbers, not {width}; "
            f"set `embedding_width: {about['width']}`"
        )
    exact, folded = set(words), {word.lower() for word in words}
    own: dict[str, np.ndarray] = {}
    alike: dict[str, np.ndarray] = {}
    for batch in tables.read_batches(table):
        rows = batch["vector"].flatten().to_numpy().reshape(-1, width)
        for word, row in zip(batch["word"].to_pylist(), rows, strict=True):
            if word in exact:
                own.setdefault(word, row.copy())
            if word.lower() in folded:
                alike.setdefault(word.lower(), row.copy())
    if not alike:
        raise UserError(f"{about['source']}: has no word of this corpus; name other vectors")
    vectors = [own.get(word, alike.get(word.lower(), np.zeros(width))) for word in words]
    found = torch.tensor([word.lower() in alike for word in words])
    return torch.from_numpy(np.stack(vectors)).float(), found
