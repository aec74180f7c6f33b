"""BiSET: Bi-directional Selective Encoding with Template (Wang et al., ACL 2019)."""

from typing import Literal, Self

from pydantic import PositiveInt, model_validator

from ledesmith.api import System
from ledesmith.config.schema import optional
from ledesmith.systems.presets import LSTMS
from ledesmith.systems.settings import (
    TemplateDecoding,
    TemplateTraining,
    check_heads,
    picks_by_reference,
)


class BisetTraining(TemplateTraining):
    """How `biset` is built and trained."""

    fusion: Literal["gates", "concatenation", "self-attention", "dcn"] = "gates"
    """The way in which the template joins the source."""
    t2a: bool = True
    """Use the template-to-article gate. Without it, the source is read alone."""
    a2t: bool = True
    """Use the article-to-template gate."""
    mix_template: bool = optional(False)
    """Without T2A, have A2T mix in the template's vector, which the paper does not."""
    heads: PositiveInt = 4
    """The number of attention heads, for `fusion: self-attention`."""
    train_template: Literal["rerank", "first", "max"] = "rerank"
    """The template that training rewrites."""

    @model_validator(mode="after")
    def _fits_fusion(self) -> Self:
        if self.fusion != "gates" and not (self.t2a and self.a2t):
            raise ValueError(f"`fusion: {self.fusion}` has no gates; remove `t2a` and `a2t`")
        if self.fusion == "self-attention":
            check_heads(self.width, self.heads)
        return self


PAPER = LSTMS | {
    "source_tokens": 50,
    "learning_rate": 1e-3,
    "schedule": "steps",
    "decay_from": 50_000,
    "max_steps": 100_000,
    "length_penalty": 0,
    "scale_bilinear": False,
}

SYSTEM = System(
    f"{__name__}.network:Biset",
    "Filters the source through a retrieved summary, by two gates (ACL 2019).",
    TemplateDecoding,
    BisetTraining,
    needs=("reranked",),
    upper_bound_if=picks_by_reference,
    paper=PAPER,
    decode_version=2,
)
