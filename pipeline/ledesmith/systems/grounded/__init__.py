"""The `ledesmith` system: a pretrained generator, guided by topics and held to its sources."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import NonNegativeInt, PositiveInt, model_validator

from ledesmith.api import System
from ledesmith.config.settings import CHECKER, FineTuning, Share
from ledesmith.systems import bart
from ledesmith.systems.bart import BartDecoding

_WHOLE_ONLY = ("grounding", "select", "definition", "template")


class GroundedTraining(FineTuning):
    """How `ledesmith` is built and trained."""

    design: Literal["sentences", "whole"] = "sentences"
    """Plan a lead and write its `sentences` one by one, or write a `whole` abstract at once.
    Changing a key that only `whole` has chooses that."""
    cut_targets: bool = True
    """Under `sentences`, learn only the part of each sentence that its evidence supports."""
    rewrite_prose: bool = False
    """Under `sentences`, have the model rewrite the sources' sentences too, and not only write
    from fields and excerpts. A small model garbles them."""
    without_infobox: Share = 0
    """Under `sentences`, withhold the infobox from this share of the examples, for a model that
    will meet sources with none."""
    max_examples: PositiveInt | None = None
    """Under `sentences`, train on only so many examples, drawn by a stable hash."""
    grounding: bool = True
    """Under `whole`, blank the template's names and numbers, revise the targets, and constrain,
    check and fill the output."""
    drop_noise: bool = True
    """Leave the paragraphs whose topic is NOISE out of the input."""
    select: bool = True
    """Under `whole`, share the budget among the topics, best sentences first; false reads from the
    top."""
    definition: bool = True
    """Under `whole`, read the [composed definition](summarize.md#how-it-writes)."""
    template: bool = True
    """Under `whole`, read the top template."""
    template_tokens: PositiveInt = 20
    """Under `whole`, the most tokens to read of the template."""
    topic_tags: bool = True
    """Plan by topic. Under `whole`, mark the input by topic, and write one before each sentence."""

    @model_validator(mode="before")
    @classmethod
    def _design_follows_the_keys(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        changed = [
            k for k in _WHOLE_ONLY if k in values and values[k] != cls.model_fields[k].default
        ]
        if changed and values.get("design") == "sentences":
            raise ValueError(f"`{changed[0]}` is for `design: whole`; remove one of the two")
        return {"design": "whole"} | values if changed else values


class GroundedDecoding(BartDecoding):
    """How `ledesmith` decodes."""

    topics: list[str] = []
    """Write only on these topics."""
    without_topics: list[str] = []
    """Leave these topics out."""
    constrain: bool = True
    """Write only names and numbers that the sources hold."""
    checker: str | None = CHECKER
    """The entailment [model](verify.md#how-it-judges) that cites or replaces each sentence;
    null checks nothing."""
    min_support: Share = 0.5
    """The least [confidence](verify.md#how-it-judges) with which a sentence passes."""
    min_rewrite_support: Share = 0.92
    """Under `sentences`, a source's sentence that is shortened or rewritten needs this much, or it
    is quoted. So does an opening that `summarize` has written from prose alone."""
    words: PositiveInt | None = None
    """Under `sentences`, the most words in a lead. If unset, the plan decides."""
    min_words: NonNegativeInt = 30
    """A shorter abstract is filled up with the best source sentences."""
    no_repeat_ngram: NonNegativeInt = 6  # a topic's tag comes again and again


PAPER = bart.PAPER | {"template_tokens": 64}


def _is_whole(settings: Mapping[str, Any]) -> bool:
    return bool(settings.get("design", "whole") == "whole")  # as a model folder without the key is


SYSTEM = System(
    f"{__name__}.system",
    "A pretrained writer that follows a learnt plan. Every sentence is checked and cited.",
    GroundedDecoding,
    GroundedTraining,
    needs=("domain",),
    needs_if={
        "topics": lambda own: _is_whole(own) or own["topic_tags"] or own["drop_noise"],
        "templates": lambda own: _is_whole(own) and own["template"],
        "alignment": lambda own: not _is_whole(own),
    },
    models=("model", "checker"),
    paper=PAPER,
    train_version=4,
    decode_version=4,
)
