"""A chat model as a system: `llm` uses one as it is, and `llm-tuned` fine-tunes one first."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from ledesmith.api import Settings, System
from ledesmith.config.chat import ChatWriting, Generating, Prompting
from ledesmith.config.settings import CHECKER, FAST_ENCODER, Training


class Grounding(Settings):
    """What the two systems share in decoding."""

    grounding: bool = True
    """Check, mend and cite every sentence; false gives the model's own text."""
    checker: str = CHECKER
    """The entailment [model](verify.md#how-it-judges) that checks each sentence."""
    encoder: str = FAST_ENCODER
    """The sentence encoder, which may be ONNX."""
    shards: PositiveInt = 1
    """The number of decoding jobs, each with a share of the examples."""


class LlmDecoding(Grounding, ChatWriting):
    """The settings of `llm`."""

    local_jobs: bool = True
    """Jobs with an `endpoint` run where Snakemake does. False sends them to the cluster, whose
    nodes must then reach it."""


class TunedTraining(Prompting, Training):
    """How `llm-tuned` is trained."""

    model: str = "HuggingFaceTB/SmolLM2-360M-Instruct"
    """A decoder-only hub model or folder with a chat template."""
    encoder: str = FAST_ENCODER
    """The sentence encoder, which may be ONNX."""
    words: PositiveInt = 100
    """The length that is asked for. A training summary is cut to the whole sentences that fit."""
    lora_rank: NonNegativeInt = 8
    """The rank of the LoRA updates; 0 trains the whole model, which wants a lower rate."""
    lora_alpha: PositiveInt = 16
    """LoRA's updates are scaled by this over the rank."""
    max_examples: Annotated[int, Field(ge=1)] | None = None
    """Train on only the first so many examples, and validate on a quarter as many."""
    epochs: PositiveInt = 1
    batch_size: PositiveInt = 4
    learning_rate: PositiveFloat = 5e-4
    clip_norm: PositiveFloat = 1.0


class TunedDecoding(Grounding, Generating):
    """How `llm-tuned` decodes."""


def _models(settings: Mapping[str, Any]) -> list[str]:
    is_served = bool(settings.get("endpoint"))
    return ["model"] * (not is_served) + ["encoder"] + ["checker"] * settings["grounding"]


def _declared(settings: Mapping[str, Any]) -> dict[str, Any]:
    is_served = bool(settings["endpoint"])
    return {
        "models": _models(settings),
        "network": is_served and settings["local_jobs"],
        "gpu": not is_served,
    }


_SHARED: dict[str, Any] = {
    "needs": ("domain",),
    "needs_if": {"templates": lambda settings: settings["templates"] > 0},
    "models": ("model", "encoder", "checker"),
    "files": ("prompts",),
    "probe": f"{__name__}.probe:probe",
    "sharded": True,
    "threads": 8,
}
SYSTEM = System(
    f"{__name__}.system:Llm",
    "A chat model that writes from selected evidence. Unless `grounding` is off, every sentence is "
    "checked and cited.",
    LlmDecoding,
    changes=_declared,
    **_SHARED,
)
TUNED = System(
    f"{__name__}.tuning",
    "`llm` with a local model that is fine-tuned on the dataset, whole or with LoRA.",
    TunedDecoding,
    TunedTraining,
    changes=lambda settings: {"models": _models(settings)},
    **_SHARED,
)
