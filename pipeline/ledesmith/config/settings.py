"""Every setting that is not one system's own. The defaults are the `quick` preset."""

import codecs
import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt

from ledesmith.config.schema import Settings, optional

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
FAST_ENCODER = "Xenova/all-MiniLM-L6-v2"  # the same model, in 8-bit ONNX
CHECKER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


def _compiles(pattern: str) -> str:
    try:
        re.compile(f"(?:{pattern})")
    except re.error as error:
        raise ValueError(f"'{pattern}' is not a regular expression ({error.msg})") from None
    return pattern


def _known_encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError(f"'{name}' is not an encoding; try utf-8 or cp1252") from None


def _is_odd(size: int) -> int:
    if size % 2 == 0:
        raise ValueError(f"{size} has no middle; use an odd number")
    return size


Kernel = Annotated[PositiveInt, AfterValidator(_is_odd)]
Engine = Literal["fast", "rouge-score", "rouge155"]
Pattern = Annotated[str, AfterValidator(_compiles)]
Share = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(ge=0, lt=1)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]


class Parse(Settings):
    shards: PositiveInt | Literal["auto"] = "auto"
    max_page_mb: PositiveFloat = 4  # Wikipedia itself refuses more than 2 MB of wikitext


class Examples(Settings):
    infobox: bool = True
    source_words: PositiveInt = 7500
    spacy_model: str | None = None


class Noise(Settings):
    # Each matches the wording of boilerplate, never a bare word such as "cookie" or "copyright".
    patterns: list[Pattern] = [
        r"\b(?:we|(?:this|our) (?:web ?)?site) (?:also )?uses? cookies",
        r"\b(?:our (?:use of cookies|cookies? policy)|you (?:agree|consent) to [^.]{0,40}cookies)",
        r"\b(?:please enable|you must enable|you need to enable) (?:cookies|javascript)",
        r"(?:^|[.|] )(?:accept (?:all )?cookies|cookie settings)\b",
        r"(?:©|(?:^|[.|] |else )copyright) ?(?:© ?|\( ?c ?\) ?)?(?:19|20)\d\d(?! was| is)",
        r"(?:^|[.|] )all rights reserved ?(?:\.|$)",
        r"\b(?:href|src) ?= ?[\"']|< ?/? ?(?:html|div|script)\b[^>]* ?= |\bhtml public\b",
        r"\burltoken\b",
        r"\[ ?(?:details|maps) ?\]",
        r"\bthis (?:page|article|text|list) (?:is|was|has been) automatically generated",
    ]
    # Prose may quote a book's details, so these are tried on reference sections and web text only.
    citation_patterns: list[Pattern] = [
        r"\b\d+ ?pp\b|\bpp? ?\. ?\d+",
        r"\bisbn\b|\bdoi ?:",
        r"\b(?:retrieved|accessed|archived)\b[^.]{0,30}\d{4}",
        r"\b\d+ ?(?:\( ?\d+ ?\) ?)?: ?\d+ ?[-–] ?\d+",
        r"\b(?:press|books|publishers?|publishing)\b[ ,.(]{1,3}(?:19|20)\d\d\b",
        r"https?://|\bwww ?\.|\bofficial (?:web ?)?site\b",
    ]
    web_text: str | None = None


class Training(Settings):
    epochs: PositiveInt = 12
    max_steps: PositiveInt | None = None
    batch_size: PositiveInt = 16
    learning_rate: PositiveFloat = 2e-3
    later_learning_rate: PositiveFloat | None = None
    schedule: Literal["constant", "linear", "plateau", "steps", "inverse-sqrt"] = "linear"
    warm_up_steps: PositiveInt | None = optional(None)
    decay: Annotated[float, Field(gt=0, le=1)] = optional(0.5)
    decay_every: PositiveInt = optional(10_000)
    decay_from: NonNegativeInt = optional(0)
    optimizer: Literal["adamw", "sgd", "adadelta"] = optional("adamw")
    momentum: Rate = optional(0.0)
    beta2: Rate = optional(0.999)
    weight_decay: Annotated[float, Field(ge=0)] = 0.01
    clip_norm: PositiveFloat = 2.0
    patience: PositiveInt = 3
    seed: Seed = 1


class Detector(Training):
    model: str = SMALL_ENCODER
    max_tokens: Annotated[int, Field(ge=8)] = 96
    epochs: PositiveInt = 2
    learning_rate: PositiveFloat = 1e-4
    max_paragraphs: PositiveInt | None = 10_000
    borrow: str | None = None
    screen_error: Annotated[float, Field(ge=0, le=0.1)] = 0.007


class FineTuning(Training):
    model: str = "facebook/bart-base"
    fine_tune: bool = True
    prefix: str = ""
    source_tokens: Annotated[int, Field(ge=32)] = 192
    target_tokens: Annotated[int, Field(ge=8)] = 96
    epochs: PositiveInt = 1
    batch_size: PositiveInt = 8
    learning_rate: PositiveFloat = 1e-4
    clip_norm: PositiveFloat = 1.0
    label_smoothing: Rate = 0.0
    dropout: bool = False
    freeze_embeddings: bool = True


