"""Every setting that is not one system's own. The defaults are the `quick` preset."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt

from ledesmith.config.schema import Settings, optional
from ledesmith.errors import UserError
from ledesmith.io.text import known_encoding

TokenizerName = Literal["placeholders", "plain"]
TOKENIZER: TokenizerName = "placeholders"
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
FAST_ENCODER = "Xenova/all-MiniLM-L6-v2"  # the same model, in 8-bit ONNX
CHECKER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
TRACKER = "LEDESMITH_TRACKER"  # hands `tracker` to the jobs, outside what decides a rerun
CONTACT = "LEDESMITH_CONTACT"  # the same for `contact`


def _compiles(pattern: str) -> str:
    try:
        re.compile(f"(?:{pattern})")
    except re.error as error:
        raise ValueError(f"'{pattern}' is not a regular expression ({error.msg})") from None
    return pattern


def _known_encoding(name: str) -> str:
    try:
        return known_encoding(name)
    except UserError as error:
        raise ValueError(str(error)) from None


def _is_odd(size: int) -> int:
    if size % 2 == 0:
        raise ValueError(f"{size} has no middle; use an odd number")
    return size


Kernel = Annotated[PositiveInt, AfterValidator(_is_odd)]
RougeTokenizer = Literal["ascii", "unicode"]
Engine = Literal["fast", "rouge-score", "rouge155"]
Pattern = Annotated[str, AfterValidator(_compiles)]
Share = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(ge=0, lt=1)]
Seed = Annotated[int, Field(ge=0, lt=2**31)]


class Parse(Settings):
    shards: PositiveInt | Literal["auto"] = "auto"
    """The number of parsing jobs. `auto` is one for each 16 MB of file, up to 128; and at most 16
    for a URL, or for gzip and zstd, which every job must read from the top."""
    max_page_mb: PositiveFloat = 4  # Wikipedia itself refuses more than 2 MB of wikitext
    """A larger page is rejected. Earlier revisions do not count."""


class Examples(Settings):
    infobox: bool = True
    """Add the infobox to the source."""
    source_words: PositiveInt = 7500
    """The most words that a source keeps."""
    spacy_model: str | None = None
    """An installed spaCy pipeline that splits the sentences, in place of the tokenizer's rules."""
    drop_leaks: bool = optional(False)
    """Drop the training examples that [repeat](inputs.md#leaks) a `valid` or `test` one."""
    resplit: bool = optional(False)
    """Split a corpus 8:1:1, whatever its columns and file names say."""
    share: Annotated[float, Field(gt=0, le=1)] = optional(1.0)
    """Keep only this share of each split, drawn by a stable hash."""


class Noise(Settings):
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
    """A paragraph that matches one of these regular expressions is NOISE. Each should match
    boilerplate's wording, never a word such as "cookie"."""
    citation_patterns: list[Pattern] = [
        r"\b\d+ ?pp\b|\bpp? ?\. ?\d+",
        r"\bisbn\b|\bdoi ?:",
        r"\b(?:retrieved|accessed|archived)\b[^.]{0,30}\d{4}",
        r"\b\d+ ?(?:\( ?\d+ ?\) ?)?: ?\d+ ?[-–] ?\d+",
        r"\b(?:press|books|publishers?|publishing)\b[ ,.(]{1,3}(?:19|20)\d\d\b",
        r"https?://|\bwww ?\.|\bofficial (?:web ?)?site\b",
    ]
    """These regular expressions find NOISE only in reference sections and `web_text`, since prose
    may quote a book's details."""
    classifier: bool = optional(False)
    """Also take a source's paragraph for NOISE if the [junk classifier](documents.md#junk) does. It
    is for cased, untokenised web text."""
    web_text: str | None = None
    """A file, folder or glob of web text, a paragraph a line, to draw more NOISE from."""


class Tokenized(Settings):
    tokenizer: TokenizerName = optional(TOKENIZER)
    """`placeholders` keeps Gigaword's `##.#`, `<unk>` and `-lrb-` whole, and `plain` does not. A
    stored model keeps its own."""


