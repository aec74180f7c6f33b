"""A chat model as the writer: what it is shown, how it is asked, and asking it again."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, groupby

from ledesmith.backends.chat import Chat, Messages, Question, Reply
from ledesmith.backends.replies import ReplyCache
from ledesmith.config.chat import (
    ChatWriting,
    Generating,
    Prompting,
    evidence_budget,
    past_context,
    reply_budget,
)
from ledesmith.errors import UserError
from ledesmith.grounding.check import Checker
from ledesmith.grounding.draft.prompts import Line, Prompts, read_prompts
from ledesmith.grounding.draft.reply import answer_in, sentences_in
from ledesmith.grounding.revision import Drafted, Slot, Written, revised
from ledesmith.grounding.select.agreement import without_note
from ledesmith.grounding.select.evidence import best_evidence, first_words
from ledesmith.grounding.sources import Statement
from ledesmith.grounding.write import Request
from ledesmith.io.hub import locate, require_chat_model
from ledesmith.tables import chunks

log = logging.getLogger(__name__)

_SENTENCE_WORDS = 25  # asked of a group of evidence
_GROUP = 2  # sentences
_AGAIN_WORDS = 100  # of evidence, for a sentence that is written again


def _lines(evidence: Sequence[Statement], with_topics: bool = False) -> list[Line]:
    return [
        Line(number, without_note(statement.text), statement.topic * with_topics)
        for number, statement in enumerate(evidence, 1)
    ]


def opening_of(summary: Sequence[str], words: int) -> str:
    """Return as many of a summary's sentences as fit, and at least one."""
    ends = accumulate(len(sentence.split()) for sentence in summary)
    return " ".join(summary[: max(sum(end <= words for end in ends), 1)])


@dataclass(frozen=True)
class Briefing:
    """Turns a request into prompts, for writing and for fine-tuning alike."""

    prompts: Prompts
    settings: Prompting

    def evidence(self, request: Request) -> list[Statement]:
        """Return the sentences that the model is shown."""
        limit = evidence_budget(self.settings, request.words)
        if self.settings.select:
            return best_evidence(request, limit)
        return first_words(request.extractor.sources, limit)

    def whole(self, request: Request, evidence: Sequence[Statement]) -> Messages:
        """Return the prompt for a whole abstract. Only a domain's topics are named in it."""
        lines = _lines(evidence, self.settings.select and bool(request.domain.topics))
        shown = request.templates[: self.settings.templates]
        examples = [opening_of(text.splitlines(), request.words) for text in shown]
        return self.prompts.messages("write", _name(request), lines, request.words, examples)

    def group(self, request: Request, evidence: Sequence[Statement], is_first: bool) -> Messages:
        """Return the prompt for one sentence."""
        return self.prompts.messages(
            "group", _name(request), _lines(evidence), _SENTENCE_WORDS, (), is_first
        )


def _name(request: Request) -> str:
    return request.title if request.title_is_sure else ""


