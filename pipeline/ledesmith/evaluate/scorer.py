"""Every metric for a stream of outputs, and the signature that says how they were made."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import metadata
from typing import Any

import numpy as np

from ledesmith import tables
from ledesmith.config.domain import Domain
from ledesmith.config.settings import Scoring
from ledesmith.io.hub import locate
from ledesmith.metrics import ngrams
from ledesmith.metrics.entities import SPACY_PREFIX, EntityFinder, entity_finder
from ledesmith.metrics.rouge import comparable, cut_words, is_other_script
from ledesmith.metrics.scores import Pair, score_pairs
from ledesmith.metrics.support import load_judge
from ledesmith.tables import Row
from ledesmith.text.tokens import words
from ledesmith.topics.similarity import Embedder, nearest_topics

log = logging.getLogger(__name__)

_MANY_CUT = 0.03  # of the references' words; in English Wikipedia's leads it is under 0.01


@dataclass(frozen=True)
class Case:
    id: str
    prediction: Sequence[str]  # sentences
    references: Sequence[Sequence[str]]
    source: Sequence[str] | None = None
    title: str = ""

    @cached_property
    def pair(self) -> Pair:
        source = None if self.source is None else comparable(" ".join([self.title, *self.source]))
        own, first, *others = ([*map(comparable, t)] for t in (self.prediction, *self.references))
        return Pair(own, first, source, others)


@dataclass
class Scorer:
    """A model is loaded only when some output needs it."""

    settings: Scoring
    domain: Domain = field(default_factory=Domain)
    folders: dict[str, str] = field(default_factory=dict)  # of models that are already fetched
    _has_sources = _saw_other_scripts = False
    _most_references = 1

    def _name(self, key: str) -> str:
        return self.folders.get(key) or getattr(self.settings, key)

    def _find_entities(self, texts: Sequence[str]) -> list[list[str]]:
        name = self._name("entity_model")
        if not texts:
            return []
        finder: EntityFinder = entity_finder(
            name if name.startswith(SPACY_PREFIX) else locate(name)
        )
        return finder(texts)

    @cached_property
    def _embed(self) -> Embedder:
        return Embedder(locate(self._name("topic_model")))

    @cached_property
    def _bertscore(self) -> Any:
        from ledesmith.metrics.bertscore import BertScore

        return BertScore(locate(self._name("bertscore_model")))

    def _support(self, cases: Sequence[Case]) -> list[float | None]:
        """The percentage of each output's sentences that its source supports; 0 if it has none."""
        if not (self._has_sources and self.settings.support_model):
            return [None] * len(cases)
        abstracts = [(list(filter(words, c.prediction)), c.source or [], c.title) for c in cases]
        passed = load_judge(self._name("support_model"))(abstracts)
        return [100 * sum(own) / len(own) if own else 0.0 for own in passed]

    def _topic_coverage(self, case: Case) -> float | None:
        """The percentage of the topics of the reference's sentences that the output's have too."""
        if not (self.settings.topic_model and self.domain.topics and case.references[0]):
            return None
        own, wanted = (
            set(nearest_topics(self._embed(sentences), self.domain, self._embed))
            for sentences in (case.prediction, case.references[0])
        )
        return 100 * len(own & wanted) / len(wanted)

    def _further(self, case: Case) -> Row:
        text = " ".join(case.prediction)
        tokens, source = words(comparable(text)), words(case.pair.source or "")
        row: Row = {"words": len(tokens), "repetition": ngrams.repetition(tokens)}
        for size in (1, 2):
            row[f"novel_{size}"] = (
                ngrams.novelty(tokens, source, size) if self._has_sources else None
            )
        row["own_sentences"] = (
            ngrams.own_sentences(case.prediction, case.source or []) if self._has_sources else None
        )
        row["topic_coverage"] = self._topic_coverage(case)
        references = list(map(" ".join, case.references))
        row["bertscore"] = (
            self._bertscore(text, references) if self.settings.bertscore_model else None
        )
        return row

    def score(self, cases: Iterable[Case]) -> Iterator[Row]:
        """Yield each case's row of `scores`."""
        counts = np.zeros(2, int)
        for chunk in tables.chunks(cases, 256):
            texts = (" ".join(case.references[0]) for case in chunk)
            counts += np.sum([(0, 0), *(cut_words(t) for t in texts if not is_other_script(t))], 0)
            self._has_sources = chunk[0].source is not None
            self._most_references = max(self._most_references, *(len(c.references) for c in chunk))
            self._saw_other_scripts |= any(is_other_script("".join(c.references[0])) for c in chunk)
            finds = self._has_sources and self.settings.entity_model
            pairs = [case.pair for case in chunk]
            rows = score_pairs(
                pairs,
                self._find_entities if finds else None,
                self.settings.engine,
                True,
                self.settings.tokenizer,
            )
            for case, row, support in zip(chunk, rows, self._support(chunk), strict=True):
                yield {"id": case.id, **row, **self._further(case), "support": support}
        if self.settings.tokenizer == "ascii" and counts[0] > _MANY_CUT * counts[1]:
            log.warning(
                "ROUGE's ASCII tokens cut %d of the references' %d words at a letter such as ü; "
                "for whole words, give --tokenizer unicode or set `scoring: {tokenizer: unicode}`",
                *counts.tolist(),
            )

    @property
    def signature(self) -> str:
        """Of what has been scored so far."""
        settings, judge = self.settings, self.settings.support_model
        parts = {
            "engine": settings.engine,
            "tok": "ascii+any-script" if self._saw_other_scripts else "ascii",
            "stem": "porter-perl+wordnet" if settings.engine == "rouge155" else "porter-nltk",
            "refs": self._most_references,
            "entities": self._has_sources and settings.entity_model,
            "support": self._has_sources and judge and f"{judge}+tfidf",
            "topics": self.domain.topics and settings.topic_model,
            "bertscore": settings.bertscore_model,
            "version": metadata.version("ledesmith"),
        }
        if settings.tokenizer == "unicode":
            parts |= {"tok": "unicode", "stem": None}
        return "|".join(f"{name}:{value or 'none'}" for name, value in parts.items())
