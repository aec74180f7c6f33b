"""The summariser's writers: a chat model's settings, and what the user is told of repairs."""

import logging
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from platformdirs import user_cache_path

from ledesmith.config.chat import ChatWriting
from ledesmith.config.schema import validate
from ledesmith.errors import UserError
from ledesmith.grounding.check import load_checker
from ledesmith.grounding.revision import Writer
from ledesmith.grounding.sources import Statement
from ledesmith.grounding.write import Request
from ledesmith.io.hub import is_decoder_only, read_config, settings_folder
from ledesmith.nn.folder import has_card

log = logging.getLogger(__name__)

_OUTCOMES = {
    "cut": "part of it was cut",
    "rewritten": "it was written again",
    "quoted": "a source is quoted instead",
    "dropped": "it was dropped",
}


def chat_settings(
    model: str | Path | None, endpoint: str | None, options: Mapping[str, Any]
) -> ChatWriting:
    """Return the settings of `--model`, `--endpoint` and `--llm`."""
    if not model and (endpoint or options):
        raise UserError(f"--{'endpoint' if endpoint else 'llm'} needs --model; name the chat model")
    for key in options.keys() & {"model", "endpoint", "words"}:
        raise UserError(f"--llm: '{key}' is an option of its own; give --{key}")
    if "templates" in options:
        raise UserError("--llm: `templates` are retrieved from a dataset; use the `llm` system")
    values = {"cache": str(user_cache_path("ledesmith") / "replies"), **options}
    values |= {"model": str(model), "endpoint": endpoint} if model else {}
    return validate(ChatWriting, values, "the chat model's settings")


def is_untuned_chat_model(name: str | Path) -> bool:
    """Return whether a hub name or folder is of a decoder-only model that no run has trained."""
    folder = settings_folder(name, "--model")
    is_pretrained = (folder / "config.json").is_file() and not has_card(folder)
    return is_pretrained and is_decoder_only(read_config(folder))


def written_abstract(
    writer: Writer, request: Request, checker: str, endpoint: str | None
) -> list[Statement]:
    """Return a checked abstract, and warn of each sentence that did not pass as it was written."""
    if endpoint:
        log.warning("sending the selected passages to %s", urlsplit(endpoint).netloc)
    (written,) = writer.write([request], partial(load_checker, checker, writer.min_support))
    if not written.had_draft:
        log.warning("the model refused, or wrote no whole sentence, so this is an extract")
    for text, outcome in written.repairs:
        log.warning("the sources do not support this sentence, so %s: %r", _OUTCOMES[outcome], text)
    return written.statements
