"""What every format has in common: headings, lead-ins, summaries, speakers, tables, exponents."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ledesmith.documents.document import Document, Paragraph, collapsed, is_heading
from ledesmith.text.sentences import is_finished

BULLET = re.compile(r"\s*(?:[-*•·▪◦●○■‣⁃\uf0b7\uf0a7]|\d{1,2}[.)])\s+")
_TIME = r"[(\[]?\d{1,2}:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[AP]M)?[)\]]?"
_NAME = r"[A-ZÀ-Þ][\w.'’-]{0,30}(?: (?:[A-ZÀ-Þ\d][\w.'’-]{0,30}|de|van|von|of)){0,4}"
SPEAKER = re.compile(
    rf"(?:{_TIME} )?({_NAME})(?: [(\[][^()\[\]]{{1,60}}[)\]])?(?:: | +{_TIME}:?(?: |$)|:$)"
)
_SUMMARY = r"(?:abstract|(?:executive |lay )?summary|tl;? ?dr|key (?:points|findings|takeaways))"
_SUMMARY_LABEL = re.compile(rf"(?i:{_SUMMARY}) ?[:.—–-] ?(?=\w)")
_SECTION_NUMBER = re.compile(r"^(?:\d[\d.]*|[IVX]+\.) |^=+ ?| ?=+$")
_NOTE_MARK = re.compile(r"[\[(][^\[\]()]{1,20}[\])]|[*†‡§¶,\s]+")
_NUMBERS = re.compile(r"\d+(?:[,–-] ?\d+)*,?")
_RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_SHORTEST_CELL_OF_PROSE = 8  # words


def raised(before: str, text: str, may_be_note: bool = False) -> str:
    """Return a superscript as plain text: "^6" for an exponent, and nothing for a note's mark.

    `may_be_note` is for a format in which a note's mark has no markup of its own.
    """
    bare, space = text.strip(), " " * text[-1:].isspace()
    if base := re.search(r"\d+\Z", before[-12:]):
        if may_be_note and len(base[0]) > 2 and _NUMBERS.fullmatch(bare):
            return space
        if re.match(r"[-−–+]?\d|[a-z]\b", bare):
            return f"^{bare}{space}"
    if _NOTE_MARK.fullmatch(bare):
        return space
    if _NUMBERS.fullmatch(bare):
        is_power = re.search(r"(?<![^\W\d_])(?:[^\W\d_]|[kcm]m|ft|mi|mc|sec)\Z", before[-5:])
        is_isotope = not before[-1:].strip() and bare.isdecimal()
        return bare.translate(_RAISED_DIGITS) + space if is_power or is_isotope else space
    return f"^{text}" if re.match(r"[-−–]\d", bare) else text


def lowered(before: str, text: str) -> str:
    """Return a subscript as plain text."""
    return f"_{text}" if before[-1:].isdecimal() and text[:1].isdecimal() else text


def without_bullet(text: str) -> str:
    """Return a list item's text without its bullet or number."""
    return text[bullet.end() :] if (bullet := BULLET.match(text)) else text


def table_row(header: Sequence[str], cells: Sequence[str]) -> str:
    """Return a row as text, each cell under its column's name."""
    names = header if len(header) == len(cells) else [""] * len(cells)
    named = (f"{name}: {c}" if name else c for name, c in zip(names, cells, strict=True) if c)
    return "; ".join(named)


def is_prose(cell: str) -> bool:
    """Return whether a table's cell holds sentences, as in a table that only lays a page out."""
    size = cell.count(" ") + 1
    return size >= _SHORTEST_CELL_OF_PROSE * (1 if is_finished(cell) else 3)


def table(rows: Sequence[Sequence[Sequence[str]]], within: str) -> Iterator[Paragraph]:
    """Yield a table's rows. Each cell is a list of paragraphs."""
    texts = [[collapsed(" ".join(cell)) for cell in row] for row in rows]
    for number, (row, cells) in enumerate(zip(rows, texts, strict=True), 1):
        prose = [collapsed(text) for cell in row for text in cell if is_prose(collapsed(text))]
        if len(" ".join(prose)) < len(" ".join(filter(None, cells))):
            # A file does not say whether its first row is a header. In two columns it seldom is.
            has_header = len(cells) > 2 and number > 1
            text = table_row(texts[0], cells) if has_header else ": ".join(filter(None, cells))
            yield Paragraph(text, "row", number, kind="row", within=within)
        yield from (Paragraph(text, "row", number, within=within) for text in prose)


def name_speakers(blocks: Sequence[Paragraph]) -> None:
    """If the blocks are a transcript, move each "Name:" to `speaker`, for all of that turn."""
    if any(block.speaker for block in blocks):
        return
    labels = [SPEAKER.match(block.text) for block in blocks]
    # "Example:" above a block of code is no speaker.
    has_words_after = [block.kind == "prose" for block in blocks[1:]] + [False]
    spoken = Counter(
        label[1]
        for label, block, goes_on in zip(labels, blocks, has_words_after, strict=False)
        if label and (is_finished(block.text) or (label.end() == len(block.text) and goes_on))
    )
    turns = sum(count for count in spoken.values() if count > 1)
    if len(spoken) < 2 or spoken.total() < max(3, len(blocks) / 8) or turns < spoken.total() / 3:
        return
    speaker = ""
    for label, block in zip(labels, blocks, strict=True):
        if label and label[1] in spoken:
            speaker, block.text = label[1], block.text[label.end() :]
            block.turns = tuple(turn - label.end() for turn in block.turns)
        block.speaker = block.speaker or speaker


def guess_headings(blocks: Sequence[Paragraph]) -> None:
    """For formats that do not mark them: a short, unfinished line with more after it."""
    for block, _ in pairwise(blocks):
        is_own_line = block.kind == "prose" and not block.speaker
        if is_own_line and (is_heading(block.text) or _is_capitals(block.text)):
            block.kind = "heading"


def _is_capitals(text: str) -> bool:
    return text.isupper() and len(text) < 120 and not is_finished(text)


def assembled(source: str, blocks: Sequence[Paragraph], title: str = "") -> Document:
    """Return the document of some blocks. With no `title`, a heading that opens it is one."""
    name_speakers(blocks)
    document, heading, lead_in = Document(source, [], collapsed(title)), "", ""
    for block in blocks:
        if not re.search(r"\w", block.text):
            continue
        if block.kind == "heading":
            heading = _SECTION_NUMBER.sub("", block.text)
            lead_in = heading if heading.endswith(":") else ""
            if not document.title and not document.blocks and heading == block.text.strip("=: "):
                document.title = heading
        elif block.kind == "item":
            block.lead_in = lead_in
        elif block.kind == "prose":
            lead_in = block.text if block.text.endswith(":") else ""
        if block.kind != "heading":
            block.heading = heading
        if block.kind in ("prose", "item"):
            block.is_summary = re.fullmatch(f"(?i){_SUMMARY}[:.]?", heading) is not None
            if label := _SUMMARY_LABEL.match(block.text):
                block.text, block.is_summary = block.text[label.end() :], True
            document.paragraphs.append(block)
        else:
            document.fragments.append(block)
        document.blocks.append(block)
    return document


def unmarked(source: str, blocks: Sequence[Paragraph], title: str = "") -> Document:
    """Return the document of a format that does not mark its headings."""
    name_speakers(blocks)
    guess_headings(blocks)
    return assembled(source, blocks, title)
