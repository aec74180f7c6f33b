"""The sentences that an abstract is made from, and a sentence of the abstract."""

from dataclasses import dataclass, field
from functools import cached_property

from ledesmith.tables import FACTS, NOISE, Row
from ledesmith.text.paragraphs import citation, cut
from ledesmith.text.sentences import RuleSplitter
from ledesmith.text.tokens import stems


@dataclass(eq=False)
class Source:
    """One sentence of a source."""

    text: str
    paragraph: int
    number: int  # within its paragraph
    document: int = 0
    topic: str = FACTS
    previous: "Source | None" = field(default=None, repr=False)  # in the same paragraph

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(stems(self.text))


@dataclass(frozen=True)
class Statement:
    text: str
    topic: str
    evidence: tuple[Source, ...]

    @property
    def words(self) -> int:
        return len(self.text.split())


def sources_of(example: Row) -> list[Source]:
    """An example's sentences, less NOISE. `documents`, if it is there, numbers each paragraph's."""
    sources = []
    count = len(example["paragraphs"])
    topics = [row["topic"] for row in example.get("topics") or [{"topic": ""}] * count]
    documents = example.get("documents") or [0] * count
    starts = example.get("sentence_starts") or list(
        map(RuleSplitter().starts, example["paragraphs"])
    )
    for position, text in enumerate(example["paragraphs"]):
        previous = None
        for number, sentence in enumerate(cut(text, starts[position])):
            if sentence and topics[position] != NOISE:
                place = (position, number, documents[position])
                previous = Source(sentence, *place, topics[position], previous)
                sources.append(previous)
    return sources


def prediction(example: Row, statements: list[Statement]) -> Row:
    return {
        "id": example["id"],
        "summary": [statement.text for statement in statements],
        "topics": [statement.topic for statement in statements],
        "citations": [
            [citation(example, s.paragraph, s.text) for s in statement.evidence]
            for statement in statements
        ],
    }
