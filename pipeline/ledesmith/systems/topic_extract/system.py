"""What `summarize` writes, with the ranker that ships or with one fitted to the dataset."""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ledesmith.config.domain import Domain
from ledesmith.errors import UserError
from ledesmith.grounding.extract.candidates import candidates_of
from ledesmith.grounding.extract.fitting import Labelled, fit, labelled
from ledesmith.grounding.extract.ranker import Ranker
from ledesmith.grounding.extract.signals import signals_of
from ledesmith.grounding.pile import request_for_example
from ledesmith.grounding.sources import prediction
from ledesmith.grounding.write import extract
from ledesmith.io.hub import locate
from ledesmith.io.progress import progress
from ledesmith.systems.quiet import quietly
from ledesmith.systems.topic_extract import Extracting, RankerTraining, TopicExtract
from ledesmith.tables import Row
from ledesmith.topics.similarity import Embedder

if TYPE_CHECKING:
    from ledesmith.systems.stages import Corpus

_RANKER, _ENCODER = "ranker.npz", "encoder"


def labelled_example(example: Row, embed: Embedder) -> Labelled | None:
    """Return what the ranker learns from an example, if it has a sentence to quote."""
    with quietly():
        request = request_for_example(example, embed)
    if not request or not request.meaning or not example["summary"]:
        return None
    sources, subject = request.extractor.sources, request.extractor.subject
    if not (candidates := candidates_of(sources, subject)):
        return None
    signals = signals_of(sources, candidates, subject, request.meaning)
    return labelled(signals, candidates, example["summary"])


@dataclass
class TopicExtractor:
    """Keeps the sentence encoder for a whole job."""

    encoder: str | Path
    ranker: Ranker | None = None

    @classmethod
    def open(cls, settings: TopicExtract) -> Self:
        """Return the system. The encoder loads with the first example."""
        return cls(settings.encoder)

    @cached_property
    def _embed(self) -> Embedder:
        return Embedder(locate(self.encoder))

    def predict(self, examples: Iterable[Row], settings: Extracting) -> Iterator[Row]:
        """Yield a cited extract of each example."""
        for example in examples:
            with quietly():
                request = request_for_example(example, self._embed)
                said = (
                    extract(replace(request, ranker=self.ranker), settings.words) if request else []
                )
            yield prediction(example["id"], said)


def train(corpus: "Corpus", settings: RankerTraining, checkpoints: Path, folder: Path) -> Row:
    """Fit a ranker, and keep the encoder beside it."""
    encoder = corpus.models.get("encoder") or locate(settings.encoder)
    embed, examples = Embedder(encoder), islice(corpus.read("train"), settings.max_examples)
    total = min(corpus.size("train"), settings.max_examples)
    piles = [p for e in progress(examples, "ranker", total) if (p := labelled_example(e, embed))]
    if not piles or len({bool(said) for pile in piles for said in pile.said}) < 2:
        raise UserError(
            f"{corpus.examples}: its training split has no whole sentences that share words with "
            "their summaries; the ranker needs cased, untokenised prose"
        )
    fit(piles, settings.trees).save(folder / _RANKER)
    shutil.copytree(encoder, folder / _ENCODER)
    domain = corpus.domain or Domain()
    return {"topics": list(domain.topics), "domain": domain.model_dump(exclude_defaults=True)}


def load(folder: Path, card: dict[str, Any]) -> TopicExtractor:
    """Return the system with a fitted ranker."""
    return TopicExtractor(folder / _ENCODER, Ranker.load(folder / _RANKER))