class Training(Settings):
    epochs: PositiveInt = 12
    """The most epochs to train for."""
    max_steps: PositiveInt | None = None
    """Stop after this many steps, even if epochs remain."""
    batch_size: PositiveInt = 16
    """The number of examples in a step."""
    learning_rate: PositiveFloat = 2e-3
    """The learning rate at the schedule's peak."""
    later_learning_rate: PositiveFloat | None = None
    """This rate replaces `learning_rate` from the second epoch on."""
    schedule: Literal["constant", "linear", "plateau", "steps", "inverse-sqrt"] = "linear"
    """`linear` warms up and falls to 0, `inverse-sqrt` warms up and falls as 1/√step, and `plateau`
    and `steps` multiply by `decay`."""
    warm_up_steps: PositiveInt | None = optional(None)
    """The steps over which the rate rises. If unset, they are 6% of all under `linear` and
    `inverse-sqrt`, and none under the others."""
    decay: Annotated[float, Field(gt=0, le=1)] = optional(0.5)
    """The rate is multiplied by this after each epoch that is no better (`plateau`), or at set
    steps (`steps`)."""
    decay_every: PositiveInt = optional(10_000)
    """The number of steps between decays."""
    decay_from: NonNegativeInt = optional(0)
    """The step of the first decay; with 0, it is `decay_every`."""
    optimizer: Literal["adamw", "sgd", "adadelta"] = optional("adamw")
    """The optimiser to train with. SGD with momentum is Nesterov's."""
    momentum: Rate = optional(0.0)
    """The momentum of SGD."""
    beta2: Rate = optional(0.999)
    """The decay rate of AdamW's second moment."""
    weight_decay: Annotated[float, Field(ge=0)] = 0.01
    """The weight decay, which is decoupled under AdamW and an L2 penalty under the others."""
    clip_norm: PositiveFloat = 2.0
    """The gradient is clipped to this norm."""
    precision: Literal["auto", "fp32"] = optional("auto")
    """`auto` trains in bf16 [where that is quicker](cluster.md#precision)."""
    patience: PositiveInt = 3
    """Stop after this many epochs without a better `valid` loss. The best epoch is kept."""
    seed: Seed = 1
    """The random seed. If unset, the top-level one is used."""


class Detector(Training):
    model: str = SMALL_ENCODER
    """The pretrained encoder to fine-tune."""
    max_tokens: Annotated[int, Field(ge=8)] = 96
    """The most tokens to read of each paragraph."""
    epochs: PositiveInt = 2
    learning_rate: PositiveFloat = 1e-4
    max_paragraphs: PositiveInt | None = 10_000
    """Train on a random sample of this many paragraphs; null trains on all."""
    borrow: str | None = None
    """Use the detector of the dataset with this name, and train none."""
    screen_error: Annotated[float, Field(ge=0, le=0.1)] = 0.007
    """In a corpus of 20,000 paragraphs or more, a linear model labels the plain ones, at the cost
    of about this share of labels; 0 turns it off."""
    shards: PositiveInt = optional(1)
    """The number of jobs that share the labelling. Each fits that linear model for itself."""


class FineTuning(Training):
    model: str = "facebook/bart-base"
    """The pretrained encoder-decoder. T5 models want a `learning_rate` near 0.001, and lack many
    accented letters."""
    fine_tune: bool = True
    """Fine-tune the model; false uses it as it is."""
    prefix: str = ""
    """The text to put before the input, such as "summarize: "."""
    source_tokens: Annotated[int, Field(ge=32)] = 192
    """The most tokens in the input."""
    target_tokens: Annotated[int, Field(ge=8)] = 96
    """A training summary is cut to the whole sentences that fit in this many tokens."""
    epochs: PositiveInt = 1
    batch_size: PositiveInt = 8
    learning_rate: PositiveFloat = 1e-4
    clip_norm: PositiveFloat = 1.0
    label_smoothing: Rate = 0.0
    """The share of each target that is spread over the vocabulary."""
    dropout: bool = False
    """Use the pretrained model's own dropout. A single pass on a CPU is quicker without."""
    freeze_embeddings: bool = True
    """Leave the token vectors untrained, which saves CPU time."""


class WordModel(Tokenized, Training):
    """A generator that is trained from scratch on whole words."""

    width: Annotated[int, Field(ge=2)] = 128
    """The width of the hidden states."""
    embedding_width: PositiveInt = 96
    """The width of the word vectors."""
    dropout: Rate = 0.1
    """The dropout rate in training."""
    vocabulary_size: Annotated[int, Field(ge=10)] = 5000
    """The number of words that can be written without copying."""
    min_documents: PositiveInt = 4
    """The fewest training examples that a vocabulary word must occur in."""
    source_tokens: Annotated[int, Field(ge=2)] = 200
    """The most tokens to read of the title, the infobox and the paragraphs, in that order."""
    target_tokens: PositiveInt = 100
    """A training summary is cut to the whole sentences that fit in this many tokens."""
    rank_paragraphs: bool = False
    """Read the paragraphs by their TF-IDF similarity to the title."""
    copying: bool = True
    """Use a pointer-generator. Without it, `<unk>` is written as the most attended word, and the
    Transformers never write it."""
    word_vectors: str | None = None
    """The [pretrained vectors](systems.md#word-vectors) to start from."""
    label_smoothing: Rate = 0.0
    """The share of each target that is spread over the vocabulary."""
    clip_norm: PositiveFloat = 5.0


