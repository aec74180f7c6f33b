"""A document as paragraphs, each of which can say where its sentences stand in the file."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from ledesmith.api import Citation
from ledesmith.text.sentences import is_finished
from ledesmith.text.tokens import WORD
from ledesmith.topics.junk import Markup

_OPENING_MARKS = re.compile(r"[\"“‘'(\[*_`$£€]+\Z")
_CLOSING_MARKS = re.compile(r"(?:\]\([^()\s]*\)|[^\w\s\[]|_)+")
_LONGEST_HEADING = 8  # words

Kind = Literal["prose", "item", "heading", "row", "caption", "note", "code", "reference"]


class Dropped(NamedTuple):
    """Text that is not summarised, and why."""

    text: str
    place: str
    reason: str


@dataclass
class Paragraph:
    """A paragraph as its reader sees it, with its place in the file."""

    text: str  # prose, with single spaces and no markup
    unit: str  # "line", "page" or "paragraph"
    number: int  # of the one that it starts in
    heading: str = ""
    raw: str = ""  # the file's own characters, if the unit is the line
    visible: str = ""  # `raw` with markup blanked out, and so just as long
    quotes_raw: bool = True
    is_heading: bool = False  # by the file's own markup
    kind: Kind = "prose"
    within: str = ""  # what `number` counts in, if not the whole file: "chapter 2"
    turns: tuple[int, ...] = ()  # the offsets in `text` at which a further page starts
    lead_in: str = ""  # for a list's item, the words that introduce the list
    speaker: str = ""
    is_summary: bool = False  # the file calls it an abstract or a summary
    markup: Markup | None = None

    def _place(self, number: int) -> str:
        return f"{self.within}{', ' * bool(self.within)}{self.unit} {number}"

    @property
    def place(self) -> str:
        """Where it starts."""
        return self._place(self.number)

    def _span(self, start: int, end: int) -> tuple[int, int] | None:
        """Where text[start:end] stands in `raw`: its words are found there in order."""
        visible, first, position = self.visible or self.raw, None, 0
        # In a crawled page, a sentence may start inside a word: "15 May 2002The union …".
        for word in (*WORD.finditer(self.text, 0, start), *WORD.finditer(self.text, start, end)):
            found = visible.find(word[0], position)
            if found < 0:  # the file spells it with an entity
                continue
            position = found + len(word[0])
            if first is None and word.start() >= start:
                first = found
        if first is None:
            return None
        opening = _OPENING_MARKS.search(self.raw, max(first - 8, 0), first)
        closing = _CLOSING_MARKS.match(self.raw, position)
        return opening.start() if opening else first, closing.end() if closing else position

    def cite(self, source: str, start: int, end: int) -> Citation:
        """Return the citation for `text[start:end]`."""
        quote = self.text[start:end]
        number = self.number + sum(turn <= start for turn in self.turns)
        if self.raw and (span := self._span(start, end)):
            number += self.raw.count("\n", 0, span[0])
            if self.quotes_raw and quote not in self.raw[span[0] : span[1]]:
                quote = self.raw[span[0] : span[1]]
        return Citation(source, self._place(number), quote)


@dataclass(eq=False)
class Document:
    """One file's paragraphs, or one record's where a file holds many."""

    source: str
    paragraphs: list[Paragraph]
    title: str = ""
    label: str = ""  # for warnings, where one file holds many documents
    # Headings, rows and notes: an abstract does not quote them, but they can bear a sentence out.
    fragments: list[Paragraph] = field(default_factory=list)

    description: str = ""  # what the file's metadata says of it
    date: str = ""
    dropped: list[Dropped] = field(default_factory=list)
    blocks: list[Paragraph] = field(default_factory=list)  # both lists above, in the file's order
    is_plain: bool = False  # text with no markup, which may have been copied from a web page

    @cached_property
    def is_crawled(self) -> bool:
        """Whether it is the text of a web page, menus and all. Known once it has been cleaned."""
        return self.is_plain and sum(own.reason == "junk" for own in self.dropped) > 5

    def in_full(self) -> list[Paragraph]:
        """Return the prose and the fragments, in the file's order."""
        both = self.fragments + self.paragraphs
        return self.blocks or sorted(both, key=lambda p: (p.unit, p.number))

    def __str__(self) -> str:
        return self.label or self.source


def collapsed(text: str) -> str:
    """Return a text on one line, with single spaces."""
    return " ".join(text.split())


def is_heading(text: str) -> bool:
    """Return whether a line is short and unfinished, as a heading is."""
    return 0 < len(text.split()) <= _LONGEST_HEADING and len(text) < 80 and not is_finished(text)
