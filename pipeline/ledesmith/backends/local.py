"""A decoder-only model as a `Chat` that runs here."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from ledesmith.backends.chat import Messages, Question, Reply
from ledesmith.backends.decoder import Decoder
from ledesmith.backends.replies import ReplyCache
from ledesmith.config.chat import Generating
from ledesmith.nn.batches import in_sorted_batches, to_device
from ledesmith.nn.device import pick_device


@dataclass
class LocalChat:
    """Replies in batches of prompts of like length."""

    decoder: Decoder
    settings: Generating

    def __post_init__(self) -> None:
        self.decoder.to(pick_device()).eval()
        self._cache, self.context = ReplyCache(self.settings.cache), self.decoder.context

    def count(self, messages: Messages) -> int:
        """Return the tokens that a prompt takes."""
        return len(self.decoder.encode(self.decoder.text(messages)))

    def _asked(self, question: Question) -> list[Any]:
        prompt = self.decoder.text(question.messages)
        return [self.decoder.stamp, prompt, question.max_tokens, self.settings.temperature]

    @torch.no_grad()
    def _generate(self, questions: list[Question]) -> list[Reply]:
        decoder, temperature = self.decoder, self.settings.temperature
        prompts = [decoder.encode(decoder.text(question.messages)) for question in questions]
        inputs = to_device(decoder.inputs(prompts), decoder.model.device)
        sampling = {"temperature": temperature} if temperature else {}
        rows = decoder.model.generate(
            **inputs,
            max_new_tokens=max(question.max_tokens for question in questions),
            do_sample=bool(sampling),
            num_beams=1,
            eos_token_id=sorted(decoder.ends),
            pad_token_id=min(decoder.ends),
            **sampling,
        )[:, inputs["input_ids"].shape[1] :].tolist()
        replies = []
        for question, prompt, row in zip(questions, prompts, rows, strict=True):
            own = row[: question.max_tokens]
            end = next((n for n, token in enumerate(own) if token in decoder.ends), None)
            text = decoder.tokenizer.decode(own[:end], skip_special_tokens=True)
            reply = Reply(text, end is None, len(prompt), len(own[:end]))
            with self._cache.claimed(asked := self._asked(question)):
                replies.append(self._cache.put(asked, reply))
        return replies

    def replies(self, questions: Sequence[Question]) -> list[Reply]:
        """Return a reply to each question."""
        kept = [self._cache.get(self._asked(question)) for question in questions]
        new = in_sorted_batches(
            self._generate,
            (question for question, reply in zip(questions, kept, strict=True) if not reply),
            self.settings.prompts_at_once,
            lambda question: self.count(question.messages),
        )
        return [reply or next(new) for reply in kept]