class Search(Settings):
    beam_size: PositiveInt = 5
    """The number of hypotheses that the search keeps; 1 is greedy search."""
    min_tokens: NonNegativeInt = 5
    """The fewest tokens in a summary, or in a sentence for `twag` and the `cv-s2d` systems."""
    max_tokens: PositiveInt = 50
    """The most tokens in a summary, or in a sentence for `twag` and the `cv-s2d` systems."""
    length_penalty: Annotated[float, Field(ge=0)] = 1.0
    """Beams are ranked by log-probability over length to this power."""
    no_repeat_ngram: NonNegativeInt = 3
    """Block any n-gram of this length from being written twice; 0 allows repeats."""

    def length_norm(self, length: int) -> float:
        """What a hypothesis's log-probability is divided by."""
        return float(length**self.length_penalty)


class WordSearch(Search):
    echo_window: NonNegativeInt = optional(4)
    """Block a word from coming twice in a row, and a content word from coming again within this
    many tokens, unless the source repeats it so; 0 allows both."""


class Retrieval(Settings):
    engine: Literal["auto", "lucene", "bm25s"] = "auto"
    """The search engine to use. `auto` is Lucene if there is a Java 21."""
    candidates: PositiveInt = 30
    """The number of templates to retrieve for each example."""
    k1: PositiveFloat = 2.0
    """The term-frequency saturation of BM25. With Anserini's `k1` of 0.9 and `b` of 0.4, the
    longest articles are the top hits for most queries."""
    b: Share = 1.0
    """The length normalisation of BM25."""
    shards: PositiveInt | Literal["auto"] = "auto"
    """The number of retrieval jobs. `auto` is one for each 32 MB of corpus or 16 parsing jobs, up
    to 128."""
    query_terms: Annotated[int, Field(ge=1, le=1024)] = 64  # Lucene's clause limit
    """A source's query is made of this many terms, those with the highest TF-IDF."""
    near_copy: Annotated[float, Field(gt=0, le=1)] = 0.8
    """A training example retrieves no example whose source or summary has this Jaccard overlap with
    its own."""


class Reranker(Training):
    similarity: Literal["euclidean", "dot", "bilinear"] = "euclidean"
    """The measure of similarity between a source's word and a template's."""
    width: PositiveInt = 64
    """The width of the word vectors and the convolutions."""
    blocks: PositiveInt = 1
    """The number of gated convolutions."""
    kernel: Kernel = 3
    """The size of each convolution, which must be odd."""
    k_max: PositiveInt = 10
    """The number of best matches that are pooled."""
    search_score: bool = True
    """Add the BM25 score, which a small corpus needs."""
    dropout: Rate = 0.0
    """The dropout rate in training."""
    buckets: Annotated[int, Field(ge=2)] = 1 << 15
    """Stems are hashed into this many vectors."""
    source_tokens: PositiveInt = 200
    """The most tokens to read of a source."""
    template_tokens: PositiveInt = 50
    """The most tokens to read of a template."""
    sampled: PositiveInt = 8
    """The number of candidate templates that each training step scores."""
    epochs: PositiveInt = 12
    max_steps: PositiveInt | None = 2097
    batch_size: PositiveInt = 48
    learning_rate: PositiveFloat = 3e-3


class Lda(Settings):
    topic_counts: Annotated[list[Annotated[int, Field(ge=2)]], Field(min_length=1)] = [10, 20, 30]
    """The numbers of topics to try. The one with the best c_v coherence is kept."""
    passes: PositiveInt = 5
    """The number of passes over the training summaries."""
    alpha: PositiveFloat = 0.001
    """The Dirichlet prior on a sentence's topics."""
    min_sentences: PositiveInt = 3
    """The fewest training sentences that a word must occur in."""
    seed: Seed = 1
    """The random seed. If unset, the top-level one is used."""


