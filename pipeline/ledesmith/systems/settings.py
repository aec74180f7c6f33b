"""Each system's own settings. The defaults are the `quick` preset."""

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
from ledesmith.config.settings import (
    CHECKER,
    FAST_ENCODER,
    FineTuning,
    Kernel,
    Rate,
    Search,
    Seed,
    Share,
    Training,
    WordModel,
    WordSearch,
)

TemplateChoice = Literal["rerank", "first", "random", "max", "optimal"]


class Lead(Settings):
    sentences: PositiveInt = 3


class Oracle(Settings):
    max_sentences: PositiveInt = 15


class External(Settings):
    path: str = ""


class TemplateMax(Settings):
    candidates: PositiveInt = 30


class TitleLead(Settings):
    sentences: PositiveInt = 2
    noun: str | None = None


class LexRank(Settings):
    words: PositiveInt = 55
    threshold: Share = 0.1
    damping: Annotated[float, Field(ge=0, lt=1)] = 0.85


class TopicExtract(Settings):
    words: PositiveInt = 100
    topics: Literal["similarity", "detector"] = "similarity"
    encoder: str = FAST_ENCODER


class TwagModel(Training):
    topic_mode: Literal["soft", "hard"] = "soft"
    width: Annotated[int, Field(ge=2)] = 192
    embedding_width: PositiveInt = 128
    attention_width: PositiveInt = 48
    dropout: Rate = 0.3
    vocabulary_size: Annotated[int, Field(ge=10)] = 8000
    min_documents: PositiveInt = 4
    topic_tokens: PositiveInt = 100
    max_sentences: PositiveInt = 6
    sentence_tokens: PositiveInt = 50
    selective_read: bool = True
    word_vectors: str | None = optional(None)


class TwagDecoding(WordSearch):
    stop_rule: Literal["cumulative", "step"] = "cumulative"
    max_overlap: Share = 0.5


class BartDecoding(Search):
    beam_size: PositiveInt = 3
    min_tokens: NonNegativeInt = 0
    max_tokens: PositiveInt = 96


class GroundedModel(FineTuning):
    grounding: bool = True
    drop_noise: bool = True
    select: bool = True
    definition: bool = True
    template: bool = True
    template_tokens: PositiveInt = 20
    topic_tags: bool = True


class GroundedDecoding(BartDecoding):
    topics: list[str] = []
    without_topics: list[str] = []
    constrain: bool = True
    checker: str | None = CHECKER
    min_support: Share = 0.5
    min_words: NonNegativeInt = 30
    no_repeat_ngram: NonNegativeInt = 6  # a topic's tag comes again and again


class TemplateRandom(Settings):
    seed: Seed = 1


class WordDecoding(WordSearch):
    min_tokens: NonNegativeInt = 1
    max_tokens: PositiveInt = 100
    length_offset: NonNegativeFloat = 0
    max_overlap: Share = 0.8

    def length_norm(self, length: int) -> float:
        """An offset of 5 gives ((5 + n) / 6)^α (Wu et al. 2016)."""
        return float(
            ((self.length_offset + length) / (self.length_offset + 1)) ** self.length_penalty
        )


class HeadlineModel(WordModel):
    """Many short examples. `max_steps` ends a large corpus, and `epochs` a small one."""

    batch_size: PositiveInt = 64
    epochs: PositiveInt = 20
    max_steps: PositiveInt | None = 2096
    learning_rate: PositiveFloat = 5e-3


class Seq2SeqModel(HeadlineModel):
    layers: PositiveInt = 1


class TemplateModel(Seq2SeqModel):
    template_tokens: PositiveInt = 50


class Re3SumModel(TemplateModel):
    sampled: PositiveInt = 4
    search_score: bool = True
    # A small model that is trained on the best template trusts whichever it is given.
    train_template: Literal["first", "max"] = "first"


class BisetModel(TemplateModel):
    fusion: Literal["gates", "concatenation", "self-attention", "dcn"] = "gates"
    t2a: bool = True
    a2t: bool = True
    heads: PositiveInt = 4
    train_template: Literal["rerank", "first", "max"] = "rerank"

    @model_validator(mode="after")
    def _fits_fusion(self) -> Self:
        if self.fusion != "gates" and not (self.t2a and self.a2t):
            raise ValueError(f"`fusion: {self.fusion}` has no gates; remove `t2a` and `a2t`")
        if self.fusion == "self-attention":
            _check_heads(self.width, self.heads)
        return self


