"""The papers' optimisers and learning-rate schedules."""

import math

import torch
from torch import nn

from ledesmith.config.settings import Training

_WARM_UP = 0.06  # of all steps


def make_optimizer(model: nn.Module, settings: Training) -> torch.optim.Optimizer:
    weights, decay = model.parameters(), settings.weight_decay
    if settings.optimizer == "sgd":
        momentum = settings.momentum
        return torch.optim.SGD(
            weights, momentum=momentum, nesterov=momentum > 0, weight_decay=decay
        )
    if settings.optimizer == "adadelta":
        return torch.optim.Adadelta(weights, rho=0.95, weight_decay=decay)
    return torch.optim.AdamW(weights, betas=(0.9, settings.beta2), weight_decay=decay, fused=True)


def learning_rate(
    settings: Training, step: int, per_epoch: int, total: int, stalls: int = 0
) -> float:
    """`stalls` counts the epochs that did not improve on `valid`."""
    rate = settings.learning_rate
    if step >= per_epoch:
        rate = settings.later_learning_rate or rate
    warm_up = settings.warm_up_steps or math.ceil(_WARM_UP * total)
    match settings.schedule:
        case "linear":
            return rate * min((step + 1) / warm_up, (total - step) / max(total - warm_up, 1), 1)
        case "inverse-sqrt":
            return rate * min((step + 1) / warm_up, math.sqrt(warm_up / (step + 1)))
        case "plateau":
            rate *= settings.decay**stalls
        case "steps":
            first = settings.decay_from or settings.decay_every
            rate *= settings.decay ** max((step - first) // settings.decay_every + 1, 0)
    return rate * min((step + 1) / (settings.warm_up_steps or 1), 1)
