"""The settings of a chat model as a writer, which `summarize` and the `llm` systems share."""

import re
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from ledesmith.config.schema import Settings, optional
from ledesmith.config.settings import Share
from ledesmith.io.hub import CHAT_MODEL

KEY_VARIABLE = "OPENAI_API_KEY"
TOKENS_A_WORD = 1.7  # generous, for text full of names and numbers
_INSTRUCTION_TOKENS = 150


def _is_an_address(url: str) -> str:
    """No message repeats the URL, which may hold a key."""
    try:
        parts = urlsplit(url.strip())
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_whole = False
    if not is_whole or re.search(r"\s", url.strip()):
        raise ValueError("is no http(s) URL; write one such as http://localhost:11434/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError(
            f"may hold no user, password or query; put a key in the environment, as {KEY_VARIABLE}"
        )
    base = url.strip().rstrip("/").removesuffix("/chat/completions")
    return base if parts.path.strip("/") else f"{base}/v1"


def _is_a_variable(name: str) -> str:
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
        raise ValueError(f"takes a variable's name, such as {KEY_VARIABLE}, and never the key")
    return name


class Prompting(Settings):
    """What a chat model is asked."""

    select: bool = True
    """Give the evidence that the ranker chooses, by topic; false gives the source's first words."""
    evidence_words: PositiveInt = 200
    """The most words of evidence in a prompt. For an abstract of over 100 words, it grows in
    proportion."""
    templates: NonNegativeInt = 0
    """Show this many retrieved summaries as examples of form."""
    prompts: str | None = optional(None)
    """A YAML file of [prompts](language-models.md#prompts), in place of the built-in ones."""


class Generating(Settings):
    """How a chat model's replies are made, and what becomes of them."""

    words: PositiveInt = 100
    """The length that is asked for. A grounded abstract never exceeds it."""
    drafting: Literal["whole", "groups"] = "whole"
    """Ask for the `whole` abstract at once, or for a sentence from each of the `groups` of
    evidence."""
    temperature: NonNegativeFloat = 0
    """The sampling temperature; 0 is greedy."""
    reasoning_tokens: NonNegativeInt = 4096
    """A model that spends a whole reply on reasoning is given this many tokens more, as far as its
    context allows."""
    min_support: Share = 0.85
    """The least [confidence](verify.md#how-it-judges) with which a sentence passes. A fluent
    model's errors often pass at 0.5."""
    ask_again: bool = True
    """Have a sentence that fails written again from its evidence alone, before the source is
    quoted."""
    fill: Share = 0.8
    """An abstract with less than this share of `words` is filled up with quoted sentences."""
    prompts_at_once: PositiveInt = 8
    """The number of prompts that a local model reads at once."""
    cache: str | None = "work/replies"
    """The folder in which replies are kept, so that none is paid for twice; null keeps none."""


class Serving(Settings):
    """Where a chat model runs."""

    model: str = CHAT_MODEL
    """The endpoint's name for the model, or else a decoder-only hub model or folder with a chat
    template."""
    endpoint: Annotated[str, AfterValidator(_is_an_address)] | None = None
    """The URL of an OpenAI-compatible API, such as `http://localhost:11434/v1`. Without one, no
    text leaves the machine."""
    key_variable: Annotated[str, AfterValidator(_is_a_variable)] = KEY_VARIABLE
    """The environment variable that holds the endpoint's key."""
    context_tokens: PositiveInt = 4096
    """The tokens that the endpoint's model can hold, prompt and reply together. A local model's are
    read from its config."""
    concurrency: PositiveInt = 4
    """The most requests that a job has open at once."""
    timeout: PositiveFloat = 300
    """The seconds to wait for a reply."""
    retries: NonNegativeInt = 4
    """How often a failed request is tried again."""
    request: dict[str, Any] = {}
    """More fields for each request, such as `{reasoning_effort: low}`; null leaves a field out."""


class ChatWriting(Generating, Prompting, Serving):
    """Everything about a chat model that is used as it is."""

    @model_validator(mode="after")
    def _can_be_asked(self) -> Self:
        if self.endpoint and "model" not in self.model_fields_set:
            raise ValueError("has an `endpoint` but no `model`; add the server's name for one")
        if self.endpoint and (problem := past_context(self, self, self.context_tokens)):
            raise ValueError(f"{problem}, or raise `context_tokens` if the model holds more")
        return self


def evidence_budget(prompting: Prompting, words: int) -> int:
    """Return the most words of evidence for an abstract of so many."""
    return prompting.evidence_words * max(words, 100) // 100


def reply_budget(words: int) -> int:
    """Return the most tokens for a reply of so many words."""
    return int(words * TOKENS_A_WORD) + 10


def past_context(prompting: Prompting, generating: Generating, context: int) -> str | None:
    """Return what to do if a prompt and its reply cannot be expected to fit, or else None."""
    words = generating.words
    read = evidence_budget(prompting, words) + prompting.templates * words
    needed = _INSTRUCTION_TOKENS + int(read * TOKENS_A_WORD) + reply_budget(words)
    if needed <= context:
        return None
    return (
        f"the evidence and the reply need about {needed:,} tokens, and the context holds "
        f"{context:,}; lower `evidence_words`, `templates` or `words`"
    )
