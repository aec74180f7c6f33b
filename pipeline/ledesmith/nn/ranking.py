"""Teaching a network to score candidates."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ledesmith.nn.batches import Arrays, stack
from ledesmith.nn.vocabulary import PAD
from ledesmith.tables import Row


def _search_scores(hits: list[Row]) -> NDArray[np.float32]:
    """Each hit's score over the mean of its search, and one over its rank."""
    scores = np.array([hit.get("score", 1) for hit in hits], np.float32)
    relative = scores * len(scores) / max(scores.sum(), 1e-6) - 1
    return np.stack([relative, 1 / np.arange(1, len(hits) + 1, dtype=np.float32)], 1)


def candidate_arrays(rows: list[NDArray[np.int32]], hits: list[Row]) -> Arrays:
    """Each hit's ids and search scores. A search that found nothing gives one row of padding."""
    return {"candidates": stack(rows or [np.zeros(1, np.int32)]), "search": _search_scores(hits)}


def sample(candidates: Tensor, count: int, at_random: bool, *alongside: Tensor) -> list[Tensor]:
    """`count` of each row's candidates [rows, candidates, tokens], and the same of the others."""
    tensors = [candidates, *alongside]
    if at_random:
        is_padding = candidates[..., 0] == PAD
        order = (torch.rand(is_padding.shape, device=candidates.device) + is_padding).argsort(1)
        rows = torch.arange(len(order), device=order.device)[:, None]
        tensors = [tensor[rows, order[:, :count]] for tensor in tensors]
    candidates, *rest = (tensor[:, :count] for tensor in tensors)
    return [candidates[..., : max(int((candidates != PAD).sum(-1).max()), 1)], *rest]


def salience_loss(logits: Tensor, targets: Tensor, real: Tensor) -> Tensor:
    """-s* log s - (1 - s*) log(1 - s), as a mean over each row's real candidates."""
    losses = nn.functional.binary_cross_entropy_with_logits(
        logits.float(), targets, reduction="none"
    )
    return (losses * real).sum(1) / real.sum(1).clamp(min=1)


def with_saliences(hits: Sequence[Sequence[Row]], logits: Tensor) -> list[list[Row]]:
    """Each example's hits with a `salience`, from padded logits [examples, candidates]."""
    return [
        [hit | {"salience": value} for hit, value in zip(own, row, strict=False)]
        for own, row in zip(hits, logits.sigmoid().tolist(), strict=True)
    ]
