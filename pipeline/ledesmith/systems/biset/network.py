"""BiSET (ACL 2019): the template decides what of the source reaches the decoder.

g_i = σ(W_sh h^s_i + W_th h^t + b),  h^g_i = h^s_i ⊙ g_i        template to article (T2A)
d = σ(h^s W_d h^t + b_d),  z_i = d h^g_i + (1 - d) h^s_i        article to template (A2T)

h^s and h^t are one vector a text. The template is chosen by `retrieve/reranker.py`.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ledesmith.nn.batches import Batch
from ledesmith.nn.blocks import Bilinear
from ledesmith.nn.generator import Memory
from ledesmith.nn.transformer import Attention
from ledesmith.nn.vocabulary import PAD
from ledesmith.systems.biset import BisetTraining
from ledesmith.systems.rewriter import Rewriter
from ledesmith.systems.seq2seq.network import Seq2SeqNetwork


class Text(NamedTuple):
    """An encoded source or template."""

    words: Tensor
    states: Tensor
    final: Tensor


class Gates(nn.Module):
    """The paper's two gates, which filter the source's states by the template."""

    def __init__(self, settings: BisetTraining) -> None:
        super().__init__()
        # Without T2A, h^g is h^s, and A2T has nothing to choose between.
        self.t2a, self.a2t = settings.t2a, settings.a2t and (settings.t2a or settings.mix_template)
        if self.t2a:
            self.from_source = nn.Linear(settings.width, settings.width, bias=False)
            self.from_template = nn.Linear(settings.width, settings.width)
        if self.a2t:
            self.confidence = Bilinear(settings.width, settings.scale_bilinear)

    def forward(self, source: Text, template: Text) -> tuple[Tensor, Tensor]:
        """Return the source's words and its filtered states."""
        guide = template.final[:, None]
        if self.t2a:
            gated = (
                source.states
                * (self.from_source(source.states) + self.from_template(guide)).sigmoid()
            )
        else:
            gated = guide if self.a2t else source.states
        if not self.a2t:
            return source.words, gated
        trust = self.confidence(source.final, template.final).sigmoid()[:, None, None]
        return source.words, trust * gated + (1 - trust) * source.states


class Concatenation(nn.Module):
    """A baseline that puts the template after the source, with self-attention or without."""

    def __init__(self, settings: BisetTraining) -> None:
        super().__init__()
        attends = settings.fusion == "self-attention"
        self.attention = Attention(settings.width, settings.heads) if attends else None

    def forward(self, source: Text, template: Text) -> tuple[Tensor, Tensor]:
        """Return the words and states of both texts together."""
        words = torch.cat([source.words, template.words], 1)
        states = torch.cat([source.states, template.states], 1)
        if self.attention:
            real = (words != PAD)[:, None]
            states = states + self.attention(states, self.attention.pairs(states), real)
        return words, states


class Coattention(nn.Module):
    """S_ij = W_0 [h^s_i; h^t_j; h^s_i ⊙ h^t_j], with softmaxes S' by row and S'' by column.

    A = S' h^t,  B = S' S''ᵀ h^s,  z_i = W_z [h^s_i; A_i; h^s_i ⊙ A_i; h^s_i ⊙ B_i]
    """

    def __init__(self, settings: BisetTraining) -> None:
        super().__init__()
        self.similarity = nn.Linear(3 * settings.width, 1, bias=False)
        self.merge = nn.Linear(4 * settings.width, settings.width)

    def forward(self, source: Text, template: Text) -> tuple[Tensor, Tensor]:
        """Return the source's words and its states z."""
        h_s, h_t = source.states, template.states
        w_s, w_t, w_both = self.similarity.weight[0].chunk(3)
        scores = (h_s @ w_s)[..., None] + (h_t @ w_t)[:, None] + (h_s * w_both) @ h_t.mT
        by_row = scores.masked_fill((template.words == PAD)[:, None], -torch.inf).softmax(2)
        by_column = scores.masked_fill((source.words == PAD)[..., None], -torch.inf).softmax(1)
        a, b = by_row @ h_t, by_row @ (by_column.mT @ h_s)
        return source.words, self.merge(torch.cat([h_s, a, h_s * a, h_s * b], -1))


class BisetNetwork(Seq2SeqNetwork):
    """`seq2seq`, with the template fused into the source's states."""

    def __init__(self, settings: BisetTraining, size: int) -> None:
        super().__init__(settings, size)
        self.fusion = {"gates": Gates, "dcn": Coattention}.get(settings.fusion, Concatenation)(
            settings
        )

    def encode(self, batch: Batch) -> Memory:
        """Return what the decoder reads of a batch of sources."""
        source, template = (
            Text(batch[n], *self.read_text(batch[n])) for n in ("source", "template")
        )
        words, states = self.fusion(source, template)
        return self.build_memory(words, states, source.final)


class Biset(Rewriter):
    """The `biset` system."""

    network_class = BisetNetwork
    unrecorded = Rewriter.unrecorded | {"mix_template": True}