class WordModel(Training):
    """A generator that is trained from scratch on whole words."""

    width: Annotated[int, Field(ge=2)] = 128
    embedding_width: PositiveInt = 96
    dropout: Rate = 0.1
    vocabulary_size: Annotated[int, Field(ge=10)] = 5000
    min_documents: PositiveInt = 4
    source_tokens: Annotated[int, Field(ge=2)] = 200
    target_tokens: PositiveInt = 100
    rank_paragraphs: bool = False
    copying: bool = True
    word_vectors: str | None = None
    label_smoothing: Rate = 0.0
    clip_norm: PositiveFloat = 5.0


class Search(Settings):
    beam_size: PositiveInt = 5
    min_tokens: NonNegativeInt = 5
    max_tokens: PositiveInt = 50
    length_penalty: Annotated[float, Field(ge=0)] = 1.0
    no_repeat_ngram: NonNegativeInt = 3

    def length_norm(self, length: int) -> float:
        """What a hypothesis's log-probability is divided by."""
        return float(length**self.length_penalty)


class WordSearch(Search):
    echo_window: NonNegativeInt = optional(4)


class Retrieval(Settings):
    engine: Literal["auto", "lucene", "bm25s"] = "auto"
    candidates: PositiveInt = 30
    # With Anserini's 0.9 and 0.4, the longest articles are the top hits for most queries.
    k1: PositiveFloat = 2.0
    b: Share = 1.0
    shards: PositiveInt | Literal["auto"] = "auto"
    query_terms: Annotated[int, Field(ge=1, le=1024)] = 64  # Lucene's clause limit
    near_copy: Annotated[float, Field(gt=0, le=1)] = 0.8


class Reranker(Training):
    similarity: Literal["euclidean", "dot", "bilinear"] = "euclidean"
    width: PositiveInt = 64
    blocks: PositiveInt = 1
    kernel: Kernel = 3
    k_max: PositiveInt = 10
    search_score: bool = True
    dropout: Rate = 0.0
    buckets: Annotated[int, Field(ge=2)] = 1 << 15
    source_tokens: PositiveInt = 200
    template_tokens: PositiveInt = 50
    sampled: PositiveInt = 8
    epochs: PositiveInt = 12
    max_steps: PositiveInt | None = 2097
    batch_size: PositiveInt = 48
    learning_rate: PositiveFloat = 3e-3


class Lda(Settings):
    topic_counts: Annotated[list[Annotated[int, Field(ge=2)]], Field(min_length=1)] = [10, 20, 30]
    passes: PositiveInt = 5
    alpha: PositiveFloat = 0.001
    min_sentences: PositiveInt = 3
    seed: Seed = 1


class Scoring(Settings):
    engine: Engine = "fast"
    baseline: str | None = None
    entity_model: str | None = "dslim/distilbert-NER"
    # Not CHECKER, or the `ledesmith` system would be judged by the model that filtered it.
    support_model: str | None = "cross-encoder/nli-deberta-v3-xsmall"
    topic_model: str | None = FAST_ENCODER
    bertscore_model: str | None = None


class Columns(Settings):
    source: str | None = None
    summary: str | None = None
    title: str | None = None
    id: str | None = None
    split: str | None = None


class Shared(Settings):
    """What may be set for all datasets at the top of the config, and for one in its entry."""

    parse: Parse = Parse()
    examples: Examples = Examples()
    noise: Noise = Noise()
    detector: Detector = Detector()
    retrieval: Retrieval = Retrieval()
    reranker: Reranker = Reranker()
    lda: Lda = Lda()
    tagger: str | None = None
    scoring: Scoring = Scoring()
    max_rejects: Share | Literal["auto"] = "auto"


class Dataset(Shared):
    base: str | None = None
    kind: Literal["wikipedia", "wikicatsum", "pairs"] = "wikipedia"
    path: str = ""
    checksum: str | None = None
    domain: str = "general"
    select: str = "domain"
    labels: PositiveInt = 20
    topics: Literal["domain", "auto", "similarity"] | None = None
    similarity_model: str = SMALL_ENCODER
    topic_count: Annotated[int, Field(ge=2)] | None = None
    dump: str | None = None
    columns: Columns = Columns()
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    systems: list[str] = ["lead", "oracle", "template-first", "topic-extract", "twag"]


class Config(Shared):
    datasets: dict[str, dict[str, Any] | None] = {}
    systems: dict[str, dict[str, Any] | None] | None = None
    preset: Literal["quick", "paper"] = "quick"
    seed: Seed = 1


PAPER = {
    "detector": {
        "model": "albert/albert-base-v2",
        "max_tokens": 100,
        "epochs": 4,
        "batch_size": 32,
        "learning_rate": 3e-5,
        "max_paragraphs": None,
        "screen_error": 0,
    },
    "reranker": {
        "width": 300,
        "blocks": 4,
        "search_score": False,
        "dropout": 0.1,
        "buckets": 1 << 17,
        "sampled": 30,
        "epochs": 2,
        "max_steps": None,
        "learning_rate": 1e-3,
        "schedule": "steps",
        "decay": 0.1,
        "weight_decay": 3e-6,
    },
    "lda": {"topic_counts": list(range(10, 100, 10)), "passes": 50},
    "scoring": {"entity_model": "dslim/bert-base-NER"},
}