class TemplateDecoding(WordDecoding):
    template: TemplateChoice = "rerank"
    candidates: PositiveInt = 30
    alternatives: NonNegativeInt = 0
    rewrite: bool = True


class AbsModel(HeadlineModel):
    context_words: Annotated[int, Field(ge=2)] = 5
    smoothing_reach: NonNegativeInt = 2
    tuning_examples: NonNegativeInt = 200


class RasModel(HeadlineModel):
    kernel: Kernel = 5


class GruModel(HeadlineModel):
    attention_width: PositiveInt = 48


class FeatureModel(GruModel):
    feature_width: PositiveInt = 8


class FactModel(GruModel):
    facts: PositiveInt = 6
    fact_tokens: PositiveInt = 12


class DocumentModel(WordModel):
    rank_paragraphs: bool = True
    epochs: PositiveInt = 6


class ConvolutionalModel(DocumentModel):
    encoder_layers: PositiveInt = 3
    decoder_layers: PositiveInt = 2
    kernel: Kernel = 3


class StructuredModel(ConvolutionalModel):
    max_sentences: PositiveInt = 6
    sentence_tokens: PositiveInt = 50


class TopicModel(StructuredModel):
    topic_weight: PositiveFloat = 1.0


class StructuredDecoding(WordDecoding):
    min_tokens: NonNegativeInt = 3
    max_tokens: PositiveInt = 50
    stop_rule: Literal["cumulative", "step"] = "cumulative"


def _check_heads(width: int, heads: int) -> None:
    if width % heads:
        raise ValueError(f"a `width` of {width} cannot be shared by {heads} `heads`; change one")


class Layers(Settings):
    """The size of a Transformer's layers."""

    width: Annotated[int, Field(ge=2)] = 128
    heads: PositiveInt = 4
    inner_width: PositiveInt = 256
    dropout: Rate = 0.1

    @model_validator(mode="after")
    def _heads_share_width(self) -> Self:
        _check_heads(self.width, self.heads)
        return self

    @property
    def layer(self) -> tuple[int, int, int, float]:
        return self.width, self.heads, self.inner_width, self.dropout


class TransformerModel(DocumentModel, Layers):
    encoder_layers: PositiveInt = 2
    decoder_layers: PositiveInt = 2


class DmcaModel(DocumentModel, Layers):
    pattern: Annotated[str, Field(pattern="^[LM]+$")] = "LML"
    block: PositiveInt = 64
    compression: PositiveInt = 3
    predict_source: bool = False


class HierSummModel(TransformerModel):
    encoder_layers: PositiveInt = 1
    global_layers: NonNegativeInt = 1
    paragraphs: PositiveInt = 5
    paragraph_tokens: PositiveInt = 50
    graph: bool = False
    ranker_width: PositiveInt = 32
    ranker_epochs: NonNegativeInt = 2


class HibertShape(Layers):
    """What pre-training and fine-tuning must agree on."""

    width: Annotated[int, Field(ge=2)] = 64
    inner_width: PositiveInt = 128
    dropout: Rate = 0.0
    sentence_layers: PositiveInt = 1
    document_layers: PositiveInt = 2
    vocabulary_size: Annotated[int, Field(ge=300)] = 6000
    sentence_tokens: PositiveInt = 50
    window: PositiveInt = 30
    warm_start: str | None = None
    tune_warm_start: bool = False


class MaskedTraining(Training):
    decoder_layers: PositiveInt = 1
    mask_share: Annotated[float, Field(gt=0, le=1)] = 0.15
    epochs: PositiveInt = 2
    learning_rate: PositiveFloat = 3e-3


class Pretraining(MaskedTraining):
    in_domain: bool = True
    open_domain: str | None = None
    open_domain_epochs: PositiveInt = 1


class HibertPretraining(HibertShape, MaskedTraining):
    """One run."""


class HibertModel(HibertShape, Training):
    pretraining: Pretraining = Pretraining()
    epochs: PositiveInt = 2
    learning_rate: PositiveFloat = 1e-3
    max_sentences: PositiveInt = 6


class HibertDecoding(Settings):
    sentences: PositiveInt | Literal["auto"] = "auto"


def hibert_pretraining(settings: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The settings of each run. `corpus` names another dataset to read."""
    own = dict(settings["pretraining"])
    in_domain, corpus, epochs = map(own.pop, ("in_domain", "open_domain", "open_domain_epochs"))
    own |= {key: settings[key] for key in HibertShape.model_fields}
    return [own | {"corpus": corpus, "epochs": epochs}] * bool(corpus) + [own] * in_domain
