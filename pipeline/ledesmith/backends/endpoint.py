"""A model behind an OpenAI-compatible chat endpoint."""

import logging
import os
import re
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.pool import ThreadPool
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, Field, ValidationError

from ledesmith.backends.chat import Messages, Question, Reply
from ledesmith.backends.replies import ReplyCache
from ledesmith.config.chat import Serving
from ledesmith.errors import UserError, suggest

log = logging.getLogger(__name__)

_BYTES_A_TOKEN = 3  # English takes about 4
_CONNECT_SECONDS = 5
_PAST_CONTEXT = re.compile(r"(?i)context.{0,3}(?:length|size|window)|too (?:long|many tokens)")
_OF_THE_MODEL = re.compile(r"(?i)model.{0,200}(?:not (?:found|exist)|unknown)|(?:invalid|no) model")


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    """The client takes any body for a completion, so what is read of one is checked here."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None
    model: str | None = None


class Endpoint:
    """The client itself retries time-outs, lost connections, 429 and 5xx, and obeys Retry-After."""

    def __init__(self, settings: Serving, cache: ReplyCache, temperature: float = 0) -> None:
        assert settings.endpoint
        self._settings, self._cache, self._temperature = settings, cache, temperature
        self.context, self.host = settings.context_tokens, urlsplit(settings.endpoint).netloc
        self._key = os.environ.get(settings.key_variable, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise UserError(
                f"{settings.key_variable}: holds a space or a character that no key has; set it "
                "again"
            )
        self._client = openai.OpenAI(
            base_url=settings.endpoint,
            api_key=self._key or "none",  # the client needs one, and a local server does not
            timeout=openai.Timeout(
                settings.timeout, connect=min(settings.timeout, _CONNECT_SECONDS)
            ),
            max_retries=settings.retries,
            # A redirect would take the text to a host that the user did not name.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )
        self._answering = {settings.model}

    def count(self, messages: Messages) -> int:
        """Return a cautious estimate of a prompt's tokens."""
        return sum(
            len(m["content"].encode(errors="replace")) // _BYTES_A_TOKEN + 8 for m in messages
        )

    def _served(self) -> list[str]:
        quick = self._client.with_options(max_retries=0, timeout=_CONNECT_SECONDS)
        with suppress(openai.APIStatusError, AttributeError, TypeError, ValueError):  # no such list
            return [str(model.id) for model in quick.models.list().data]
        return []

    def _remedy(self, status: int, said: str) -> str:
        settings = self._settings
        if status in (401, 403):
            verb = "correct" if self._key else "put"
            return f"{verb} the key in the environment variable {settings.key_variable}"
        if _PAST_CONTEXT.search(said):
            return "lower `evidence_words`, or give the model a larger context on the server"
        if status == 429 or status >= 500:
            check = "lower `concurrency`" if status == 429 else "see the server's log"
            return f"{check}, and run again; replies so far are kept"
        served: list[str] = []
        with suppress(openai.APIError):
            served = self._served()
        if _OF_THE_MODEL.search(said) or (status == 404 and served):
            remedy = suggest(settings.model, served) if served else "load it, or name another"
            return f"it has no model '{settings.model}'; {remedy[:300]}"
        if status in (404, 405) or status < 400:
            return "correct the endpoint, which usually ends in /v1"
        return "`request` changes the fields that are sent"

    def _error(self, error: openai.APIError) -> UserError:
        if isinstance(error, openai.APIStatusError):
            body = error.body.get("message", error.body) if isinstance(error.body, dict) else None
            said = str(body or error.body or error.response.reason_phrase)
            # A server may repeat the key that it refuses, whole or in part.
            said = said.replace(self._key, "…") if self._key else said
            quote = f" ({' '.join(said.split())[:160]})" * (error.status_code != 401)
            problem = (
                f"answered {error.status_code}{quote}; {self._remedy(error.status_code, said)}"
            )
        elif isinstance(error, openai.APITimeoutError):
            problem = "did not answer in time; check the server, or raise `timeout`"
        else:
            problem = "cannot be reached; start the server, or correct the endpoint"
        return UserError(f"{self._settings.endpoint}: {problem}")

    def _completion(self, fields: dict[str, Any]) -> _Completion:
        others = {
            name: value for name, value in fields.items() if name not in ("model", "messages")
        }
        for attempt in range(self._settings.retries + 1):
            time.sleep(attempt / 2)
            try:
                response = self._client.chat.completions.with_raw_response.create(
                    model=fields["model"], messages=fields["messages"], extra_body=others
                )
            except openai.APIError as error:
                raise self._error(error) from None
            with suppress(ValidationError):
                return _Completion.model_validate_json(response.content)
        raise UserError(
            f"{self._settings.endpoint}: answers with something that is no chat completion; "
            "correct the endpoint, which usually ends in /v1"
        )

    def _note_model(self, name: str | None) -> None:
        """A server with one model may answer to any name."""
        asked = self._settings.model
        if name and name not in self._answering and not (asked in name or name in asked):
            self._answering.add(name)
            log.warning("%s answers with the model '%s', not '%s'", self.host, name[:200], asked)

    def _reply(self, question: Question) -> Reply:
        fields = {
            "max_tokens": question.max_tokens,
            "temperature": self._temperature,
            **self._settings.request,
            "model": self._settings.model,
            "messages": question.messages,
        }
        fields = {name: value for name, value in fields.items() if value is not None}
        asked = [self._settings.endpoint, fields]
        with self._cache.claimed(asked):
            if kept := self._cache.get(asked):
                return kept
            completion = self._completion(fields)
            self._note_model(completion.model)
            choice, usage = completion.choices[0], completion.usage or _Usage()
            reply = Reply(
                choice.message.content or choice.message.refusal or "",
                choice.finish_reason in ("length", "content_filter"),
                usage.prompt_tokens or 0,
                usage.completion_tokens or 0,
            )
            return self._cache.put(asked, reply)

    def replies(self, questions: Sequence[Question]) -> list[Reply]:
        """Return a reply to each question. After a failure, only the open requests are awaited."""
        failed = threading.Event()

        def reply(question: Question) -> Reply:
            try:
                return Reply("") if failed.is_set() else self._reply(question)
            except Exception:
                failed.set()
                raise

        # This pool's threads, unlike an executor's, do not hold up Ctrl-C.
        with ThreadPool(min(self._settings.concurrency, len(questions) or 1)) as pool:
            return pool.map(reply, questions, chunksize=1)

    def probe(self) -> None:
        """Fail now if the server is down, the key wrong or the model unknown."""
        try:
            self._served()
        except openai.APITimeoutError as error:
            raise self._error(error) from None
        except openai.APIError:  # it may only have dropped one connection
            self._completion({"model": self._settings.model, "messages": _HELLO, "max_tokens": 1})
        self._reply(Question(_HELLO, 1))


_HELLO = [{"role": "user", "content": "Hello"}]
