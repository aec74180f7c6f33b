"""Re3Sum: Retrieve, Rerank and Rewrite (Cao et al., ACL 2018)."""

from typing import Literal

from pydantic import PositiveInt

from ledesmith.api import System
from ledesmith.systems import seq2seq
from ledesmith.systems.settings import (
    TemplateChoice,
    TemplateDecoding,
    TemplateTraining,
    picks_by_reference,
)


class Re3SumTraining(TemplateTraining):
    """How `re3sum` is built and trained."""

    sampled: PositiveInt = 4
    """The number of candidate templates that each training step scores."""
    search_score: bool = True
    """Add the BM25 score to the saliency."""
    train_template: Literal["first", "max"] = "first"
    """The template that training rewrites. The paper's is `max`, but a small model that trains on
    the best learns to trust any template."""
    copy_template: bool = False
    """Let the pointer copy from the template too, which brings in other stories' names."""


class Re3SumDecoding(TemplateDecoding):
    """How `re3sum` chooses a template and rewrites it."""

    template: TemplateChoice | None = None


PAPER = seq2seq.PAPER | {
    "sampled": 30,
    "search_score": False,
    "train_template": "max",
    "scale_bilinear": False,
}

SYSTEM = System(
    f"{__name__}.network:Re3Sum",
    "Reranks retrieved summaries, and rewrites the best (ACL 2018).",
    Re3SumDecoding,
    Re3SumTraining,
    needs=("templates",),
    upper_bound_if=picks_by_reference,
    paper=PAPER,
    decode_version=2,
)
