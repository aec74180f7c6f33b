"""Fitted judgements for a lead: of a source's sentence, and of each way to shorten it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ledesmith.grounding.extract.grader import Grader, Reading
from ledesmith.grounding.lead.shortening import cuts_of
from ledesmith.text.fitted import Array, Bag, sigmoid

LEAD_GRADER = Path(__file__).with_name("grader.npz")


@dataclass(frozen=True)
class LeadGrader:
    """It knows nothing of any one corpus's leads; a plan does."""

    sentences: Grader
    cuts: Bag

    def __call__(self, reading: Reading) -> dict[str, Array]:
        """Return each sentence's chance of standing `alone`, and how much it `matters`."""
        alone, matters = self.sentences.scores(reading)
        return {"alone": sigmoid(alone), "matters": matters.clip(0, 1)}

    def shortened(self, text: str) -> dict[str, float]:
        """Return each shorter form of a sentence, with its chance of being whole and true."""
        cuts = cuts_of(text)
        chances = sigmoid(self.cuts(cut.wording for cut in cuts))
        return {cut.text: float(chance) for cut, chance in zip(cuts, chances, strict=True)}

    def save(self, path: Path) -> None:
        """Write one `.npz` file."""
        arrays = self.sentences.arrays() | self.cuts.arrays("cuts")
        np.savez_compressed(path, allow_pickle=False, **arrays)


@cache
def lead_grader() -> LeadGrader:
    """Return the one that ships, which `benchmarks/fit_lead_grader.py` fits."""
    with np.load(LEAD_GRADER) as arrays:
        return LeadGrader(Grader.load(arrays), Bag.load(arrays, "cuts"))
