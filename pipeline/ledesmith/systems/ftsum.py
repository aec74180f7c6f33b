"""FTSum (Cao et al. 2018): a GRU attends to the source x and to its facts r, and mixes the two.

g = σ(MLP(c^x, c^r)),  c = g ⊙ c^x + (1 - g) ⊙ c^r
"""

from itertools import islice

import torch
from torch import Tensor, nn

from ledesmith.nn.batches import Arrays, Batch, close_up, stack
from ledesmith.nn.blocks import AdditiveAttention, BiGRU
from ledesmith.nn.generator import Decoded, Memory, Recurrent
from ledesmith.nn.search import State
from ledesmith.nn.vocabulary import PAD
from ledesmith.systems.settings import FactModel
from ledesmith.systems.words import Extension, WordSystem
from ledesmith.tables import Row
from ledesmith.text.tags import tags_of
from ledesmith.text.tokens import tokenize


class FactNetwork(Recurrent):
    def __init__(self, settings: FactModel, size: int) -> None:
        super().__init__(settings, size)
        width, inputs = settings.width, settings.embedding_width
        self.encoder, self.fact_encoder = BiGRU(inputs, width), BiGRU(inputs, width)
        self.attention = AdditiveAttention(width, width, settings.attention_width)
        self.fact_attention = AdditiveAttention(width, width, settings.attention_width)
        self.bridge = nn.Linear(width, width)
        self.cell = nn.GRUCell(inputs + width, width)
        self.gate = nn.Linear(2 * width, width)
        self.combine = nn.Linear(2 * width, width)

    def encode(self, batch: Batch) -> Memory:
        words, facts = batch["source"], batch["facts"]
        states, final = self.encoder(self.embed(words), (words != PAD).sum(1))
        # A row for each fact does what the paper's separator does: it resets the state.
        real = facts != PAD
        is_fact = real[..., 0]
        own, _ = self.fact_encoder(self.embed(facts[is_fact]), real[is_fact].sum(1))
        own = close_up(own[real[is_fact]], real.sum((1, 2)))
        return {
            "words": words,
            "states": states,
            "keys": self.attention.keys(states),
            "final": final,
            "facts": own,
            "fact_keys": self.fact_attention.keys(own),
            "is_fact": close_up(real[real], real.sum((1, 2))),
        }

    def start(self, memory: Memory) -> State:
        hidden = self.bridge(memory["final"]).tanh()
        return {"hidden": hidden, "context": torch.zeros_like(hidden)}

    def advance(self, word: Tensor, state: State, memory: Memory) -> Decoded:
        hidden = self.cell(torch.cat([word, state["context"]], -1), state["hidden"])
        real = memory["words"] != PAD
        source, attention = self.attention.read(hidden, memory["keys"], memory["states"], real)
        facts, _ = self.fact_attention.read(
            hidden, memory["fact_keys"], memory["facts"], memory["is_fact"]
        )
        gate = self.gate(torch.cat([source, facts], -1)).sigmoid()
        context = gate * source + (1 - gate) * facts
        features = self.combine(torch.cat([hidden, context], -1)).tanh()
        return Decoded(features, attention, {"hidden": hidden, "context": context})


class FtSum(WordSystem):
    network_class = FactNetwork

    def arrays(self, example: Row, source: list[str], extension: Extension) -> Arrays:
        facts = islice(
            (fact for row in tags_of(example) for fact in row["facts"]), self.settings.facts
        )
        rows = [self.ids(tokenize(fact)[: self.settings.fact_tokens]) for fact in facts]
        return super().arrays(example, source, extension) | {"facts": stack(rows or [self.ids([])])}


train, load = FtSum.train, FtSum.load
