"""Every system, with what the workflow must know of it. This module imports no torch.

A system's module has `predict(examples, settings)`, which yields a prediction for each example.
A trained one has `train(...)` and `load(folder)` instead, and what it loads has `predict`.
"""

import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from ledesmith.config.schema import Settings
from ledesmith.config.settings import CHECKER, FAST_ENCODER, FineTuning, Search, Share, Training

Need = Literal["topics", "templates", "domain"]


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
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.3
    vocabulary_size: Annotated[int, Field(ge=10)] = 8000
    min_documents: PositiveInt = 4
    topic_tokens: PositiveInt = 100
    max_sentences: PositiveInt = 6
    sentence_tokens: PositiveInt = 50
    selective_read: bool = True


class TwagDecoding(Search):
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


_FULL_SIZE_FINE_TUNING = {
    "source_tokens": 1024,
    "target_tokens": 256,
    "epochs": 5,
    "learning_rate": 3e-5,
    "label_smoothing": 0.1,
    "dropout": True,
    "freeze_embeddings": False,
    "beam_size": 5,
    "max_tokens": 256,
}


@dataclass(frozen=True)
class System:
    module: str
    about: str
    decoding: type[Settings] = Settings
    training: type[Settings] | None = None
    needs: tuple[Need, ...] = ()
    # A need that these settings can do without, and the test of whether they have it.
    needs_if: Mapping[Need, Callable[[Mapping[str, Any]], bool]] = field(default_factory=dict)
    models: tuple[str, ...] = ()  # the settings that name a pretrained model, to be fetched first
    files: tuple[str, ...] = ()  # the settings that name an outside file
    paper: dict[str, Any] = field(default_factory=dict)  # what `preset: paper` changes
    upper_bound: bool = False  # it reads the reference
    extractive: bool = False  # every sentence is the source's own
    # Raise one whenever the same settings would give other results; that stage then reruns.
    train_version: int = 1
    decode_version: int = 1

    def code(self) -> ModuleType:
        return importlib.import_module(f"ledesmith.systems.{self.module}")


SYSTEMS = {
    "lead": System("lead", "The source's first sentences.", Lead, extractive=True),
    "title-lead": System(
        "title_lead",
        "A control: the title and the domain's noun as a sentence, then the source's first two.",
        TitleLead,
        needs=("domain",),
    ),
    "lexrank": System(
        "lexrank", "The source sentences that are most like the others.", LexRank, extractive=True
    ),
    "oracle": System(
        "oracle",
        "The source sentences that best match the reference; a generator can do better.",
        Oracle,
        upper_bound=True,
        extractive=True,
    ),
    "external": System("external", "Predictions made elsewhere.", External, files=("path",)),
    "template-first": System(
        "template",
        "The summary of the most similar training example. It is about another subject.",
        needs=("templates",),
    ),
    "template-max": System(
        "template_max",
        "The retrieved summary that best matches the reference. It is about another subject.",
        TemplateMax,
        needs=("templates",),
        upper_bound=True,
    ),
    "topic-extract": System(
        "topic_extract",
        "What `ledesmith summarize` writes: a definition, then each topic's best source sentence.",
        TopicExtract,
        needs=("domain",),
        needs_if={"topics": lambda settings: settings["topics"] == "detector"},
        models=("encoder",),
        decode_version=2,
    ),
    "twag": System(
        "twag",
        "A topic-guided pointer-generator, trained from scratch (ACL 2021).",
        TwagDecoding,
        TwagModel,
        needs=("topics",),
        paper={
            "width": 512,
            "embedding_width": 300,
            "attention_width": 512,
            "vocabulary_size": 50_000,
            "min_documents": 1,
            "topic_tokens": 400,
            "max_sentences": 15,
            "sentence_tokens": 100,
            "selective_read": False,
            "epochs": 10,
            "learning_rate": 1e-4,
            "later_learning_rate": 1e-5,
            "schedule": "constant",
            "weight_decay": 1e-6,
            "patience": 10,
            "min_tokens": 10,
            "max_tokens": 100,
            "no_repeat_ngram": 0,
            "stop_rule": "step",
        },
    ),
    "bart": System(
        "bart",
        "A pretrained encoder-decoder, fine-tuned on the source's first tokens.",
        BartDecoding,
        FineTuning,
        models=("model",),
        paper=_FULL_SIZE_FINE_TUNING,
    ),
    "ledesmith": System(
        "grounded",
        "A pretrained generator, guided by topics, whose every sentence is checked and cited.",
        GroundedDecoding,
        GroundedModel,
        needs=("topics", "domain"),
        needs_if={"templates": lambda settings: settings["template"]},
        models=("model", "checker"),
        paper=_FULL_SIZE_FINE_TUNING | {"template_tokens": 64},
    ),
}
