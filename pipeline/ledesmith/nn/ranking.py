"""Teaching a network to score candidates."""

import torch
from torch import Tensor, nn

from ledesmith.nn.vocabulary import PAD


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
