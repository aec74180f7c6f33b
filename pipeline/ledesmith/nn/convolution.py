"""Gated convolutions (Gehring et al. 2017): GLU([a; b]) = a ⊙ σ(b)."""

import torch
from torch import Tensor, nn


class GatedConvolution(nn.Module):
    """The kernel is a matrix on the joined window, which is quicker on a CPU than `Conv1d`."""

    def __init__(self, width: int, kernel: int) -> None:
        super().__init__()
        self.size = kernel
        self.kernel = nn.Linear(kernel * width, 2 * width)

    def forward(self, inputs: Tensor, real: Tensor) -> Tensor:
        """Centred on each of [..., tokens, width]; padding reads as zeros."""
        return nn.functional.glu(self.kernel(windows(inputs * real[..., None], self.size)))

    def causal(self, inputs: Tensor, past: Tensor, positions: Tensor) -> tuple[Tensor, Tensor]:
        """Ending at each input, and blind to what lies before position 0. Also the next `past`."""
        joined, length = torch.cat([past, inputs], 1), inputs.shape[1]
        window = [
            joined[:, n : n + length] * (positions >= self.size - 1 - n)[..., None]
            for n in range(self.size)
        ]
        return nn.functional.glu(self.kernel(torch.cat(window, -1))), joined[:, length:]


def windows(inputs: Tensor, size: int) -> Tensor:
    """[..., tokens, width] to [..., tokens, size * width], centred on each token."""
    padded = nn.functional.pad(inputs, (0, 0, size // 2, size // 2))
    return torch.cat([padded[..., n : n + inputs.shape[-2], :] for n in range(size)], -1)
