"""What a chat model is asked and what it replies, wherever it runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

Messages = list[dict[str, str]]  # each has a `role` and its `content`


@dataclass(frozen=True)
class Question:
    """One conversation to continue."""

    messages: Messages
    max_tokens: int


@dataclass(frozen=True)
class Reply:
    """A model's text, as it came."""

    text: str
    is_cut_off: bool = False
    prompt_tokens: int = 0
    reply_tokens: int = 0


class Chat(Protocol):
    """An endpoint, or a local decoder-only model."""

    context: int  # in tokens

    def count(self, messages: Messages) -> int:
        """Return the tokens that a prompt takes, or a cautious estimate."""

    def replies(self, questions: Sequence[Question]) -> list[Reply]:
        """Return a reply to each question."""
