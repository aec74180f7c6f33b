"""Additive attention's scores and their gradient, in tiles that stay in a CPU's cache.

Autograd would send a [queries, keys, width] tensor to memory and back some ten times. This never
holds it, and works each tile out again for the gradient.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any

import torch
from torch import Tensor

_TILE = 1 << 17  # numbers for each thread
_QUERIES = 16  # in a tile


def _slices(length: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, length, size)]


def _sigmoids(queries: Tensor, keys: Tensor) -> Iterator[tuple[slice, slice, Tensor]]:
    """Each tile's queries and keys, and their σ(query + key), which the next tile overwrites."""
    size = max(_TILE * torch.get_num_threads() // (_QUERIES * keys.shape[1]), 1)
    room = keys.new_empty(_QUERIES, size, keys.shape[1])
    for columns, rows in product(_slices(len(keys), size), _slices(len(queries), _QUERIES)):
        tile = torch.add(queries[rows, None], keys[columns], out=room.resize_(0))
        yield rows, columns, tile.sigmoid_()


class TiledScores(torch.autograd.Function):
    """σ(query + key) · weight, for each of queries [count, width] and keys [tokens, width]."""

    @staticmethod
    @torch.amp.custom_fwd(device_type="cpu", cast_inputs=torch.float32)
    def forward(context: Any, queries: Tensor, keys: Tensor, weight: Tensor) -> Tensor:
        """Return the scores [count, tokens]."""
        context.save_for_backward(queries, keys, weight)
        scores = queries.new_empty(len(queries), len(keys))
        for rows, columns, tile in _sigmoids(queries, keys):
            scores[rows, columns] = tile @ weight
        return scores

    @staticmethod
    @torch.amp.custom_bwd(device_type="cpu")
    def backward(context: Any, given: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the gradients of the queries, the keys and the weight."""
        queries, keys, weight = context.saved_tensors
        of_queries, of_keys, of_weight = map(torch.zeros_like, (queries, keys, weight))
        for rows, columns, tile in _sigmoids(queries, keys):
            own = given[rows, columns]
            of_weight.addmv_(tile.flatten(0, 1).T, own.flatten())
            torch.ops.aten.sigmoid_backward.grad_input(own[..., None], tile, grad_input=tile)
            of_queries[rows].add_(tile.sum(1))
            of_keys[columns].add_(tile.sum(0))
        return of_queries * weight, of_keys * weight, of_weight
