"""The steps from documents to an abstract, with the models loaded once."""

import logging
import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ledesmith.config.domain import Domain, built_in_domains, load_domain
from ledesmith.config.settings import CHECKER, FAST_ENCODER
from ledesmith.errors import UserError, suggest
from ledesmith.extract.abstract import topic_filter
from ledesmith.extract.sources import Statement, sources_of
from ledesmith.files import fingerprint
from ledesmith.hub import locate
from ledesmith.summarizer import pile
from ledesmith.summarizer.abstract import Abstract, Sentence
from ledesmith.summarizer.gather import documents_in, gather, no_text
from ledesmith.summarizer.relevance import on_subject
from ledesmith.summarizer.title import Guess, guess_title
from ledesmith.systems import topic_extract
from ledesmith.systems.settings import TopicExtract
from ledesmith.tables import FACTS, Row
from ledesmith.text.tokens import stems, subject_name
from ledesmith.topics.similarity import Embedder, Vectors

if TYPE_CHECKING:
    from ledesmith.summarizer.writers import Model

log = logging.getLogger(__name__)

_FOCUS = 6.0  # the salience that the sentence nearest to a query gains


def _folder_names(paths: Sequence[str | Path]) -> list[str]:
    names = (re.sub(r"[_-]+", " ", Path(path).stem) for path in paths if len(paths) == 1)
    return [name.title() if name.islower() else name for name in names if name.strip()]


