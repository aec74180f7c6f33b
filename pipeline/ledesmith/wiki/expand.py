"""Replacing a page's templates by their text, and reading its infobox."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from mwparserfromhell.parser import CTokenizer, tokens
from mwparserfromhell.parser.tokenizer import Tokenizer

from ledesmith.tables import Row
from ledesmith.wiki import markup, templates, tidy
from ledesmith.wiki.markup import DROPPED, GAP

_NAME = re.compile(r"\{\{([^|{}]{0,200})")
_INFOBOX = re.compile(r"infobox|(?:automatic ?)?taxobox$|(?:sub)?speciesbox$")
_LAYOUT_FIELD = re.compile(
    r"image|caption|logo|\balt\b|size|width|upright|\bmap\b|signature|colou?r|website|homepage"
    r"|\burl\b|footnote|embed|module|\brefs?\b|italic|background|display|border|pushpin|^\d+$"
)
# The tokenizer is to find templates only: stray openers of anything else make it backtrack.
_OTHER_MARKUP = "[]<>&*#;:-"
_STAND_INS = "".join(map(chr, range(0x0E, 0x0E + len(_OTHER_MARKUP))))  # illegal in XML
_MASK = bytes.maketrans(_OTHER_MARKUP.encode(), _STAND_INS.encode())
_UNMASK = bytes.maketrans(_STAND_INS.encode(), _OTHER_MARKUP.encode())


@lru_cache(maxsize=8192)
def _template_name(raw: str) -> str:
    name = " ".join(raw.replace("_", " ").lower().split()).removeprefix("template:")
    return name.partition(":")[0].strip()


def _dropped(name: str) -> str:
    return DROPPED if templates.is_silent(name) else GAP


def _tokenize(source: str) -> Iterator[tokens.Token]:
    """Building mwparserfromhell's tree would cost several times what its tokenizer does."""
    masked = source.encode().translate(_MASK).decode()
    return iter((CTokenizer or Tokenizer)().tokenize(masked, 0, True))


@dataclass
class Expander:
    today: tuple[int, int, int] | None
    infobox: list[Row] = field(default_factory=list)  # the fields of the page's first one

    def expand(self, text: str) -> str:
        parts: list[str] = []
        position = 0
        for start, end in markup.outer_templates(text):
            parts += text[position:start], self._outer(text[start:end])
            position = end
        return "".join(parts) + text[position:]

    def _outer(self, source: str) -> str:
        opening = _NAME.match(source)
        if not opening or not source.endswith("}}"):
            return DROPPED
        name = _template_name(opening[1])
        is_infobox = _INFOBOX.match(name)
        if is_infobox and self.infobox:
            return "\n"
        if not is_infobox and not templates.forms_of(name):
            return _dropped(name)
        stream = _tokenize(
            markup.drop_tags(markup.flatten_links(source), "\n" if is_infobox else " ")
        )
        if not isinstance(next(stream), tokens.TemplateOpen):
            return GAP
        if not is_infobox:
            return self._render(stream)
        self.infobox = list(_fields(self._read_call(stream)[1]))
        return "\n"

    def _read_call(self, stream: Iterator[tokens.Token]) -> tuple[str, dict[str, str]]:
        """The name and rendered arguments of the template that has just opened."""
        pieces = [[""]]  # the name, then [value] or [key, value] for each argument
        for token in stream:
            if isinstance(token, tokens.Text):
                pieces[-1][-1] += token["text"].encode().translate(_UNMASK).decode()
            elif isinstance(token, tokens.TemplateParamSeparator):
                pieces.append([""])
            elif isinstance(token, tokens.TemplateParamEquals):
                pieces[-1].append("")
            elif isinstance(token, tokens.TemplateOpen):
                pieces[-1][-1] += self._render(stream)
            elif isinstance(token, tokens.TemplateClose):
                break
        name = pieces[0][0]
        _, colon, first = name.partition(":")
        if colon and not name.lstrip().lower().startswith("template:"):
            pieces.insert(1, [first])  # a parser function, such as {{formatnum:48200}}
        numbers = map(str, range(1, len(pieces)))
        arguments = {
            piece[0].strip() if len(piece) > 1 else next(numbers): piece[-1].strip()
            for piece in pieces[1:]
        }
        return _template_name(name), {k: v for k, v in arguments.items() if v.strip(DROPPED)}

    def _render(self, stream: Iterator[tokens.Token]) -> str:
        name, arguments = self._read_call(stream)
        forms = templates.forms_of(name)
        text = templates.render(forms, templates.Call(arguments, self.today)) if forms else None
        if text is None:
            return _dropped(name)
        return text if arguments else markup.hide(text)


def _fields(arguments: dict[str, str]) -> Iterator[Row]:
    for key, value in arguments.items():
        name = " ".join(key.replace("_", " ").split())
        if _LAYOUT_FIELD.search(name.lower()):
            continue
        items = (line.lstrip("*#: ").strip(" ,;·") for line in tidy.plain(value).split("\n"))
        if text := ", ".join(filter(None, items)).replace(":,", ":").replace(", (", " ("):
            yield {"name": name, "value": text}
