"""Markdown, with GitHub's tables, struck-out text and HTML."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from ledesmith.documents.document import Document, Paragraph, collapsed
from ledesmith.documents.structure import assembled, lowered, raised, table_row
from ledesmith.documents.webpage import html_blocks

_LINK_TARGET = re.compile(r"\]\([^()]{0,2000}\)|!\[[^\[\]]{0,500}\]")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)\n.{0,10000}?\n\1\n", re.DOTALL)  # YAML or TOML
_FOOTNOTE = re.compile(r"\[\^[^\[\]\s]{1,30}\]")
_TAG = re.compile(r"<(/?)(\w+)")
_ALERT = re.compile(r"^\[![A-Z]+\] ")


def _shown(tokens: Sequence[Any]) -> str:
    text, opened = "", list[str]()
    for token in tokens:
        if token.type in ("html_inline", "s_open", "s_close"):
            tag = _TAG.match(token.content or ("<s" if token.nesting > 0 else "</s"))
            name = tag[2].lower() if tag else ""
            text += " " * (name == "br")
            if tag and name in ("s", "del", "strike", "sup", "sub"):
                opened = opened[:-1] if tag[1] else [*opened, name]
        elif token.type.endswith("break"):
            text += " "
        elif token.type != "image" and not {"s", "del", "strike"}.intersection(opened):
            shift = {"sup": raised, "sub": lowered}.get(opened[-1]) if opened else None
            text += shift(text, token.content) if shift else token.content
    return collapsed(text)


def _blocks(text: str) -> Iterator[Paragraph]:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    lines = text.split("\n")
    header, cells, line, depth = list[str](), list[str](), 0, 0
    for opening, token in pairwise([None, *parser.parse(text.replace("\xa0", " "))]):
        assert token is not None
        line = token.map[0] + 1 if token.map else line
        if token.type.startswith("list_item"):
            depth += token.nesting
        elif token.type in ("fence", "code_block"):
            yield Paragraph(collapsed(token.content), "line", line, kind="code")
        elif token.type == "html_block":
            for block in html_blocks(token.content):
                block.number, block.markup = block.number + line - 1, None
                yield block
        elif token.type == "tr_close" and opening:
            if opening.type == "th_close":
                header = cells
            else:
                yield Paragraph(table_row(header, cells), "line", line, kind="row")
            cells = []
        elif token.type == "inline" and token.map and opening:
            shown = _shown(token.children or [])
            if opening.tag in ("th", "td"):
                cells.append(shown)
            elif opening.type == "heading_open":
                yield Paragraph(shown, "line", line, is_heading=True, kind="heading")
            elif _FOOTNOTE.match(shown):
                yield Paragraph(shown, "line", line, kind="note")
            else:
                raw = "\n".join(lines[slice(*token.map)])
                visible = _LINK_TARGET.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), raw)
                shown = _ALERT.sub("", _FOOTNOTE.sub("", shown))
                yield Paragraph(
                    shown, "line", line, "", raw, visible, kind="item" if depth else "prose"
                )


def parse_markdown(text: str, source: str) -> Iterator[Document]:
    """Yield a Markdown file's one document."""
    stated: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        stated = {k: v.strip("\"' ") for k, v in re.findall(r"(?m)^(\w+) ?[:=] *(.+)", front[0])}
        text = "\n" * front[0].count("\n") + text[front.end() :]
    blocks = list(_blocks(text))
    first = re.search(r"(?m)^# |^={3,}", text)
    top = text.count("\n", 0, first.start()) if first else -9
    headings = (b.text for b in blocks if b.kind == "heading" and b.number in (top, top + 1))
    document = assembled(source, blocks, stated.get("title") or next(headings, ""))
    document.description, document.date = stated.get("description", ""), stated.get("date", "")
    yield document
