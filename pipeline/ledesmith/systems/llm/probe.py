"""What would fail a chat model's first job, found before the run starts. It loads no weights."""

import logging
from collections.abc import Mapping
from typing import Any

from ledesmith.config.chat import ChatWriting, past_context
from ledesmith.errors import UserError
from ledesmith.grounding.draft.prompts import Prompts, read_prompts
from ledesmith.io.hub import require_chat_model

log = logging.getLogger(__name__)


def probe(values: Mapping[str, Any]) -> None:
    """Try the prompts, and the endpoint or the model's config."""
    settings = ChatWriting(**{k: v for k, v in values.items() if k in ChatWriting.model_fields})
    if "{dataset}" not in (settings.prompts or ""):
        Prompts(read_prompts(settings.prompts), settings.prompts)
    if settings.endpoint:
        from ledesmith.backends.endpoint import Endpoint
        from ledesmith.backends.replies import ReplyCache

        endpoint = Endpoint(settings, ReplyCache(settings.cache), settings.temperature)
        log.warning("the examples' text goes to %s, for %s", endpoint.host, settings.model)
        if values["local_jobs"]:
            endpoint.probe()
        return
    context = require_chat_model(settings.model, settings.model)
    if problem := past_context(settings, settings, context):
        raise UserError(f"{settings.model}: {problem}")
