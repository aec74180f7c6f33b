"""A batch's loss and gradient, worked out in parts: across processes, and as memory allows."""

import logging
from collections.abc import Callable

import torch
from accelerate import Accelerator
from accelerate.utils.memory import should_reduce_batch_size
from torch import Tensor, nn

from ledesmith.errors import UserError
from ledesmith.tables import chunks

log = logging.getLogger(__name__)


class Parts:
    def __init__(self, accelerator: Accelerator, model: nn.Module, size: int) -> None:
        self.accelerator, self.model = accelerator, model
        self.size = size  # the most examples that have fitted in memory at once

    def _sum(self, losses: Callable[[list[int]], Tensor], own: list[int], batch_size: int) -> float:
        total = 0.0
        for part in chunks(own, self.size):
            loss = losses(part).sum()
            if torch.is_grad_enabled():
                self.accelerator.backward(loss / batch_size)
            total += loss.item()
        return total

    def loss(self, losses: Callable[[list[int]], Tensor], batch: list[int]) -> float:
        """The batch's summed loss. If gradients are on, its mean's is left in the model."""
        own = batch[self.accelerator.process_index :: self.accelerator.num_processes]
        while True:
            try:
                return self._share(self._sum(losses, own, len(batch)))
            except RuntimeError as error:
                if not (
                    isinstance(error, torch.OutOfMemoryError) or should_reduce_batch_size(error)
                ):
                    raise
            # Outside the handler, whose traceback would keep the tensors alive.
            self.model.zero_grad()
            torch.cuda.empty_cache()
            self.size = min(self.size, len(own)) // 2
            if not self.size:
                raise UserError(
                    "one example does not fit in memory; read fewer tokens, or use a smaller model"
                )
            log.warning("out of memory; each batch now goes through %d at a time", self.size)

    def _share(self, total: float) -> float:
        """Sums over the processes. Unlike DDP, it allows each a different number of parts."""
        if self.accelerator.num_processes == 1:
            return total
        weights = [
            w for w in self.model.parameters() if w.requires_grad and torch.is_grad_enabled()
        ]
        counts = torch.tensor([total, *(w.grad is not None for w in weights)], dtype=torch.float64)
        total, *users = self.accelerator.reduce(counts.to(self.accelerator.device), "sum").tolist()
        if used := [weight for weight, count in zip(weights, users, strict=True) if count]:
            own = [torch.zeros_like(w) if w.grad is None else w.grad for w in used]
            summed = self.accelerator.reduce(nn.utils.parameters_to_vector(own), "sum")
            for weight, gradient in zip(used, summed.split([w.numel() for w in used]), strict=True):
                weight.grad = gradient.view_as(weight)
        return total
