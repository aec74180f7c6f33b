"""Teaching a network to score candidates."""

import torch
from torch import Tensor, nn

from ledesmith.nn.vocabulary import PAD


def sample(
    candidates: Tensor, targets: Tensor, count: int, at_random: bool
) -> tuple[Tensor, Tensor]:
    """`count` of each row's candidates [rows, candidates, tokens], with their targets."""
    if at_random:
        chances = torch.rand(targets.shape, device=targets.device) + (candidates[..., 0] == PAD)
        order = chances.argsort(1)[:, :count]
        rows = torch.arange(len(order), device=order.device)[:, None]
        candidates, targets = candidates[rows, order], targets[rows, order]
    candidates, targets = candidates[:, :count], targets[:, :count]
    return candidates[..., : max(int((candidates != PAD).sum(-1).max()), 1)], targets


def salience_loss(logits: Tensor, targets: Tensor, real: Tensor) -> Tensor:
    """-s* log s - (1 - s*) log(1 - s), as a mean over each row's real candidates."""
    losses = nn.functional.binary_cross_entropy_with_logits(
        logits.float(), targets, reduction="none"
    )
    return (losses * real).sum(1) / real.sum(1).clamp(min=1)
