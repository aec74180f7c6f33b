"""One page's wikitext to its lead, sections, categories and infobox, as plain text."""

import re

from ledesmith.tables import Row
from ledesmith.wiki import markup, tidy
from ledesmith.wiki.expand import Expander
from ledesmith.wiki.markup import GAP
from ledesmith.wiki.tidy import DROPPED

_CATEGORY = re.compile(r"\[\[\s*+[Cc]ategory\s*+:([^\[\]|\n]++)")
_HEADING = re.compile(r"(={1,6})(.{1,400}?)(={1,6})")
_BLANK = f" \t\r{GAP}{DROPPED}"
_GAP_IN_SENTENCE = re.compile(rf"(?<=[\w,$£€])[ \"(]{{0,3}}{GAP}|{GAP}(?=,? ?[a-z])")


def _text(lines: list[str]) -> str:
    """Paragraphs, with a blank line between them and each list item on a line of its own."""
    blocks: list[list[str]] = [[]]
    after_item = False
    for raw in lines:
        line = raw.strip(_BLANK)
        # Rows are left over where a template opened their table.
        if not line or line.startswith(("|", "!", "----")):
            # A line that held only a template does not end a paragraph.
            if not raw.strip() and blocks[-1]:
                blocks.append([])
            continue
        is_item = line[0] in "*#:;"
        if is_item or after_item or not blocks[-1]:
            blocks[-1].append(raw.lstrip("*#:;" + _BLANK) if is_item else raw)
        else:
            blocks[-1][-1] += " " + raw
        after_item = is_item
    cleaned = ("\n".join(filter(_has_words, map(tidy.plain, block))) for block in blocks)
    return "\n\n".join(filter(None, cleaned))


def _has_words(line: str) -> bool:
    return any(map(str.isalnum, line))


def _holes(lines: list[str]) -> list[str]:
    """The words around each place where a sentence has lost something that we cannot render."""
    found = []
    for line in lines:
        if GAP in line:
            line = tidy.repair_brackets(markup.drop_emphasis(line))
            for gap in _GAP_IN_SENTENCE.finditer(line):
                before, after = (
                    line[max(gap.start() - 30, 0) : gap.start()],
                    line[gap.end() : gap.end() + 30],
                )
                found.append(f"{tidy.finish(before)} […] {tidy.finish(after)}")
    return found


def clean(wikitext: str, today: tuple[int, int, int] | None = None) -> Row:
    """The columns of `articles` that come from the text. Raises `BadPage`."""
    text = markup.drop_opaque(wikitext.replace("\r\n", "\n"))
    categories = [" ".join(name.replace("_", " ").split()) for name in _CATEGORY.findall(text)]
    expander = Expander(today)
    text = markup.drop_tags(markup.flatten_links(expander.expand(markup.drop_tables(text))))
    lead: list[str] = []
    parts: list[tuple[str, int, list[str]]] = []
    for line in text.split("\n"):
        if line.startswith("=") and (heading := _HEADING.fullmatch(line.rstrip(_BLANK))):
            parts.append((tidy.plain(heading[2]), min(len(heading[1]), len(heading[3])), []))
        else:
            (parts[-1][2] if parts else lead).append(line)
    return {
        "lead": _text(lead),
        "sections": [
            {"label": label, "level": level, "text": _text(lines)} for label, level, lines in parts
        ],
        "categories": list(dict.fromkeys(map(markup.reveal, categories))),
        "infobox": expander.infobox,
        "lead_holes": _holes(lead),
    }
