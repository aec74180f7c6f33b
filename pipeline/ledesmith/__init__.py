"""Ledesmith: from a corpus to trained summarisers and an honest report on them."""

from pathlib import Path
from typing import Any

__all__ = ["load"]


def load(model_dir: str | Path) -> Any:
    """A system that the workflow trained, from its `model` folder. It has `predict(examples)`."""
    from ledesmith.systems import stages

    return stages.load(model_dir)
