"""The contract between Ledesmith and a system, built in or not. docs/plugins.md has examples.

This module imports neither torch nor pyarrow, so a run is planned without them.
"""

import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NotRequired, Protocol, TypedDict

from ledesmith.config.schema import Settings

__all__ = ["Citation", "Example", "Need", "Prediction", "Predictor", "Settings", "System"]

# "reranked" is the templates with Fast Rerank's scores; "lda" labels the summaries' sentences, and
# "alignment" gives their evidence.
Need = Literal["topics", "templates", "reranked", "lda", "tags", "domain", "alignment"]
Condition = Callable[[Mapping[str, Any]], bool]  # on a system's settings

_MODEL_THREADS = 8


@dataclass(frozen=True)
class Citation:
    """The words of a source that bear a sentence out, and where they stand."""

    source: str
    place: str
    quote: str


class Example(TypedDict):
    """A row of the `examples` table, with its rows of each table that the system needs."""

    id: str
    title: str
    paragraphs: list[str]
    sentence_starts: list[list[int]]  # character offsets in each paragraph
    has_facts: bool  # the last paragraph is the infobox
    summary: list[str]  # empty in decoding, unless the system is an upper bound
    pile: NotRequired[list[str] | None]  # where the source is several documents, each one whole
    topics: NotRequired[list[dict[str, Any]]]
    templates: NotRequired[list[dict[str, Any]]]
    tags: NotRequired[list[dict[str, Any]]]
    lda: NotRequired[list[dict[str, Any]]]
    alignment: NotRequired[list[dict[str, Any]]]


class Prediction(TypedDict):
    """A row of the `predictions` table. `topics` and `citations` have an entry a sentence."""

    id: str
    summary: list[str]
    topics: NotRequired[list[str]]
    citations: NotRequired[list[list[Citation | dict[str, str]]]]


class Predictor(Protocol):
    """A system that is open and ready to write."""

    def predict(self, examples: Iterable[Example], settings: Any) -> Iterable[Prediction]:
        """Yield a prediction for each example, under the system's decoding settings."""


@dataclass(frozen=True)
class System:
    """What the workflow must know of a system, and where its code is.

    `module` is the code, or its name as "package.module" or "package.module:NAME"; a bare name is
    a module of `ledesmith.systems`. By name, it is imported only by the jobs that run it. The code
    has one of these:

        predict(examples, settings)                 it is a `Predictor` as it stands
        open(settings) -> Predictor                 called once a job
        train(corpus, settings, checkpoints, folder) -> card, and load(folder, card) -> Predictor

    or it is a function, or a class with `__call__`, from one example to its summary.
    """

    module: Any
    about: str = ""
    decoding: type[Settings] = Settings
    training: type[Settings] | None = None  # a system without these is not trained
    needs: Sequence[Need] = ()
    needs_if: Mapping[Need, Condition] = field(default_factory=dict)
    models: Sequence[str] = ()  # the settings that name a pretrained model, to be fetched first
    files: Sequence[str] = ()  # the settings that name an outside file
    paper: dict[str, Any] = field(default_factory=dict)  # what `preset: paper` changes
    upper_bound: bool = False  # it reads the reference
    upper_bound_if: Condition | None = None
    # From the training settings, those of each pre-training run, which `pretrain` is given in turn.
    pretraining: Callable[[Mapping[str, Any]], list[dict[str, Any]]] | None = None
    extractive: bool = False  # every sentence is the source's own
    # Raise one whenever the same settings would give other results; that stage then reruns.
    train_version: int = 1
    decode_version: int = 1
    gpu: bool | None = None  # by default, only a trained system asks for one
    threads: int | None = None  # by default, 8 for a trained system and 1 for any other
    network: bool = False  # its jobs run where Snakemake does, as compute nodes may be offline
    sharded: bool = False  # its decoding has the setting `shards`, a number of jobs
    # From a system's settings, the fields above that differ under them.
    changes: Callable[[Mapping[str, Any]], Mapping[str, Any]] | None = None
    # "package.module:NAME" of a function that is given the settings before a run starts, and
    # raises `UserError` if the system's jobs would fail.
    probe: str | None = None

    @property
    def wanted_gpus(self) -> int:
        """The number of GPUs that each of its jobs asks for."""
        return int(self.training is not None if self.gpu is None else self.gpu)

    @property
    def wanted_threads(self) -> int:
        """The number of threads that each of its jobs asks for."""
        return self.threads or (_MODEL_THREADS if self.training else 1)

    def needs_under(self, settings: Mapping[str, Any]) -> list[Need]:
        """Return what the system needs with these training and decoding settings."""
        return [*self.needs, *(need for need, holds in self.needs_if.items() if holds(settings))]

    def under(self, settings: Mapping[str, Any]) -> "System":
        """Return the system as these settings make it, which may be an upper bound."""
        changes = dict(self.changes(settings)) if self.changes else {}
        if self.upper_bound_if and self.upper_bound_if(settings):
            changes["upper_bound"] = True
        return replace(self, **changes) if changes else self

    def code(self) -> Any:
        """Return the system's code, importing it if it is given by name."""
        if not isinstance(self.module, str):
            return self.module
        name = f"ledesmith.systems.{self.module}" if self.module.isidentifier() else self.module
        return pkgutil.resolve_name(name if ":" in name else f"{name}:")
