"""Decoding with a chat model, over `grounding`."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Self

from ledesmith.grounding.check import load_checker
from ledesmith.grounding.draft.chat import ChatWriter, chat_writer
from ledesmith.grounding.pile import request_for_example
from ledesmith.grounding.revision import Written, prediction_of
from ledesmith.grounding.write import Request
from ledesmith.io.hub import locate
from ledesmith.systems.llm import LlmDecoding, TunedDecoding
from ledesmith.systems.quiet import quietly
from ledesmith.tables import Row, chunks
from ledesmith.topics.similarity import Embedder

log = logging.getLogger(__name__)

_AT_ONCE = 32  # examples; enough to keep a server or a GPU busy


@cache
def embedder(name: str | Path) -> Embedder:
    """Return a sentence encoder, which is loaded once a job."""
    return Embedder(locate(name))


def request_of(example: Row, encoder: str | Path, words: int) -> Request | None:
    """Return an example as a request, or None if it has no prose."""
    with quietly():
        request = request_for_example(example, embedder(encoder))
    templates = [hit["text"] for hit in example.get("templates") or ()]
    return request and replace(request, words=words, templates=templates)


def predictions(
    writer: ChatWriter, examples: Iterable[Row], settings: LlmDecoding | TunedDecoding
) -> Iterator[Row]:
    """Yield each example's abstract."""
    checker = partial(load_checker, settings.checker, settings.min_support)
    for batch in chunks(examples, _AT_ONCE):
        requests = [request_of(example, settings.encoder, settings.words) for example in batch]
        written = writer.write(
            list(filter(None, requests)), checker if settings.grounding else None
        )
        if silent := sum(not abstract.had_draft for abstract in written):
            log.warning(
                "the model refused or wrote nothing for %d of %d examples, which get %s",
                silent, len(batch), "an extract" if settings.grounding else "an empty summary",
            )  # fmt: skip
        abstracts = iter(written)
        for example, request in zip(batch, requests, strict=True):
            yield prediction_of(example["id"], next(abstracts) if request else Written([]))


class Llm:
    """Keeps the model or the connection for a whole job."""

    def __init__(self, writer: ChatWriter) -> None:
        self.writer = writer

    @classmethod
    def open(cls, settings: LlmDecoding) -> Self:
        """Return the system."""
        return cls(chat_writer(settings))

    def predict(self, examples: Iterable[Row], settings: LlmDecoding) -> Iterator[Row]:
        """Yield each example's abstract."""
        return predictions(self.writer, examples, settings)
