"""Closing up the brackets and punctuation that dropped markup leaves behind."""

import re

from ledesmith.wiki.markup import GAP, drop_emphasis, reveal

DROPPED = "\uf8fe"  # where a note or a pronunciation stood

_BRACKETS = re.compile(r" ?\(([^()]*+)\)")
_NEEDS_REPAIR = re.compile(
    rf"\((?:[\s,;:)]|[^(){GAP}{DROPPED}]*+(?:[{GAP}{DROPPED}]|(?<=[\s,;:])\)))"
)
_CLAUSE = re.compile(r"(;|,(?!\d))")
# What is left of "pronounced {{IPA}}", "or {{IPA}}", "Spanish: {{IPA}}" or "UK {{IPA}}".
_ANNOUNCER = re.compile(
    r"(?:\b(?:or|and|also|often|usually|commonly|sometimes|locally|pronounced|pronunciation|pron"
    r"|English|British|American|IPA|UK|US|listen|in|as)\b|[\W_])*+|[^:]{0,40}:\W*",
    re.IGNORECASE,
)
_OPENING_PUNCTUATION = re.compile(rf"\([ ,;{DROPPED}]++")
_BEFORE_PUNCTUATION = re.compile(r" (?=[,;.:!?](?: |$))(?<!\. )")
_NEEDLESS_COMMA = re.compile(r",(?=,|[.;](?: |$))")
_INVISIBLE = re.compile(f"[{GAP}{DROPPED}\u200b\u200e\u200f\xad\ufeff]")


def _repair_clause(clause: str) -> str:
    """A clause that has lost a piece would be misread, as in "$ million today"; drop it."""
    if GAP in clause and re.search(rf"[\w$£€¥₹] ?{GAP}", clause):
        return ""
    rest = _INVISIBLE.sub("", clause)
    if rest != clause and _ANNOUNCER.fullmatch(rest.strip()):
        return ""
    return rest if rest.strip(" :") else ""


def _repair_brackets(match: re.Match[str]) -> str:
    if not _NEEDS_REPAIR.match(match[0].lstrip()):
        return match[0]
    if not match[1] and not match[0].startswith(" ") and match.start():
        return match[0]  # a function's name, such as main()
    pieces = _CLAUSE.split(match[1])
    kept = ""
    for separator, clause in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        if clause := _repair_clause(clause):
            kept += (separator if kept else "") + clause
    kept = kept.strip().lstrip(": ")
    return f"{' ' if match[0].startswith(' ') else ''}({kept})" if kept else ""


def repair_brackets(line: str) -> str:
    for _ in range(3):  # an emptied bracket may empty the one around it
        if not _NEEDS_REPAIR.search(line):
            break
        before, line = line, _BRACKETS.sub(_repair_brackets, line)
        line = _OPENING_PUNCTUATION.sub("(", line)
        if line == before:
            break
    return line


def finish(line: str) -> str:
    """Plain text, from a line whose markup is gone and whose brackets are repaired."""
    for stray in ("[[", "]]", "{{", "}}"):
        line = line.replace(stray, "")
    if not line.isascii():
        line = _INVISIBLE.sub("", line)
    line = reveal(line)
    # Splitting every line into words would be the slowest step of all.
    line = line.strip() if line.isprintable() and "  " not in line else " ".join(line.split())
    return _NEEDLESS_COMMA.sub("", _BEFORE_PUNCTUATION.sub("", line))


def plain(line: str) -> str:
    return finish(repair_brackets(drop_emphasis(line)))