class Scoring(Settings):
    engine: Engine = "fast"
    """The implementation of [ROUGE](evaluation.md#metrics)."""
    tokenizer: RougeTokenizer = optional("ascii")
    """ROUGE's tokens: `ascii`, stemmed as in the papers, or `unicode` for other languages."""
    baseline: str | None = None
    """The system that paired tests compare with. If unset, it is `lead`, or else the first
    system."""
    entity_model: str | None = "dslim/distilbert-NER"
    """The model that finds entities for NEW_NE, or `spacy:NAME` for an installed pipeline; null
    leaves the metric out."""
    support_model: str | None = "cross-encoder/nli-deberta-v3-xsmall"
    """The entailment model that judges support; null leaves the metric out. It differs from
    `ledesmith`'s checker, which would be judging its own work."""
    topic_model: str | None = FAST_ENCODER
    """The sentence encoder for topic coverage; null leaves the metric out."""
    bertscore_model: str | None = None
    """Name an encoder, such as `FacebookAI/roberta-large`, to add BERTScore."""
    shards: PositiveInt = optional(1)
    """The number of jobs that share the scoring of each system."""

    def models(self) -> dict[str, str]:
        """Return the hub models and model folders that scoring loads, by their keys."""
        names = {
            "entity_model": self.entity_model,
            "support_model": self.support_model,
            "topic_model": self.topic_model,
            "bertscore_model": self.bertscore_model,
        }
        return {k: name for k, name in names.items() if name and not name.startswith("spacy:")}


class Columns(Settings):
    source: str | None = None
    """The column that holds the source, where its name is not [a usual
    one](inputs.md#your-own-pairs)."""
    summary: str | None = None
    """The column that holds the summary."""
    title: str | None = None
    """The column that holds the title."""
    id: str | None = None
    """The column that holds the id."""
    split: str | None = None
    """The column that holds the split."""
    references: str | None = optional(None)
    """The column that holds a list of [alternative summaries](inputs.md#several-references)."""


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
    """An installed spaCy pipeline with a parser, which gives the tags, facts and lemmas."""
    scoring: Scoring = Scoring()
    evaluate_on: Literal["test", "valid"] = optional("test")
    """The split that is decoded, scored and reported. Tune on `valid`."""
    max_rejects: Share | Literal["auto"] = "auto"
    """The share of pages or rows that [may be rejected](inputs.md#bad-input)."""


class Dataset(Shared):
    base: str | None = None
    """The name of another dataset, whose keys this one inherits."""
    kind: Literal["wikipedia", "wikicatsum", "pairs"] = "wikipedia"
    """The kind of [input](inputs.md) that `path` holds."""
    path: str = ""
    """The file, folder or glob to read, here or under `hf://datasets/OWNER/NAME/`. A dump may also
    be a URL, or `sample`."""
    test_set: str | None = None
    """In [Gigaword's folder](inputs.md#gigaword-and-duc), test on `DUC2003` or `DUC2004` in place
    of `Giga`."""
    checksum: str | None = None
    """The checksum of a dump that is named by its URL, in place of the one that Wikimedia lists."""
    domain: str = "general"
    """The name of a built-in [domain](domains.md), or the path of a YAML file."""
    select: str = "domain"
    """The pages to keep: those of the `domain`, `all`, or those in a file of titles."""
    labels: PositiveInt = 20
    """This many of the commonest section labels may have a topic."""
    topics: Literal["domain", "auto", "similarity"] | None = None
    """The way in which topics are found. If unset, it is `domain`, or `similarity` for a corpus
    without headings."""
    similarity_model: str = SMALL_ENCODER
    """The sentence encoder for `topics: auto` and `topics: similarity`."""
    topic_count: Annotated[int, Field(ge=2)] | None = None
    """The number of topics for `topics: auto`, in place of the one with the best silhouette."""
    dump: str | None = None
    """The dump to train the detector on, for `kind: wikicatsum`."""
    columns: Columns = Columns()
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    """The encoding of a `pairs` or `wikicatsum` corpus, such as `cp1251`, where it is not found
    rightly."""
    systems: list[str] = ["lead", "oracle", "template-first", "topic-extract", "twag"]
    """The names of the systems and variants to run."""


class Config(Shared):
    datasets: dict[str, dict[str, Any] | None] = {}
    """Each key names a dataset, and holds its settings."""
    systems: dict[str, dict[str, Any] | None] | None = None
    """Each key holds a system's settings, or names a variant or [a system of your own](plugins.md)
    with `base`."""
    preset: Literal["quick", "paper"] = "quick"
    """`quick` suits a laptop, and `paper` has the published sizes. Any key that you set wins."""
    seed: Seed = 1
    """The random seed of the detector, the reranker, LDA and every trained system that sets
    none."""
    tracker: Literal["tensorboard", "wandb"] | None = None
    """The service to which training also logs its [curves](workflow.md#watching-a-run). Changing it
    reruns nothing."""
    contact: Annotated[str, Field(pattern=r"^[ -~]+$")] | None = None
    """Your e-mail address or URL, in ASCII, for the User-Agent of a dump's download. Wikimedia asks
    for one."""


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
