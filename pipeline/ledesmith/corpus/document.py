"""What every reader yields, and the split that a document falls in."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

_SPLIT_NAMES = {
    "train": "train", "training": "train",
    "valid": "valid", "validation": "valid", "val": "valid", "dev": "valid",
    "test": "test", "testing": "test",
}  # fmt: skip


@dataclass(frozen=True)
class Document:
    id: str
    title: str
    paragraphs: list[str]
    summary: list[str]  # sentences, or passages still to be split
    summary_is_split: bool = False
    split: str | None = None
    split_origin: str = "the corpus's own layout"
    facts: tuple[str, ...] = ()  # an infobox's fields, a sentence each
    other_summaries: list[list[str]] | None = None
    pile: list[str] | None = None  # where the source is several documents, each as it was given


@dataclass(frozen=True)
class Reject:
    file: str
    place: str
    reason: str
    title: str = ""


def hashed_split(key: str) -> str:
    """8:1:1 by a stable hash, so that nothing moves when the corpus grows."""
    digest = hashlib.sha256(key.encode()).digest()
    return {8: "valid", 9: "test"}.get(int.from_bytes(digest[:8]) % 10, "train")


def lot(key: str, purpose: str) -> float:
    """A stable draw from 0 to 1. Draws for different purposes are independent."""
    return int.from_bytes(hashlib.sha256(f"{purpose}:{key}".encode()).digest()[:6]) / 2**48


def named_split(name: str) -> str | None:
    return _SPLIT_NAMES.get(name.strip().lower())


def split_of_file(path: Path) -> str | None:
    """The split that a file's name, or else its folder's, states."""
    in_name = {named_split(part) for part in re.split(r"[^a-zA-Z]+", path.name)} - {None}
    return in_name.pop() if len(in_name) == 1 else named_split(path.parent.name)


def origin_of_split(path: Path) -> str:
    """Which of a file's names `split_of_file` goes by."""
    by_file = split_of_file(Path(path.name))
    return f"the name of {path.name}" if by_file else f"the name of the folder {path.parent.name}"


def title_key(title: str) -> str:
    """Equal for a Wikipedia title and WikiCatSum's lower-cased, tokenised copy of it."""
    return "".join(filter(str.isalnum, title.casefold()))
