"""What a plan chooses among: fields and sentences that stand alone, each with its signals."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ledesmith.grounding.extract.grader import Reading, reading_of
from ledesmith.grounding.extract.ranker import Scores, default_ranker
from ledesmith.grounding.extract.signals import Meaning, Signals, signals_of
from ledesmith.grounding.lead.context import Context
from ledesmith.grounding.lead.fields import label_of
from ledesmith.grounding.lead.grader import lead_grader
from ledesmith.grounding.select.evidence import evidence_candidates
from ledesmith.grounding.write import Request
from ledesmith.text.tokens import stems
from ledesmith.topics.similarity import Vectors, unit

_WIDTH = 512


def _hashed(texts: Sequence[str]) -> Vectors:
    vectors = np.zeros((len(texts), _WIDTH), np.float32)
    for row, text in enumerate(texts):
        vectors[row, [zlib.crc32(stem.encode()) % _WIDTH for stem in stems(text[:400])]] = 1
    return unit(vectors)


class Units:
    """A request's candidates. Their words stand in for an encoder, so a writer needs none."""

    def __init__(self, request: Request, with_topics: bool) -> None:
        texts = [passage.text for passage in request.passages]
        meaning = Meaning(_hashed(texts), _hashed([request.title])[0])
        self.request = request if request.meaning else replace(request, meaning=meaning)
        self._meaning = meaning
        self.candidates = [c for c in evidence_candidates(self.request) if not c.follows]
        self.kinds = [
            label_of(c.source) or f"[{c.source.topic * with_topics}]" for c in self.candidates
        ]

    @cached_property
    def _ranked(self) -> tuple[Signals, Scores]:
        extractor = self.request.extractor
        own = signals_of(extractor.sources, self.candidates, extractor.subject, self._meaning)
        return own, default_ranker()(own)

    def reading(self) -> Reading:
        """Return the candidates as the lead's grader sees them."""
        extractor = self.request.extractor
        own = reading_of(self.candidates, extractor.subject, *self._ranked)
        return Context(extractor.sources, extractor.subject).added_to(own, self.candidates)

    @cached_property
    def signals(self) -> Signals:
        """The ranker's signals, and the shipped models' scores, which a small corpus needs."""
        own, (worth, opening, _) = self._ranked
        shipped = {"shipped_worth": worth, "shipped_opening": opening}
        shipped["shipped_rank"] = np.argsort(np.argsort(-worth))
        shipped |= lead_grader()(self.reading())
        # A field is known by its name far more than by its value.
        wording = [
            [f"={kind}{n}" for n in range(8)] if label_of(c.source) else [*words, kind]
            for c, kind, words in zip(self.candidates, self.kinds, own.wording, strict=True)
        ]
        return replace(own, sentences=own.sentences | shipped, wording=wording)

    @property
    def size(self) -> list[float]:
        """What the length of a lead is predicted from."""
        sources = self.request.extractor.sources
        fields = sum(source.passage.is_infobox for source in sources)
        words = np.log1p(sum(source.text.count(" ") + 1 for source in sources))
        extent = [1, words, max(words - 7, 0), np.log1p(len(self.request.passages)), fields > 0]
        if not self.candidates:
            return [*extent, 0, 0]
        # Sources that are a list of scraps have a short lead, however long they are.
        expected = np.log1p(self._ranked[1].words.sum())
        return [*extent, expected, 5 * self.signals.sentences["alone"].mean()]
