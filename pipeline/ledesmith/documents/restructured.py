"""reStructuredText. Of Sphinx's additions, a role shows its text and a directive counts as code."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ledesmith.documents.decoding import Unreadable
from ledesmith.documents.document import Document, Kind, Paragraph, collapsed
from ledesmith.documents.structure import assembled, lowered, raised, table_row

_LARGEST, _LONGEST_LINE = 1_000_000, 10_000  # characters
_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,  # a document must not read another file, or a URL
    "raw_enabled": False,
    "line_length_limit": _LONGEST_LINE,
    "halt_level": 5,
    "warning_stream": False,
    "traceback": True,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
}
_HEADER = re.compile(r"(?:[\w-]+: .*+\n){2}")  # as a PEP opens
_UNRESOLVED = re.compile(r"(?::[\w:+.-]+:)?`[~!]?([^`<]*)(?:<([^`>]*)>)?`_*|([\w.-]+?)__?")
_LINK_TARGET = re.compile(r"<[^<>`]*>(?=`)|:[\w:+.-]{1,40}:(?=`)")
_UNSEEN = ("comment", "substitution_definition", "image", "footnote_reference", "label")
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("title", "subtitle", "rubric"), "heading"),
    **dict.fromkeys(("literal_block", "doctest_block", "math_block"), "code"),
    **dict.fromkeys(("footnote", "citation"), "note"),
    **dict.fromkeys(("term", "option_list_item"), "row"),
    **dict.fromkeys(("caption", "attribution"), "caption"),
    "line_block": "prose",
}


def _shown(node: Any) -> str:
    if node.tagname == "#text":
        return str(node.astext()).encode(errors="replace").decode()  # `unicode` gives any code
    if node.tagname == "problematic" and (link := _UNRESOLVED.fullmatch(node.astext())):
        return next(filter(None, link.groups()), "").strip()
    text = ""
    for child in node.children:
        if child.tagname == "citation_reference" or child.tagname in _UNSEEN:
            text = text.rstrip()
        elif shift := {"superscript": raised, "subscript": lowered}.get(child.tagname):
            text += shift(text, _shown(child))
        elif child.tagname != "system_message":
            text += " " * bool(node.child_text_separator) + _shown(child)
    return text


def _cells(row: Any) -> list[str]:
    return [collapsed(_shown(cell)) for cell in row.children]


def _line(node: Any) -> int:
    """Only some nodes know their line, and a title knows its underline's."""
    own = next((int(inner.line) for inner in node.findall() if inner.line), 0)
    line = own or (_line(node.parent) if node.parent else 1)
    return line - (node.tagname == "title" and node.parent.tagname == "section")


def _blocks(node: Any, lines: Sequence[str], kind: Kind = "prose") -> Iterator[Paragraph]:
    name = node.tagname
    if name in ("#text", *_UNSEEN) or "contents" in node["classes"]:
        return
    if name in _KINDS:
        own = _KINDS[name]
        text = collapsed(_shown(node))
        yield Paragraph(text, "line", _line(node), is_heading=own == "heading", kind=own)
    elif name == "field":
        yield Paragraph(": ".join(_cells(node)), "line", _line(node), kind="row")
    elif name == "tgroup":
        parts = {part.tagname: part.children for part in node.children}
        header = _cells(parts["thead"][-1]) if parts.get("thead") else []
        for row in parts.get("tbody", ()):
            yield Paragraph(table_row(header, _cells(row)), "line", _line(row), kind="row")
    elif name == "paragraph" and node.parent.tagname != "system_message":
        line = _line(node)
        raw = "\n".join(lines[line - 1 : line + node.rawsource.count("\n")])
        visible = _LINK_TARGET.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), raw)
        yield Paragraph(collapsed(_shown(node)), "line", line, "", raw, visible, kind=kind)
    elif name != "paragraph":
        for child in node.children:
            yield from _blocks(child, lines, "item" if name == "list_item" else kind)


def _title(blocks: Sequence[Paragraph]) -> str:
    """A `Title` field, or else a heading with no prose before it."""
    for block in blocks:
        if block.kind == "row" and block.text.startswith("Title: "):
            return block.text.removeprefix("Title: ")
        if block.kind in ("heading", "prose") and block.text:
            return block.text if block.kind == "heading" else ""
    return ""


def parse_restructured(text: str, source: str) -> Iterator[Document]:
    """Yield a reStructuredText file's one document."""
    from docutils.core import publish_doctree
    from docutils.parsers.rst import Parser

    # Docutils would take these for line ends, and its numbers would drift from the file's.
    text = re.sub("[\x1c-\x1e\x85\u2028\u2029]", " ", text)
    lines = text.split("\n")
    if len(text) > _LARGEST or max(len(line.expandtabs()) for line in lines) > _LONGEST_LINE:
        raise Unreadable(
            f"is past reStructuredText's limit of {_LARGEST:,} characters, or {_LONGEST_LINE:,} "
            "in a line; split it, or name it .txt"
        )
    parser = Parser(rfc2822=bool(_HEADER.match(text)))
    try:
        tree = publish_doctree(text, parser=parser, settings_overrides=_SETTINGS)
        blocks = list(_blocks(tree, lines))
    except RecursionError:
        raise Unreadable("is nested too deeply; name it .txt to read it as text") from None
    except (KeyError, ValueError):
        raise Unreadable("has markup that docutils fails on; name it .txt") from None
    yield assembled(source, blocks, _title(blocks))
