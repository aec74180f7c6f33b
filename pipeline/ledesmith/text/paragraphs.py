"""Paragraphs, and the sentences that the `examples` table marks in them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ledesmith.tables import Row


class Sentence(NamedTuple):
    paragraph: int
    number: int  # within its paragraph
    text: str


def split_paragraphs(text: str) -> list[str]:
    """An article's paragraphs. The items of a list, a line each, are run together as prose."""
    return [_join_items(block.split("\n")) for block in re.split(r"\n\n+", text) if block.strip()]


def _join_items(lines: list[str]) -> str:
    if len(lines) == 1:
        return lines[0]
    endings = [";"] * (len(lines) - 1) + ["."]
    return " ".join(
        line if line.rstrip("\"”')").endswith(tuple(".!?:;,")) else line + ending
        for line, ending in zip(lines, endings, strict=True)
    )


def cut(text: str, starts: Sequence[int]) -> list[str]:
    return [text[start:end].strip() for start, end in pairwise([*starts, len(text)])]


def prose_sentences(example: Row) -> Iterator[Sentence]:
    """The source's sentences in order, without the paragraph of infobox facts."""
    for position in range(len(example["paragraphs"]) - example["has_facts"]):
        texts = cut(example["paragraphs"][position], example["sentence_starts"][position])
        yield from (Sentence(position, index, text) for index, text in enumerate(texts))


def all_sentences(example: Row) -> list[str]:
    parts = zip(example["paragraphs"], example["sentence_starts"], strict=True)
    return [sentence for text, starts in parts for sentence in cut(text, starts)]


def citation(example: Row, paragraph: int, quote: str) -> Row:
    return {"source": example["id"], "place": f"paragraph {paragraph}", "quote": quote}
