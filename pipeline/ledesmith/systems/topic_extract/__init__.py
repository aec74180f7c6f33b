"""What `ledesmith summarize` writes, as a system of the pipeline."""

from typing import Literal

from pydantic import PositiveInt

from ledesmith.api import System
from ledesmith.config.schema import Settings
from ledesmith.config.settings import FAST_ENCODER


class Extracting(Settings):
    """How `ranker` decodes."""

    words: PositiveInt = 100
    """The most words in an abstract."""


class RankerTraining(Settings):
    """How `ranker` is fitted."""

    trees: PositiveInt = 200
    """The number of boosted trees that score a sentence."""
    max_examples: PositiveInt = 5000
    """The most training examples that are read."""
    encoder: str = FAST_ENCODER
    """The sentence encoder, which may be ONNX."""


class TopicExtract(Extracting):
    """The settings of `topic-extract`."""

    topics: Literal["similarity", "detector"] = "similarity"
    """Paragraphs get their topics by `similarity` to the domain's descriptions, or from the
    dataset's `detector`."""
    encoder: str = FAST_ENCODER
    """The sentence encoder, which may be ONNX."""


SYSTEM = System(
    f"{__name__}.system:TopicExtractor",
    "What `ledesmith summarize` writes: an opening, then the source sentences that add most.",
    TopicExtract,
    needs=("domain",),
    needs_if={"topics": lambda settings: settings["topics"] == "detector"},
    models=("encoder",),
    decode_version=4,
)
RANKER = System(
    f"{__name__}.system",
    "`topic-extract` with a sentence ranker that is fitted to the dataset.",
    Extracting,
    RankerTraining,
    needs=("domain",),
    models=("encoder",),
    gpu=False,
    threads=2,
)
