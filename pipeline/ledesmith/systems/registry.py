"""Every system, with what the workflow must know of it. This module imports no torch.

A system's module has `predict(examples, settings)`, which yields a prediction for each example.
A trained one has `train(...)` and `load(folder)` instead, and what it loads has `predict`.
"""

import importlib
from dataclasses import dataclass, field
from types import ModuleType
from typing import Annotated, Any, Literal

from pydantic import Field, PositiveInt

from ledesmith.config.schema import Settings
from ledesmith.config.settings import Search, Share, Training


class Lead(Settings):
    sentences: PositiveInt = 3


class Oracle(Settings):
    max_sentences: PositiveInt = 15


class TopicExtract(Settings):
    words: PositiveInt = 80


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


@dataclass(frozen=True)
class System:
    module: str
    about: str
    decoding: type[Settings] = Settings
    training: type[Settings] | None = None
    needs: tuple[Literal["topics", "templates"], ...] = ()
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
    "oracle": System(
        "oracle",
        "The source sentences that best match the reference; a generator can do better.",
        Oracle,
        upper_bound=True,
        extractive=True,
    ),
    "template-first": System(
        "template",
        "The summary of the most similar training example. It is about another subject.",
        needs=("templates",),
    ),
    "topic-extract": System(
        "topic_extract",
        "The best source sentences for each detected topic.",
        TopicExtract,
        needs=("topics",),
        extractive=True,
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
}
