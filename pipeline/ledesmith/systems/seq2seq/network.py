"""The attentional LSTM that Re3Sum calls OpenNMT. It is Re3Sum and BiSET without a template.

h_t = LSTM([y_{t-1}; h̃_{t-1}], h_{t-1})                      input feeding
a_t = softmax_i(h_t · W h_i),  c_t = Σ_i a_ti h_i             general attention
h̃_t = tanh(W_c [c_t; h_t])
"""

import torch
from torch import Tensor, nn

from ledesmith.nn.batches import Batch
from ledesmith.nn.blocks import BiLSTM, attend
from ledesmith.nn.generator import Decoded, Memory, Recurrent
from ledesmith.nn.search import State
from ledesmith.nn.vocabulary import PAD
from ledesmith.systems.settings import Seq2SeqTraining
from ledesmith.systems.words import WordSystem


class Seq2SeqNetwork(Recurrent):
    """A BiLSTM encoder, and an LSTM decoder with general attention and input feeding."""

    encoder_layer: type[nn.Module] = BiLSTM

    def __init__(self, settings: Seq2SeqTraining, size: int) -> None:
        super().__init__(settings, size)
        width, deeper = settings.width, [settings.width] * (settings.layers - 1)
        self.encoder = nn.ModuleList(
            self.encoder_layer(inputs, width) for inputs in [settings.embedding_width, *deeper]
        )
        self.bridge = nn.Linear(width, settings.layers * width)
        self.cells = nn.ModuleList(
            nn.LSTMCell(inputs, width) for inputs in [settings.embedding_width + width, *deeper]
        )
        self.keys = nn.Linear(width, width, bias=False)
        self.combine = nn.Linear(2 * width, width, bias=False)

    def read_text(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """Each word's state, and one vector for the text."""
        states, lengths = self.embed(words), (words != PAD).sum(1)
        for depth, layer in enumerate(self.encoder):
            states, final = layer(self.dropout(states) if depth else states, lengths)
        return states, final

    def build_memory(self, words: Tensor, states: Tensor, final: Tensor) -> Memory:
        """Return encoded words as what the decoder reads."""
        keys, real = self.keys(states), words != PAD
        return {"words": words, "real": real, "states": states, "keys": keys, "final": final}

    def encode(self, batch: Batch) -> Memory:
        """Return what the decoder reads of a batch of sources."""
        return self.build_memory(batch["source"], *self.read_text(batch["source"]))

    def start(self, memory: Memory) -> State:
        """Return the decoder's state before its first word."""
        cell = self.bridge(memory["final"]).unflatten(1, (len(self.cells), -1))
        return {"hidden": cell.tanh(), "cell": cell, "feed": torch.zeros_like(cell[:, 0])}

    def advance(self, word: Tensor, state: State, memory: Memory) -> Decoded:
        """Run the decoder for one word."""
        below, layers = torch.cat([word, state["feed"]], -1), []
        for n, lstm in enumerate(self.cells):
            before = state["hidden"][:, n], state["cell"][:, n]
            layers.append(lstm(self.dropout(below) if n else below, before))
            below = layers[-1][0]
        context, attention = attend(below, memory["keys"], memory["states"], memory["real"])
        feed = self.combine(torch.cat([context, below], -1)).tanh()
        hidden, cell = (torch.stack(column, 1) for column in zip(*layers, strict=True))
        return Decoded(feed, attention, {"hidden": hidden, "cell": cell, "feed": feed})


class Seq2Seq(WordSystem):
    """The `seq2seq` system."""

    network_class = Seq2SeqNetwork