@dataclass
class ChatWriter:
    """Writes abstracts in batches. `checker` is called only once there is a draft to check."""

    chat: Chat
    briefing: Briefing
    settings: Generating

    @property
    def min_support(self) -> float:
        """The least confidence with which a sentence passes."""
        return self.settings.min_support

    def _question(
        self,
        ask: Callable[[Sequence[Statement]], Messages],
        evidence: Sequence[Statement],
        words: int,
    ) -> Question:
        """Some servers cut a prompt that is too long without a word, so it is measured here."""
        most = reply_budget(words)
        for size in range(len(evidence), 0, -1):
            if self.chat.count(messages := ask(evidence[:size])) + most <= self.chat.context:
                if size < len(evidence):
                    log.warning(
                        "only %d of %d sentences of evidence fit in the model's context",
                        size, len(evidence),
                    )  # fmt: skip
                return Question(messages, most)
        raise UserError(
            f"the prompt and the reply do not fit in a context of {self.chat.context:,} tokens; "
            "ask for fewer words, shorten the prompts, or raise `context_tokens`"
        )

    def _with_reasoning(self, question: Question) -> Question:
        room = self.chat.context - self.chat.count(question.messages)
        most = min(question.max_tokens + self.settings.reasoning_tokens, room)
        return replace(question, max_tokens=most)

    def _replies(self, questions: Sequence[Question]) -> list[Reply]:
        replies = self.chat.replies(questions)
        spent = [n for n, reply in enumerate(replies) if reply.is_cut_off and not answer_in(reply)]
        longer = self.chat.replies([self._with_reasoning(questions[n]) for n in spent])
        for number, reply in zip(spent, longer, strict=True):
            replies[number] = replace(
                reply,
                prompt_tokens=reply.prompt_tokens + replies[number].prompt_tokens,
                reply_tokens=reply.reply_tokens + replies[number].reply_tokens,
            )
        return replies

    def _questions(self, request: Request) -> list[Question]:
        briefing, evidence = self.briefing, self.briefing.evidence(request)
        if not evidence:
            return []
        if self.settings.drafting == "whole":
            return [self._question(partial(briefing.whole, request), evidence, request.words)]
        by_topic = groupby(evidence[1:], lambda statement: statement.topic)
        groups = [evidence[: _GROUP + 2], *(g for _, own in by_topic for g in chunks(own, _GROUP))]
        return [
            self._question(
                partial(briefing.group, request, is_first=not n), own, 2 * _SENTENCE_WORDS
            )
            for n, own in enumerate(groups[: request.words // _SENTENCE_WORDS + 1])
        ]

    def _again(self, slots: Sequence[Slot], costs: dict[Drafted, list[Reply]]) -> list[str]:
        questions = [
            self._question(
                partial(
                    self.briefing.group, slot.draft.request, is_first=slot is slot.draft.slots[0]
                ),
                first_words(slot.nearest[:_GROUP], _AGAIN_WORDS),
                2 * _SENTENCE_WORDS,
            )
            for slot in slots
        ]
        texts = []
        for slot, reply in zip(slots, self._replies(questions), strict=True):
            costs[slot.draft].append(reply)
            texts.append("".join(sentences_in(reply, slot.draft.subject.name)[:1]))
        return texts

    def write(
        self, requests: Sequence[Request], checker: Callable[[], Checker] | None
    ) -> list[Written]:
        """Return an abstract for each request. With no checker, it is the model's own, uncited."""
        questions = list(map(self._questions, requests))
        replies = iter(self._replies([question for own in questions for question in own]))
        most = 1 if self.settings.drafting == "groups" else None
        costs = {}
        for request, asked in zip(requests, questions, strict=True):
            own, name = [next(replies) for _ in asked], request.extractor.subject.name
            sentences = [text for reply in own for text in sentences_in(reply, name)[:most]]
            costs[Drafted(request, sentences)] = own
        if checker:
            again = partial(self._again, costs=costs) if self.settings.ask_again else None
            abstracts = revised(list(costs), checker(), again, self.settings.fill)
        else:
            abstracts = [
                Written([Statement(s.text, "", ()) for s in d.slots], had_draft=bool(d.slots))
                for d in costs
            ]
        for abstract, own in zip(abstracts, costs.values(), strict=True):
            abstract.prompt_tokens = sum(reply.prompt_tokens for reply in own)
            abstract.reply_tokens = sum(reply.reply_tokens for reply in own)
        return abstracts


def chat_writer(settings: ChatWriting, option: str = "the config") -> ChatWriter:
    """Return a writer over the settings' endpoint, or else over their local model."""
    briefing = Briefing(Prompts(read_prompts(settings.prompts), settings.prompts), settings)
    if settings.endpoint:
        from ledesmith.backends.endpoint import Endpoint

        chat = Endpoint(settings, ReplyCache(settings.cache), settings.temperature)
        return ChatWriter(chat, briefing, settings)
    context = require_chat_model(settings.model, settings.model, option)
    if problem := past_context(settings, settings, context):
        raise UserError(f"{settings.model}: {problem}")
    from ledesmith.backends.decoder import Decoder
    from ledesmith.backends.local import LocalChat

    decoder = Decoder(locate(settings.model, option), settings.model)
    return ChatWriter(LocalChat(decoder, settings), briefing, settings)
