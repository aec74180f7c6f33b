"""The `ledesmith` system's code, under either design."""

import logging
from pathlib import Path
from typing import Any

from ledesmith.systems.grounded import GroundedTraining, sentences, whole
from ledesmith.systems.grounded.whole import Grounded
from ledesmith.systems.stages import Corpus

__all__ = ["Grounded", "load", "train"]

log = logging.getLogger(__name__)


def train(
    corpus: Corpus, settings: GroundedTraining, checkpoints: Path, folder: Path
) -> dict[str, Any]:
    """Train the system into `folder`, and return its card."""
    if settings.design == "sentences":
        try:
            return sentences.train(corpus, settings, checkpoints, folder)
        except sentences.Unplannable as reason:
            log.warning("%s: %s, so `ledesmith` trains as `design: whole`", corpus.examples, reason)
    return whole.train(corpus, settings, checkpoints, folder)


def load(folder: Path, card: dict[str, Any]) -> sentences.Sentences | Grounded:
    """Return the system in a model folder. One with no plan writes whole abstracts."""
    return (sentences if "field_words" in card else whole).load(folder, card)
