"""An infobox's fields as sentences, by the templates in infobox.yaml."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ledesmith.grounding.define.facts import article, joined
from ledesmith.grounding.sources import Source, Statement
from ledesmith.grounding.subject import MONTH, Subject
from ledesmith.io.text import read_yaml
from ledesmith.tables import FACTS

_MOST_ITEMS = 5
_SLOT = re.compile(r"\{([^{}:]+)(?::(\w*))?\}")
_DATE = re.compile(rf"\d\d? (?:{MONTH}) \d{{4}}|(?:{MONTH}) \d\d?,? \d{{4}}")
_AMOUNT = re.compile(
    r"(?:US)?[$£€¥₹][\d,.–]+(?: (?:[mb]illion|crore))?(?=$| \((?:USD?|worldwide|est))"
)
_WORK = re.compile(r"(.+?)(?:, (\d{4} [a-z ]+))?,? by,? (?!.* by\b)(.+)")
_ASIDE = re.compile(r" ?\([^()]*\)")


@cache
def _templates() -> dict[str, Any]:
    return dict(read_yaml(Path(__file__).with_name("infobox.yaml"), "utf-8"))


def _items(value: str) -> list[str]:
    """None of a value whose parts have labels of their own, as in "Story: A, Screenplay: B"."""
    bare = _ASIDE.sub("", value)
    is_plain = not re.search(
        r"[:()]|(?i:\b(?:see|various|none|unknown|list|independent|unsigned)\b)", bare
    )
    items = re.split(r", (?!Jr|Sr|Inc|Ltd)(?:and )?| ?[·•] ?", bare) if is_plain else []
    return list(dict.fromkeys(filter(None, map(str.strip, items))))


def _lowered(text: str) -> str:
    return " ".join(
        word.lower() if word.replace("-", "").istitle() or word[1:].islower() else word
        for word in text.split()
    )


def _listed(items: Sequence[str]) -> str:
    return (
        joined(items)
        if len(items) <= _MOST_ITEMS
        else joined([*items[: _MOST_ITEMS - 1], "others"])
    )


def _found(pattern: re.Pattern[str] | str, value: str) -> str:
    return match[0] if (match := re.search(pattern, value)) else ""


def _work(value: str) -> str:
    """From "Low Tide, 1941 play, by A, B"."""
    if not (found := _WORK.fullmatch(value)):
        return "" if ":" in value or ", " in value else value
    kind = f", {article(found[2])} {found[2]}" if found[2] else ""
    return f"{found[1]}{kind} by {names}" if (names := _listed(_items(found[3]))) else ""


_RENDER: dict[str, Callable[[str], str]] = {
    "text": lambda value: "" if ":" in value else value.replace(", by ", " by "),
    "work": _work,
    "names": lambda value: _listed(_items(value)),
    "kinds": lambda value: joined(list(map(_lowered, _items(value)[:3]))),
    "first": lambda value: "".join(_items(value)[:1]),
    "style": lambda value: _lowered("".join(_items(value)[:1])),
    "word": lambda value: value if value.isalpha() else "",
    "place": lambda value: ", ".join(_items(value)[:3]).replace("U.S", "U.S.").replace("..", "."),
    "year": lambda value: min(re.findall(r"\b(?:1\d|20)\d\d\b", value), default=""),
    "date": lambda value: _found(_DATE, value),
    "amount": lambda value: (
        _found(_AMOUNT, value) if value[0] in "U$£€¥₹" and ", " not in value else ""
    ),
}
_CONDITIONS = {"album": r"(?i)studio|album", "iucn": r"(?i)iucn"}


class _Box:
    def __init__(self, sources: Sequence[Source], subject: Subject, name: str) -> None:
        self._subject, self._name = subject, name
        labelled = (s for s in sources if s.passage.is_infobox and ": " in s.text)
        self.fields = {s.text.partition(": ")[0].lower(): s for s in labelled}
        writer = next(filter(None, map(self._value, ("writer", "screenplay", "written by"))), "")
        for key in ("director", "directed by"):
            if writer and writer == self._value(key):
                self.fields["auteur"] = self.fields[key]
        active = self._value("years active")
        has_stopped = active[-1:].isdigit() and not {"birth date", "birth place"} & set(self.fields)
        self._has_ended = has_stopped or any(map(self._value, _templates()["ended"]))

    def _value(self, key: str) -> str:
        return (
            self.fields[key].text.partition(": ")[2].removesuffix(".") if key in self.fields else ""
        )

    def _rendered(self, value: str, how: str) -> str | None:
        """None where the field cannot be said so."""
        is_name = value.lower() == self._subject.name.lower()
        if how == "subject" or how in _CONDITIONS or not how:
            holds = is_name if how == "subject" else re.match(_CONDITIONS.get(how, ""), value)
            return "" if holds else None
        if how == "other":
            return None if is_name else value
        if how in _RENDER:
            return _RENDER[how](value) or None
        return _templates()["words"][how].get(value)

    def _part(self, part: str) -> tuple[str, list[Source]] | None:
        cited, position, text = [], 0, ""
        for slot in _SLOT.finditer(part):
            said: str | None = {
                "subject": self._name,
                "be": "was" if self._has_ended else "is",
            }.get(slot[1])
            if said is None:
                key = next((key for key in slot[1].split("|") if key in self.fields), None)
                if key is None or (said := self._rendered(self._value(key), slot[2])) is None:
                    return None
                cited += [self.fields[key]] * bool(said)
            text, position = text + part[position : slot.start()] + said, slot.end()
        return text + part[position:], cited

    def filled(self, template: str) -> Statement | None:
        parts = [self._part(part) for part in re.split(r"[\[\]]", template)]
        if None in parts[::2]:
            return None
        text = "".join(part[0] for part in parts if part).replace("..", ".")
        text = re.sub(
            r" (is|was) a (\S+)", lambda m: f" {m[1]} {article(m[2])} {m[2]}", text, count=1
        )
        cited = dict.fromkeys(source for part in parts if part for source in part[1])
        return Statement(text[0].upper() + text[1:], FACTS, tuple(cited)) if cited else None


def infobox_definition(sources: Sequence[Source], subject: Subject, name: str) -> Statement | None:
    """Return what the infobox says that the subject is. `name` is as a sentence would have it."""
    box = _Box(sources, subject, name)
    return (
        next(filter(None, map(box.filled, _templates()["definitions"])), None)
        if box.fields and name
        else None
    )


def infobox_facts(sources: Sequence[Source], subject: Subject, name: str) -> Iterator[Statement]:
    """Yield the other sentences that the infobox can fill."""
    box = _Box(sources, subject, name)
    yield from filter(None, map(box.filled, _templates()["facts"])) if box.fields and name else ()
