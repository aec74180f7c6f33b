"""Layers that more than one system can use."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from ledesmith.nn.additive import TiledScores

_TINY = 1e-20
_CACHED = 1 << 20  # numbers: a CPU is much quicker on a tensor that stays in its cache


def run_in_fp32(rnn: nn.RNNBase, *inputs: Tensor) -> tuple[Tensor, Any]:
    """Under any autocast, cuDNN's RNNs compute in fp16, which cannot be mixed with bf16."""
    with torch.autocast(inputs[0].device.type, enabled=False):
        return rnn(*(tensor.float() for tensor in inputs))


class BiGRU(nn.Module):
    """A bidirectional GRU on right-padded rows, whose padding reaches neither direction.

    Packed sequences would do the same, but their backward pass on a CPU is quadratic in length.
    """

    kind: type[nn.GRU | nn.LSTM] = nn.GRU

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.ahead = self.kind(inputs, width // 2, batch_first=True)
        self.back = self.kind(inputs, width - width // 2, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Every token's state [rows, tokens, width], and the two final states [rows, width]."""
        rows = torch.arange(len(inputs), device=inputs.device)
        steps = torch.arange(inputs.shape[1], device=inputs.device)
        mirror = (lengths[:, None] - 1 - steps) % inputs.shape[1]  # reverses each row's own part
        ahead, _ = run_in_fp32(self.ahead, inputs)
        back, _ = run_in_fp32(self.back, _take(inputs, mirror))
        final = torch.cat([ahead[rows, lengths - 1], back[rows, lengths - 1]], -1)
        return torch.cat([ahead, _take(back, mirror)], -1), final


class BiLSTM(BiGRU):
    kind = nn.LSTM


def attend(queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """Dot-product attention: the contexts, and the weights.

    `queries` may have several rows in a run for each row of `keys`, as a beam has.
    """
    scores = queries.reshape(len(keys), -1, queries.shape[-1]) @ keys.mT
    weights = scores.float().masked_fill(~mask[:, None], -torch.inf).softmax(-1)
    context = weights.to(values.dtype) @ values
    return context.reshape(*queries.shape[:-1], -1), weights.reshape(*queries.shape[:-1], -1)


def selective_read(previous: Tensor, words: Tensor, states: Tensor) -> Tensor:
    """For each of `previous` [batch, count], the mean of `states` where `words` has it, or zeros.

    Every copied name embeds as <unk>. Its encoder state says which it was (Gu et al. 2016).
    """
    places = previous[..., None] == words[:, None]  # [batch, count, tokens]
    if torch.is_grad_enabled():
        places = places.to(states.dtype)
        return places @ states / places.sum(-1, keepdim=True).clamp(min=1)
    # A search asks for a few words at each step, and need not go through every state for them.
    row, _, place = places.nonzero(as_tuple=True)
    sizes = places.sum(-1).flatten()
    means = nn.functional.embedding_bag(
        row * words.shape[1] + place, states.flatten(0, 1), sizes.cumsum(0) - sizes, mode="mean"
    )
    return means.unflatten(0, previous.shape)


class Bilinear(nn.Module):
    """x W y + b, with x and y broadcast against each other.

    If `is_scaled`, W is stored times its width. At a high rate Adam, which moves all its entries
    at once, would otherwise drive a sigmoid of the result to 0 or 1 within a few steps. Under SGD
    the scale would slow W by the square of the width.
    """

    def __init__(self, width: int, is_scaled: bool = True) -> None:
        super().__init__()
        self.is_scaled = is_scaled
        self.weight = nn.Parameter(torch.randn(width, width) / (1 if is_scaled else width))
        self.bias = nn.Parameter(torch.zeros(()))

    def forward(self, one: Tensor, other: Tensor) -> Tensor:
        products = one @ self.weight * other
        return (products.mean(-1) if self.is_scaled else products.sum(-1)) + self.bias


def _take(states: Tensor, positions: Tensor) -> Tensor:
    return states.gather(1, positions[..., None].expand(-1, -1, states.shape[-1]))


class AdditiveAttention(nn.Module):
    """a_ki = softmax_i(v · tanh(W_u u_i + W_s s_k + b))"""

    max_elements = 1 << 25  # of the [batch, queries, tokens, width] tensor held at once
    gpu_factor = 16  # a GPU holds 1 GB in half precision, so that a piece is many words, not one

    def __init__(self, state_width: int, query_width: int, width: int) -> None:
        super().__init__()
        self.keys = nn.Linear(state_width, width, bias=False)
        self.query = nn.Linear(query_width, width)
        self.score = nn.Linear(width, 1, bias=False)

    def _scores(self, queries: Tensor, keys: Tensor) -> Tensor:
        # tanh x = 2σ(2x) - 1, where σ is the quicker and a softmax ignores the constant.
        doubled = torch.add(2 * queries[:, :, None], keys[:, None], alpha=2)
        return doubled.sigmoid_() @ (2 * self.score.weight[0])

    def _in_pieces(self, queries: Tensor, keys: Tensor) -> Tensor:
        limit = self.max_elements * (1 if keys.is_cpu else self.gpu_factor)
        parts = queries.split(max(limit // keys.numel(), 1), dim=1)
        if len(parts) > 1 and torch.is_grad_enabled():
            scores = [checkpoint(self._scores, part, keys, use_reentrant=False) for part in parts]
        else:
            scores = [self._scores(part, keys) for part in parts]
        return torch.cat(scores, 1)

    def _by_row(self, queries: Tensor, keys: Tensor, mask: Tensor, counts: Tensor) -> Tensor:
        """Padding on two axes can be most of the tensor, and only a GPU gets it for free."""
        rows, weight = [], 2 * self.score.weight[0]
        for own, tokens, count, length in zip(queries, keys, counts, mask.sum(1), strict=True):
            scores = TiledScores.apply(2 * own[:count], 2 * tokens[:length], weight)
            rows.append(nn.functional.pad(scores, (0, len(tokens) - length, 0, len(own) - count)))
        return torch.stack(rows)

    def forward(
        self,
        queries: Tensor,
        keys: Tensor,
        mask: Tensor,
        counts: Tensor | None = None,
        bias: Tensor | None = None,
    ) -> Tensor:
        """`counts` gives each row's real queries, where both queries and keys are right-padded.

        `bias` is added to the scores.
        """
        # queries: [batch, queries, query_width]; keys = self.keys(states): [batch, tokens, width]
        if counts is not None and keys.is_cpu:
            scores = self._by_row(self.query(queries), keys, mask, counts)
        elif keys.is_cpu and not torch.is_grad_enabled():
            size = max(_CACHED // (keys[0].numel() * queries.shape[1]), 1)
            parts = map(self._in_pieces, self.query(queries).split(size), keys.split(size))
            scores = torch.cat(list(parts))
        else:
            scores = self._in_pieces(self.query(queries), keys)
        scores = scores.float() if bias is None else scores + bias  # [batch, queries, tokens]
        return scores.masked_fill(~mask[:, None], -torch.inf).softmax(-1)

    def read(
        self, queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        """As `attend`, for queries [rows, width]."""
        weights = self(queries.unflatten(0, (len(keys), -1)), keys, mask)
        return (weights.to(values.dtype) @ values).flatten(0, 1), weights.flatten(0, 1)


class PointerGenerator(nn.Module):
    """Mix writing a word with copying one (See et al. 2017).

    P_voc = softmax(linear(linear([s, c])))
    p_gen = σ(w_c·c + w_s·s + w_x·x + b)
    P(w)  = p_gen P_voc(w) + (1 - p_gen) Σ_{i: w_i = w} a_i
    """

    def __init__(
        self, width: int, embedding: nn.Embedding, dropout: float, context_width: int | None = None
    ) -> None:
        super().__init__()
        both = width + (context_width or width)
        size, embedding_width = embedding.weight.shape
        self.project = nn.Sequential(nn.Linear(both, embedding_width), nn.Dropout(dropout))
        self.words = nn.Linear(embedding_width, size)
        self.words.weight = embedding.weight
        self.switch = nn.Linear(both + embedding_width, 1)

    @torch.no_grad()
    def only_copy(self, marked: list[bool]) -> None:
        """P_voc of the marked words becomes 0, which no gradient can raise."""
        self.words.bias[torch.tensor(marked)] = -1e4

    def _parts(self, state: Tensor, context: Tensor, word: Tensor) -> tuple[Tensor, Tensor]:
        """p_gen [..., 1], and what `words` scores."""
        both = torch.cat([state, context], -1)
        return self.switch(torch.cat([both, word], -1)).float().sigmoid(), self.project(both)

    def forward(
        self, state: Tensor, context: Tensor, word: Tensor, attention: Tensor, source: Tensor
    ) -> Tensor:
        """P over the vocabulary and the ids past it in `source`: [batch, queries, extended]."""
        p_gen, features = self._parts(state, context, word)
        written = self.words(features).float().softmax(-1)
        extra = max(int(source.max()) + 1 - written.shape[-1], 0)
        mixed = torch.cat([written, written.new_zeros(*written.shape[:-1], extra)], -1).mul_(p_gen)
        return mixed.scatter_add_(-1, source[:, None].expand_as(attention), (1 - p_gen) * attention)

    def log_likelihood(
        self,
        state: Tensor,
        context: Tensor,
        word: Tensor,
        copied: Tensor,
        target: Tensor,
        smoothing: float = 0.0,
    ) -> Tensor:
        """log P(target) [words], where `copied` is the attention that falls on the target."""
        p_gen, features = self._parts(state, context, word)
        known = target < self.words.out_features
        size = max(_CACHED // self.words.out_features, 128) if target.is_cpu else len(target)
        chosen, means = [], []
        for part, ids in zip(features.split(size), (target * known).split(size), strict=True):
            written = self.words(part).float().softmax(-1)
            chosen.append(written.gather(-1, ids[:, None])[:, 0])
            if smoothing:
                means.append((written + _TINY).log().mean(-1))
        own = (p_gen[:, 0] * torch.cat(chosen) * known + (1 - p_gen[:, 0]) * copied + _TINY).log()
        return own.lerp(torch.cat(means), smoothing) if smoothing else own