class Summarizer:
    """Keeps its models between abstracts. `ledesmith.summarize` describes the arguments."""

    def __init__(
        self,
        domain: str | Path | None = None,
        model: str | Path | None = None,
        encoder: str | Path | None = None,
        checker: str | Path | None = None,
    ) -> None:
        self._named_domain = load_domain(str(domain)) if domain else None
        self._model_name, self._encoder = model, encoder or FAST_ENCODER
        self._checker = str(checker or CHECKER)

    # The models load on first use, so that a mistake in the input is reported at once.
    @cached_property
    def _embed(self) -> Embedder:
        return Embedder(locate(self._encoder, "--encoder"))

    @cached_property
    def _model(self) -> "Model | None":
        if not self._model_name:
            return None
        folder = locate(self._model_name, "--model")
        from ledesmith.summarizer.writers import Model

        return Model(folder, str(self._model_name), self._checker)

    @cached_property
    def _domain(self) -> Domain:
        """A trained model's topics are the ones that it can read, whatever domain is named."""
        named, own = self._named_domain, self._model and self._model.domain
        if named and own and not set(own.topics) <= set(named.topics):
            log.warning(
                "the model has topics of its own, which are used: %s", ", ".join(own.topics)
            )
            return named.model_copy(update={"topics": own.topics})
        return named or own or Domain()

    def load(self) -> None:
        """Load the models now, not on first use."""
        _ = self._embed, self._domain

    def _passages(self, paths: Sequence[str | Path], texts: Sequence[str]) -> list[pile.Passage]:
        documents = gather(paths)
        for number, text in enumerate(texts, 1):
            documents += documents_in(text.encode(errors="replace"), f"<text {number}>")
        dropped = (self._named_domain or Domain()).dropped_labels()
        found = {document: list(pile.passages_of(document, dropped)) for document in documents}
        for document in [document for document, own in found.items() if not own]:
            log.warning("skipping %s: it holds no prose but boilerplate", document)
            del found[document]
        if not found:
            raise no_text(paths)
        return [passage for own in pile.without_copies(found).values() for passage in own]

    def _guess(self, passages: Sequence[pile.Passage], paths: Sequence[str | Path]) -> Guess:
        domains = [self._domain, *map(load_domain, built_in_domains())]
        labels = {label for domain in domains for label in domain.topic_by_label()}
        guess = guess_title(passages, labels, _folder_names(paths))
        if not guess.title:
            log.warning("the documents do not show what their subject is called; give --title")
        elif not guess.is_sure:
            log.warning("taking '%s' for the subject; give --title to be sure", guess.title)
        return guess

    def _with_topics(self, example: Row, vectors: Vectors) -> Row:
        if self._model and (detector := self._model.detector):
            topics = [topic for topic, _ in detector.predict(example["paragraphs"])]
            return topic_extract.with_topics(example, topics, detector.topics)
        return topic_extract.by_similarity(example, self._domain, vectors, self._embed)

    def _focus(self, example: Row, vectors: Vectors, query: str) -> dict[tuple[int, int], float]:
        """What the sentences near to the query gain. The others are left out."""
        terms = set(stems(query)) - set(stems(example["title"]))
        in_meaning = (vectors @ self._embed([query])[0]).tolist()
        sources = sources_of(example)
        nearness = {
            s: in_meaning[s.paragraph] + len(terms & s.stems) / max(len(terms), 1) for s in sources
        }
        # Only the likeliest sentences are embedded on their own, which keeps the time flat.
        likely = sorted(sources, key=lambda source: -nearness[source])[:100]
        own = self._embed([source.text for source in likely]) @ self._embed([query])[0]
        nearness = {s: nearness[s] / 2 + float(x) for s, x in zip(likely, own, strict=True)}
        best = max(max(nearness.values()), 1e-9)
        return {
            (s.paragraph, s.number): _FOCUS * x / best
            for s, x in nearness.items()
            if x >= min(0.6 * best, max(nearness.values()))
        }

    def _write(
        self, example: Row, words: int, keep: Sequence[str], leave_out: Sequence[str]
    ) -> list[Statement]:
        known = [FACTS, *example["topic_order"]]
        for topic in (*keep, *leave_out):
            if topic not in known:
                raise UserError(f"there is no topic '{topic}'; {suggest(topic, known)}")
        extractor = topic_extract.extractor_for(example, self._domain)
        if self._model and self._model.writer:
            statements, replaced = self._model.write(example, extractor, words, keep, leave_out)
            for text in replaced:
                log.warning("the sources do not support this sentence of the model's: %r", text)
            if statements:
                return statements
            log.warning(
                "nothing that the model wrote fits in %d words, so this is an extract", words
            )
        return extractor.abstract(words, example["topic_order"], topic_filter(keep, leave_out))

    def __call__(
        self,
        paths: Sequence[str | Path] = (),
        *,
        texts: Sequence[str] = (),
        title: str | None = None,
        query: str | None = None,
        topics: Sequence[str] = (),
        without_topics: Sequence[str] = (),
        words: int = TopicExtract().words,
        keep_all: bool = False,
    ) -> Abstract:
        if words < 1:
            raise UserError(f"the word limit is {words}; give a number above 0")
        passages = self._passages(paths, texts)
        domain = self._domain
        title, is_sure = (" ".join(title.split()), True) if title else self._guess(passages, paths)
        vectors = self._embed([passage.text for passage in passages])
        if not keep_all:
            subject = topic_extract.subject_of(pile.example_of(passages, title), domain)
            kept = on_subject(passages, vectors, subject, self._embed([subject_name(title)])[0])
            passages, vectors = [passages[position] for position in kept], vectors[kept]
        example = pile.example_of(passages, title) | {"title_is_doubtful": not is_sure}
        example = self._with_topics(example, vectors)
        if query and query.strip() and sources_of(example):
            example["focus"] = self._focus(example, vectors, query)
        statements = self._write(example, words, topics, without_topics)
        if not statements:
            raise UserError(
                f"no whole sentence on the topics asked for fits in {words} words; "
                "raise --words, or ask for other topics"
            )
        sentences = [
            Sentence(s.text, s.topic, [pile.citation(passages, source) for source in s.evidence])
            for s in statements
        ]
        return Abstract(title, sentences)


_remembered = lru_cache(maxsize=1)(lambda arguments, stamp: Summarizer(*arguments))


def summarizer_for(*arguments: str | Path | None) -> Summarizer:
    """The last call's, unless an argument differs or a file that one names has changed."""
    named = [Path(name).expanduser().resolve() for name in arguments if name]
    return _remembered(arguments, fingerprint(filter(Path.exists, named)))
