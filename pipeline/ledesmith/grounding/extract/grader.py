"""The fitted judgement of how a sentence reads: whether it stands alone, matters, and can open.

The ranker learns from overlap with references, which rewards a page's title as much as a fact.
This learns from sentences that were read and graded, in documents of many kinds.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ledesmith.grounding.extract import context
from ledesmith.grounding.extract.candidates import Candidate, reads_as_english
from ledesmith.grounding.extract.ranker import Scores
from ledesmith.grounding.extract.signals import Signals
from ledesmith.grounding.select.standalone import dangles, speaks_to_reader
from ledesmith.grounding.subject import Subject
from ledesmith.text.dictionary import is_word
from ledesmith.text.fitted import Array, Bag, Trees, hashed, sigmoid
from ledesmith.text.sentences import is_finished
from ledesmith.text.tokens import stems
from ledesmith.topics.junk.form import form

GRADER = Path(__file__).with_name("grader.npz")
BUCKETS = 1 << 15
_DEFINITE = re.compile(r"\b(?:[Tt]he|[Tt]h[ie]se?|[Tt]h(?:at|ose)|[Ss]uch) ((?:[a-z-]+ ?){1,2})")
_NAME = re.compile(r"(?<=\s)[A-Z]\w+")

_LONG_WORD = re.compile(r"\b[a-z]{6,}\b")
_JOINT = re.compile(r"\b[a-z]+[A-Z]|[A-Z][a-z]{3,}[A-Z]|\d[A-Z][a-z]|[a-z]{3}\d")
_INNER_STOP = re.compile(r"[a-z]{3}[.!?:][\"”]? ?[A-Z]")


class Grades(NamedTuple):
    """A value from 0 to 1 for each candidate."""

    alone: Array  # the chance that it is whole and clean, and needs no other sentence
    matters: Array
    opens: Array  # the chance that it says what the subject is, or what happened


@dataclass(frozen=True)
class Reading:
    """Candidates, as the grader sees them."""

    columns: dict[str, Array]
    buckets: list[Array]


def _of_candidate(candidate: Candidate, subject: Subject) -> dict[str, float]:
    text, source = candidate.text, candidate.source
    paragraph, document = source.passage.paragraph, source.passage.document
    own, named = set(stems(text)), set(stems(f"{subject.name} {document.title}"))
    before = source.previous.stems - named if source.previous else frozenset()
    definite = [set(stems(phrase)) for phrase in _DEFINITE.findall(text)]
    return {
        "is_doubtful": candidate.is_doubtful,
        "is_vouched": candidate.is_vouched,
        "is_finished": is_finished(source.text),
        "is_english": reads_as_english(text),
        "dangles": dangles(text, subject),
        "points_back": context.points_back(text),
        "is_an_order": context.is_an_order(text),
        "speaks_to_reader": speaks_to_reader(text, subject),
        "names": len(_NAME.findall(text)),
        # Crawling runs words and blocks together.
        "non_words": sum(not is_word(word) for word in _LONG_WORD.findall(text)),
        "joints": len(_JOINT.findall(text)),
        "inner_stops": len(_INNER_STOP.findall(text)),
        "definite": len(definite),
        # "The plan" leans on the last sentence if that brought a plan in, and the title did not.
        "definite_from_before": sum(not before.isdisjoint(phrase) for phrase in definite),
        "definite_from_title": sum(not named.isdisjoint(phrase) for phrase in definite),
        "from_before": len(own & before) / (len(own) + 2),
        "title_in_opening": len(named.intersection(stems(" ".join(text.split()[:6])))),
        "from_heading": len(own.intersection(stems(source.passage.heading))),
        "from_description": len(own.intersection(stems(document.description))) / (len(own) + 2),
        "has_lead_in": bool(paragraph and paragraph.lead_in),
        "is_page": bool(paragraph and paragraph.markup),
        "is_plain": document.is_plain,
        "is_crawled": document.is_crawled,
        "title_is_sure": subject.is_sure,
    }


def reading_of(
    candidates: Sequence[Candidate], subject: Subject, signals: Signals, scores: Scores
) -> Reading:
    """Return the ranker's signals and scores, with those that bear on a sentence's form."""
    rows = [_of_candidate(candidate, subject) for candidate in candidates]
    columns = {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}
    for name, values in (("worth", scores.worth), ("opening", scores.opening)):
        columns |= {name: values, f"{name}_behind": values.max() - values}
    bags = ([*own, *form(c.text)] for own, c in zip(signals.wording, candidates, strict=True))
    return Reading(signals.sentences | columns, hashed(bags, BUCKETS))


def with_wording(reading: Reading, bags: Sequence[Bag]) -> dict[str, Array]:
    """Return the signals, with what each grade's linear model makes of the wording."""
    columns = dict(reading.columns)
    for name, bag in zip(Grades._fields, bags, strict=False):
        values = bag.of_buckets(reading.buckets)
        columns |= {
            f"{name}_wording": values,
            f"{name}_wording_behind": values.max() - values,
            f"{name}_wording_usual": values.mean(),
        }
    return columns


@dataclass(frozen=True)
class Grader:
    """For each grade, or the first few, a linear model of the wording and trees above it."""

    bags: Sequence[Bag]
    trees: Sequence[Trees]

    def scores(self, reading: Reading) -> list[Array]:
        """Return each grade as the trees give it, a chance as its logit."""
        columns = with_wording(reading, self.bags)
        return [trees(columns) for trees in self.trees]

    def __call__(self, reading: Reading) -> Grades:
        """Return the candidates' grades."""
        alone, matters, opens = self.scores(reading)
        return Grades(sigmoid(alone), matters.clip(0, 1), sigmoid(opens))

    def arrays(self) -> dict[str, Array]:
        """Return what `numpy.savez` should store."""
        arrays: dict[str, Array] = {}
        for name, bag, trees in zip(Grades._fields, self.bags, self.trees, strict=False):
            arrays |= bag.arrays(f"{name}_wording") | trees.arrays(name)
        return arrays

    def save(self, path: Path) -> None:
        """Write the grader as one `.npz` file."""
        np.savez_compressed(path, allow_pickle=False, **self.arrays())

    @classmethod
    def load(cls, arrays: Mapping[str, Array]) -> "Grader":
        """Return the grader that `save` wrote."""
        names = [name for name in Grades._fields if f"{name}.roots" in arrays]
        return cls(
            [Bag.load(arrays, f"{name}_wording") for name in names],
            [Trees.load(arrays, name) for name in names],
        )


@cache
def default_grader() -> Grader:
    """Return the grader that ships, which `benchmarks/fit_grader.py` fits."""
    with np.load(GRADER) as arrays:
        return Grader.load(arrays)
