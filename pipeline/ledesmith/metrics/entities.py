"""Named entities, from a Hugging Face tagger or an installed spaCy pipeline."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ledesmith.errors import UserError
from ledesmith.text.sentences import load_pipeline

SPACY_PREFIX = "spacy:"
EntityFinder = Callable[[Sequence[str]], list[list[str]]]

_NOT_NAMES = {"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"}


@cache
def _tagger(folder: Path) -> Any:
    import transformers

    from ledesmith.nn.device import pick_device
    from ledesmith.nn.pretrained import load_pretrained

    model, tokenizer = load_pretrained(folder, "AutoModelForTokenClassification")
    if not any(label.startswith(("B-", "I-")) for label in model.config.id2label.values()):
        raise UserError(f"{folder}: does not tag entities; correct `scoring.entity_model`")
    return transformers.pipeline(
        "token-classification",
        model=model,
        tokenizer=tokenizer,
        aggregation_strategy="first",
        device=pick_device(),
    )


def entity_finder(model: Path | str) -> EntityFinder:
    """`model` is a folder or "spacy:NAME". It is loaded only if there is text to tag."""

    def with_spacy(texts: Sequence[str]) -> list[list[str]]:
        documents = load_pipeline(str(model).removeprefix(SPACY_PREFIX)).pipe(texts)
        return [[e.text for e in doc.ents if e.label_ not in _NOT_NAMES] for doc in documents]

    def with_tagger(texts: Sequence[str]) -> list[list[str]]:
        by_length = sorted(set(texts), key=lambda text: (len(text), text))
        tagged = dict(zip(by_length, _tagger(Path(model))(by_length, batch_size=16), strict=True))
        return [[text[span["start"] : span["end"]] for span in tagged[text]] for text in texts]

    finder = with_spacy if str(model).startswith(SPACY_PREFIX) else with_tagger
    return lambda texts: finder(texts) if texts else []
