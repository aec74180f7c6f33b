"""The settings that several systems share. The defaults are the `quick` preset."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from ledesmith.config.schema import Settings, optional
from ledesmith.config.settings import Rate, Share, WordModel, WordSearch

TemplateChoice = Literal["rerank", "first", "random", "max", "optimal"]


class WordDecoding(WordSearch):
    """How a word-level system searches."""

    min_tokens: NonNegativeInt = 1
    max_tokens: PositiveInt = 100
    length_offset: NonNegativeFloat = 0
    """The length n that `length_penalty` takes becomes (offset + n) / (offset + 1)."""
    max_overlap: Share = 0.8
    """Drop a sentence if more than this share of its words are in an earlier one, in order."""

    def length_norm(self, length: int) -> float:
        """Return a hypothesis's length penalty. An offset of 5 is that of Wu et al. 2016."""
        return float(
            ((self.length_offset + length) / (self.length_offset + 1)) ** self.length_penalty
        )


class HeadlineTraining(WordModel):
    """Many short examples. `max_steps` ends a large corpus, and `epochs` a small one."""

    batch_size: PositiveInt = 64
    epochs: PositiveInt = 20
    max_steps: PositiveInt | None = 2096
    learning_rate: PositiveFloat = 5e-3


class Seq2SeqTraining(HeadlineTraining):
    """The settings of an LSTM encoder-decoder."""

    layers: PositiveInt = 1
    """The number of LSTM layers, in the encoder and in the decoder."""


class TemplateTraining(Seq2SeqTraining):
    """The settings of an LSTM encoder-decoder that also reads a template."""

    template_tokens: PositiveInt = 50
    """The most tokens to read of a template."""
    scale_bilinear: bool = optional(True)
    """Divide the product of the source's and the template's vectors by `width`. Adam needs that at
    a high rate; under SGD, it would all but stop the matrix from learning."""


class TemplateDecoding(WordDecoding):
    """How a template is chosen and rewritten."""

    template: TemplateChoice | None = "rerank"
    """The template that is rewritten. If unset, it is `first` for a model that trained on the first
    hit, and else `rerank`. `max` and `optimal` read the reference, and are marked as upper
    bounds."""
    candidates: PositiveInt = 30
    """The number of search hits to choose among."""
    alternatives: NonNegativeInt = 0
    """Also write under each of this many top templates, for `ledesmith show`."""
    rewrite: bool = True
    """Rewrite the chosen template. False outputs it unchanged, which for `re3sum` is its paper's
    "Rerank"."""


class GruTraining(HeadlineTraining):
    """The settings of a GRU encoder-decoder."""

    attention_width: PositiveInt = 48
    """The width of the additive attention."""


class DocumentTraining(WordModel):
    """The settings of a word-level system for long sources."""

    rank_paragraphs: bool = True
    epochs: PositiveInt = 6


def check_heads(width: int, heads: int) -> None:
    """Refuse a width that the attention heads cannot share evenly."""
    if width % heads:
        raise ValueError(f"a `width` of {width} cannot be shared by {heads} `heads`; change one")


class Layers(Settings):
    """The size of a Transformer's layers."""

    width: Annotated[int, Field(ge=2)] = 128
    """The width of the hidden states."""
    heads: PositiveInt = 4
    """The number of attention heads, which must divide `width`."""
    inner_width: PositiveInt = 256
    """The width of the feed-forward layers."""
    dropout: Rate = 0.1
    """The dropout rate in training."""

    @model_validator(mode="after")
    def _heads_share_width(self) -> Self:
        check_heads(self.width, self.heads)
        return self

    @property
    def layer(self) -> tuple[int, int, int, float]:
        """The arguments of one Transformer layer."""
        return self.width, self.heads, self.inner_width, self.dropout


def picks_by_reference(settings: Mapping[str, Any]) -> bool:
    """Return whether these `TemplateDecoding` settings choose a template by the reference."""
    return settings.get("template") in ("max", "optimal")
