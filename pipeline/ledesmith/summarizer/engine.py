"""The steps from documents to an abstract, with the models loaded once."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ledesmith.config.domain import Domain, load_domain
from ledesmith.config.settings import CHECKER, FAST_ENCODER
from ledesmith.documents.download import is_url
from ledesmith.documents.gather import read_passages
from ledesmith.documents.passage import Passage
from ledesmith.errors import UserError, suggest
from ledesmith.grounding.check import Claim, Evidence, load_checker
from ledesmith.grounding.draft.chat import ChatWriter, chat_writer
from ledesmith.grounding.pile import guessed_title, request_for
from ledesmith.grounding.select.focus import focus_on
from ledesmith.grounding.sources import Source, Statement, sources_of
from ledesmith.grounding.title import Guess
from ledesmith.grounding.write import Request, extract, generate
from ledesmith.io.files import fingerprint
from ledesmith.io.hub import locate
from ledesmith.io.text import known_encoding
from ledesmith.summarizer import readers  # noqa: F401  a reader may be registered there
from ledesmith.summarizer.abstract import Abstract, Sentence
from ledesmith.summarizer.chat import chat_settings, is_untuned_chat_model, written_abstract
from ledesmith.tables import FACTS
from ledesmith.text.tokens import subject_name
from ledesmith.topics.similarity import Embedder

if TYPE_CHECKING:
    from ledesmith.summarizer.model import Model

log = logging.getLogger(__name__)


def _folder_names(paths: Sequence[str | Path]) -> list[str]:
    folders = [Path(path) for path in paths if len(paths) == 1 and not is_url(str(path))]
    names = (re.sub(r"[_-]+", " ", path.name) for path in folders if path.is_dir())
    return [
        name.title() if name.islower() else name for name in names if re.search("[^\\W\\d]", name)
    ]


def _around(source: Source) -> tuple[str, str]:
    sentences, number = source.passage.sentences, source.number
    return " ".join(sentences[max(number - 2, 0) : number]), " ".join(
        sentences[number + 1 : number + 3]
    )


class Summarizer:
    """Keeps its models between abstracts. `ledesmith.summarize` describes the arguments."""

    def __init__(
        self,
        domain: str | Path | None = None,
        model: str | Path | None = None,
        encoder: str | Path | None = None,
        checker: str | Path | None = None,
        endpoint: str | None = None,
        llm: Mapping[str, Any] | None = None,
    ) -> None:
        self._named_domain = load_domain(str(domain)) if domain else None
        self._model_name, self._encoder = model, encoder or FAST_ENCODER
        self._checker = checker
        self._chat = chat_settings(model, endpoint, llm or {})
        self._has_chat_options = bool(llm)

    # The models load on first use, so that a mistake in the input is reported at once.
    @cached_property
    def _embed(self) -> Embedder:
        return Embedder(locate(self._encoder, "--encoder"))

    @cached_property
    def _model(self) -> "Model | None":
        if not self._model_name:
            return None
        from ledesmith.summarizer.model import Model, load_model

        if self._chat.endpoint or is_untuned_chat_model(self._model_name):
            return Model(writer=chat_writer(self._chat, "--model"))
        model = load_model(locate(self._model_name, "--model"), str(self._model_name), self._chat)
        if self._has_chat_options and not isinstance(model.writer, ChatWriter):
            raise UserError(f"{self._model_name}: is no chat model; drop --llm")
        return model

    @cached_property
    def _domain(self) -> Domain:
        """A trained model's topics are the ones that it can read, whatever domain is named."""
        named, trained = self._named_domain, self._model and self._model.domain
        if named and trained and not set(trained.topics) <= set(named.topics):
            log.warning(
                "the model has topics of its own, which are used: %s", ", ".join(trained.topics)
            )
            return named.model_copy(update={"topics": trained.topics})
        return named or trained or Domain()

    def load(self) -> None:
        """Load the models now, not on first use."""
        _ = self._embed, self._domain

    def _guess(self, passages: Sequence[Passage], paths: Sequence[str | Path]) -> Guess:
        guess = guessed_title(passages, self._domain, _folder_names(paths))
        if not guess.title and not any(passage.document.title for passage in passages):
            log.warning("the documents do not show what their subject is called; give --title")
        elif guess.title and not guess.is_sure:
            log.warning("taking '%s' for the subject; give --title to be sure", guess.title)
        return guess

    def _detect(self, texts: Sequence[str]) -> tuple[list[str], list[str]]:
        assert self._model and self._model.detector
        detector = self._model.detector
        return [topic for topic, _ in detector.predict(list(texts))], list(detector.topics)

    def _check(self, title: str, statement: Statement) -> bool:
        evidence = Evidence([source.text for source in statement.evidence], title)
        (verdict,) = load_checker(str(self._checker)).check([Claim(statement.text, evidence)])
        if not verdict.supported:
            log.warning("the sources do not support this opening: %r", statement.text)
        return verdict.supported

    def _write(self, request: Request) -> list[Statement]:
        known = [FACTS, *request.topic_order]
        for topic in (*request.topics, *request.without_topics):
            if topic not in known:
                raise UserError(f"there is no topic '{topic}'; {suggest(topic, known)}")
        if self._model and (writer := self._model.writer):
            return written_abstract(
                writer, request, str(self._checker or CHECKER), self._chat.endpoint
            )
        if self._model and (drafter := self._model.drafter):
            statements, replaced = generate(
                request, drafter, load_checker(str(self._checker or CHECKER))
            )
            for text in replaced:
                log.warning("the sources do not support this sentence of the model's: %r", text)
            if statements:
                return statements
            log.warning(
                "nothing that the model wrote fits in %d words, so this is an extract",
                request.words,
            )
        return extract(
            request, check=partial(self._check, request.title) if self._checker else None
        )

    def __call__(
        self,
        paths: Sequence[str | Path] = (),
        *,
        texts: Sequence[str] = (),
        title: str | None = None,
        query: str | None = None,
        topics: Sequence[str] = (),
        without_topics: Sequence[str] = (),
        words: int = Request.words,
        keep_all: bool = False,
        encoding: str | None = None,
    ) -> Abstract:
        """Return a cited abstract of files, folders and texts."""
        if words < 1:
            raise UserError(f"the word limit is {words}; give a number above 0")
        dropped = (self._named_domain or Domain()).dropped_labels()
        name = " ".join((title or "").split())
        encoding = encoding and known_encoding(encoding)
        passages = read_passages(paths, texts, dropped, encoding, subject_name(name))
        guess = Guess(name, True) if name else self._guess(passages, paths)
        detect = self._detect if self._model and self._model.detector else None
        request = request_for(passages, guess, self._domain, self._embed, keep_all, detect)
        focus = None
        if query and query.strip() and (sources := sources_of(request.passages)):
            assert request.meaning
            focus = focus_on(query, guess.title, sources, request.meaning.passages, self._embed)
        statements = self._write(
            replace(
                request, words=words, topics=topics, without_topics=without_topics, focus=focus,
                ranker=self._model.ranker if self._model else None,
            )
        )  # fmt: skip
        if not statements:
            raise UserError(
                f"no whole sentence on the topics asked for fits in {words} words; raise --words, "
                "ask for other topics, or see what the sources hold with `ledesmith read`"
            )
        sentences = [
            Sentence(s.text, s.topic, [source.citation for source in s.evidence])
            for s in statements
        ]
        context = {s.citation: _around(s) for statement in statements for s in statement.evidence}
        headline = (
            statements[0].evidence[0].passage.document.title if statements[0].evidence else ""
        )
        return Abstract(
            guess.title if guess.is_sure else headline or guess.title, sentences, context
        )


_remembered = lru_cache(maxsize=1)(lambda arguments, stamp: Summarizer(*arguments))


def summarizer_for(
    *arguments: str | Path | None, endpoint: str | None = None, llm: Mapping[str, Any] | None = None
) -> Summarizer:
    """The last call's, unless an argument differs or a file that one names has changed."""
    if endpoint or llm:  # the key and the prompts are read anew
        return Summarizer(*arguments, endpoint=endpoint, llm=llm)  # type: ignore[misc, arg-type]
    named = [Path(name).expanduser().resolve() for name in arguments if name]
    return _remembered(arguments, fingerprint(filter(Path.exists, named)))
