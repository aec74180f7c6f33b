"""WikiCatSum's TF-S2S: the Transformer encoder-decoder (Vaswani et al. 2017).

An example's beams keep their keys and values in one list, and `seen` marks each beam's own. They
differ only in their last few words, so a step reads the list once and reorders only the marks.
"""

from typing import Any

import torch
from torch import Tensor, nn

from ledesmith.nn.batches import Batch
from ledesmith.nn.generator import Decoded, Generator, Memory
from ledesmith.nn.search import State
from ledesmith.nn.transformer import DecoderLayer, Encoder, sinusoids, with_positions
from ledesmith.nn.vocabulary import PAD
from ledesmith.systems.tf_s2s import TransformerTraining
from ledesmith.systems.words import WordSystem

_SWEPT_EVERY = 64  # entries


def _swept(seen: Tensor, pasts: State) -> tuple[Tensor, State]:
    """Without the entries of beams that have died. `seen` is [rows, beams, entries]."""
    alive = seen.any(1)
    kept = (~alive).byte().argsort(dim=1, stable=True)[:, : int(alive.sum(1).max())]
    rows = torch.arange(len(seen), device=seen.device)[:, None]
    return seen.mT[rows, kept].mT, {name: past[rows, kept] for name, past in pasts.items()}


class TransformerNetwork(Generator):
    """A Transformer encoder-decoder."""

    needs_pointer = True

    def __init__(self, settings: TransformerTraining, size: int) -> None:
        super().__init__(settings, size)
        self.widen = nn.Linear(settings.embedding_width, settings.width)
        self.encoder = Encoder(settings.encoder_layers, *settings.layer)
        self.decoder: Any = nn.ModuleList(
            DecoderLayer(*settings.layer) for _ in range(settings.decoder_layers)
        )
        self.norm = nn.LayerNorm(settings.width)
        self.shared = frozenset(f"past{n}" for n in range(settings.decoder_layers))

    def build_memory(self, words: Tensor, states: Tensor) -> Memory:
        """Return encoded words, with each decoder layer's keys and values for them."""
        pairs = {f"pairs{n}": layer.source.pairs(states) for n, layer in enumerate(self.decoder)}
        return {"words": words, "states": states, **pairs}

    def encode(self, batch: Batch) -> Memory:
        """Return what the decoder reads of a batch of sources."""
        words = batch["source"]
        return self.build_memory(
            words, self.encoder(with_positions(self.widen(self.embed(words))), words != PAD)
        )

    def start(self, memory: Memory) -> State:
        """Return the decoder's state before its first word."""
        pasts = dict.fromkeys(self.shared, memory["pairs0"][:, :0])
        return pasts | {"seen": memory["words"][:, :0].bool()}

    def decode(self, previous: Tensor, inputs: Tensor, state: State, memory: Memory) -> Decoded:
        """Return the decoder's features for the next words, and its new state."""
        real, (count, length) = memory["words"] != PAD, previous.shape
        rows, beams = len(real), count // len(real)
        seen = state["seen"].unflatten(0, (rows, beams))
        pasts = {name: state[name] for name in self.shared}
        if seen.shape[-1] > _SWEPT_EVERY and seen.shape[-1] % _SWEPT_EVERY < beams:
            seen, pasts = _swept(seen, pasts)
        new = torch.arange(beams * length, device=inputs.device)
        own = (new[:, None] // length == new // length) & (new[:, None] >= new)
        mask = torch.cat([seen.repeat_interleave(length, 1), own.expand(rows, -1, -1)], -1)
        states = self.widen(inputs).reshape(rows, beams * length, -1)
        states = states + sinusoids(mask.sum(-1) - 1, states.shape[-1])
        for n, layer in enumerate(self.decoder):
            past, source = pasts[f"past{n}"], memory[f"pairs{n}"]
            states, pasts[f"past{n}"] = layer(states, past, source, real, mask)
        features = self.norm(states).reshape(count, length, -1)
        return Decoded(
            features, None, pasts | {"seen": mask[:, length - 1 :: length].flatten(0, 1)}
        )


class TfS2s(WordSystem):
    """The `tf-s2s` system."""

    network_class = TransformerNetwork
