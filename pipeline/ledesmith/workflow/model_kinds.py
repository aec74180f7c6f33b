"""Whether a model suits the setting that names it, told from its config.json alone."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from ledesmith.systems.registry import SYSTEMS
from ledesmith.workflow.jobs.topics import detector_lender, topic_method
from ledesmith.workflow.plan import Plan

Kind = Literal["generator", "encoder", "checker", "tagger", "any"]  # a plug-in's may be any

_KINDS: dict[str, Kind] = {
    "model": "generator",
    "checker": "checker",
    "support_model": "checker",
    "entity_model": "tagger",
}
_NEEDS = {
    "generator": "a sequence-to-sequence model for text, such as google/flan-t5-small",
    "encoder": "a text encoder, such as sentence-transformers/all-MiniLM-L6-v2",
    "checker": "a model trained on MNLI, with an `entailment` label",
    "tagger": "a model that tags entities, such as dslim/distilbert-NER",
}


def named_models(plan: Plan) -> Iterator[tuple[str, str, Kind]]:
    """The key, the name and the kind needed, for each model that a whole run loads."""
    for dataset, settings in plan.datasets.items():
        for key, name in settings.scoring.models().items():
            yield f"scoring.{key}", name, _KINDS.get(key, "encoder")
        for system in settings.systems:
            variant = plan.variants[system]
            for key in filter(variant.settings.get, variant.system.models):
                kind = _KINDS.get(key, "encoder") if variant.kind in SYSTEMS else "any"
                if key == "model" and variant.system.probe:  # which judges it
                    kind = "any"
                yield f"systems.{system}.{key}", variant.settings[key], kind
            if "topics" in variant.needs:
                owner = detector_lender(plan, dataset)
                method, lender = topic_method(plan, owner), plan.datasets[owner]
                if method != "similarity":
                    yield "detector.model", lender.detector.model, "encoder"
                if method != "domain":
                    yield "similarity_model", lender.similarity_model, "encoder"


def why_unsuited(config: dict[str, Any], kind: Kind) -> str | None:
    from transformers.models.auto import modeling_auto as known

    model_type, labels = config.get("model_type"), (config.get("id2label") or {}).values()
    is_generator = model_type in known.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES
    suits = {
        "any": True,
        "generator": is_generator,
        "encoder": not is_generator
        and (
            model_type in known.MODEL_FOR_MASKED_LM_MAPPING_NAMES
            or model_type in known.MODEL_FOR_TEXT_ENCODING_MAPPING_NAMES
        ),
        "checker": any(re.match("entail|support", label.lower()) for label in labels),
        "tagger": any(label.startswith(("B-", "I-")) for label in labels),
    }
    if suits[kind]:
        return None
    described = ", ".join(config.get("architectures") or [str(model_type)])
    return f"is a {described}; name {_NEEDS[kind]}"
