"""Transformer layers, normalised before each part, whose decoder keeps its keys and values."""

import torch
from torch import Tensor, nn


def sinusoids(positions: Tensor, width: int) -> Tensor:
    """P(p, 2i) = sin(p / 10000^(2i / width)), and P(p, 2i + 1) is its cosine."""
    rates = 10_000 ** (-torch.arange(0, width, 2, device=positions.device) / width)
    angles = positions[..., None] * rates
    return torch.stack([angles.sin(), angles.cos()], -1).flatten(-2)[..., :width]


def with_positions(inputs: Tensor, first: int = 0) -> Tensor:
    positions = torch.arange(first, first + inputs.shape[-2], device=inputs.device)
    return inputs + sinusoids(positions, inputs.shape[-1])


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width)
        self.pairs = nn.Linear(width, 2 * width)  # a key and a value, joined
        self.out = nn.Linear(width, width)

    def by_head(self, values: Tensor) -> Tensor:
        return values.unflatten(-1, (self.heads, -1)).transpose(1, 2)

    def forward(self, inputs: Tensor, pairs: Tensor, mask: Tensor) -> Tensor:
        """mask is [rows or 1, queries or 1, tokens]. Rows may be grouped, as for `attend`."""
        queries = self.query(inputs).reshape(len(pairs), -1, inputs.shape[-1])
        keys, values = map(self.by_head, pairs.to(queries.dtype).chunk(2, -1))
        read = nn.functional.scaled_dot_product_attention(
            self.by_head(queries), keys, values, mask[:, None]
        )
        return self.out(read.transpose(1, 2).reshape(inputs.shape))


class FeedForward(nn.Module):
    def __init__(self, width: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, inner),
            nn.ReLU(),
            nn.Linear(inner, width),
            nn.Dropout(dropout),
        )

    def forward(self, inputs: Tensor) -> Tensor:
        return inputs + self.layers(inputs)


class Layer(nn.Module):
    """Self-attention and a feed-forward network."""

    def __init__(self, width: int, heads: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.attention = Attention(width, heads)
        self.dropout = nn.Dropout(dropout)
        self.feed_forward = FeedForward(width, inner, dropout)

    def forward(self, inputs: Tensor, real: Tensor) -> Tensor:
        normal = self.norm(inputs)
        read = self.attention(normal, self.attention.pairs(normal), real[:, None])
        return self.feed_forward(inputs + self.dropout(read))

    def causal_self_attention(
        self, inputs: Tensor, past: Tensor | None = None, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Causal self-attention alone, or under `mask`; and the keys and values so far."""
        normal = self.norm(inputs)
        pairs = self.attention.pairs(normal)
        pairs = pairs if past is None else torch.cat([past.to(pairs.dtype), pairs], 1)
        new, total = inputs.shape[1], pairs.shape[1]
        if mask is None:
            mask = inputs.new_ones(1, new, total, dtype=torch.bool).tril(total - new)
        return inputs + self.dropout(self.attention(normal, pairs, mask)), pairs


class DecoderLayer(nn.Module):
    def __init__(self, width: int, heads: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.own = Layer(width, heads, inner, dropout)
        self.norm = nn.LayerNorm(width)
        self.source = Attention(width, heads)

    def forward(
        self, inputs: Tensor, past: Tensor, source: Tensor, real: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """`source` is `self.source.pairs` of the encoder's states."""
        states, past = self.own.causal_self_attention(inputs, past, mask)
        read = self.source(self.norm(states), source, real[:, None])
        return self.own.feed_forward(states + self.own.dropout(read)), past


class Encoder(nn.Module):
    def __init__(self, layers: int, width: int, heads: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Layer(width, heads, inner, dropout) for _ in range(layers))
        self.norm = nn.LayerNorm(width)

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        for layer in self.layers:
            states = layer(states, real)
        return self.norm(states)
