"""A source's sentence less one clause, with the signs of whether it is still whole and true."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ledesmith.grounding.clauses import is_a_clause
from ledesmith.grounding.extract.signals import shapes
from ledesmith.grounding.select.standalone import is_balanced
from ledesmith.text.sentences import is_finished
from ledesmith.text.tokens import STOP_WORDS

_LEAST_WORDS = 7
_JOINT = re.compile(
    r"[,;:] | [—–] |—| (?=(?:and|but|which|who|where|while|when|after|before|because|with|due|as"
    r"|following|during|despite|although|including|such) )"
)
_BRACKETS = re.compile(r" \([^()]*\)")
_CLAUSE = re.compile(r"(?=(, [a-z][^,;]*,) [a-z])")
_LEAD_IN = re.compile(r"[^,;]{8,}, (?=[A-Z]|the |he |she |it |they )")


class Cut(NamedTuple):
    """A sentence in three parts, of which the second goes."""

    before: str
    lost: str
    after: str

    @property
    def text(self) -> str:
        """What is left."""
        text = self.before + self.after
        return text[0].upper() + text[1:] if not self.before else text

    @property
    def wording(self) -> list[str]:
        """The words on each side of the cut, and those that stay and go."""
        place = "end" if self.after == "." else "inside" if self.before else "start"
        before, lost, after = map(shapes, self)
        edges = {
            "opens": [*before, *after][:2],
            "before": before[::-1][:3],
            "lost": lost[:4],
            "closes": lost[::-1][:2],
            "after": after[:2],
        }
        signs = [f"{name} {own[:n]}" for name, own in edges.items() for n in range(len(own) + 1)]
        endings = [token if token in STOP_WORDS else token[-2:] for token in lost[:4]]
        last = [token if token in STOP_WORDS else token[-2:] for token in before[-3:]]
        clauses = [_has_verb(shapes(own)) for own in self.before.split(", ")]
        runs_on = [_has_verb(shapes(own)[:2]) for own in self.lost.split(", ")[1:3]]
        commas = min(len(clauses), 4)
        measures = {
            "verbs": (clauses[-3:], runs_on),
            "first verb": (clauses[0], commas, runs_on[:1]),
            "whole": (is_a_clause(self.before), lost[:1]),
            "is whole": is_a_clause(self.before),
            "commas": (commas, min(lost.count(","), 2), lost[:1], "and" in lost[:8]),
            "last": (min(self.before.rpartition(",")[2].count(" "), 8), lost[:1]),
            "lead-in": (before[:1], commas, lost[:1]),
            "next to last": (last[-2:-1], lost[:1]),
            "across": (before[-1:], lost[:2]),
            **{f"ends {n}": (last[-n:], lost[:1]) for n in (1, 2, 3)},
            **{f"goes on {n}": (endings[:n], clauses[0]) for n in (2, 3, 4)},
        }
        signs += [f"{name} {value} {copy}" for name, value in measures.items() for copy in range(2)]
        stays = [f"stays {own}" for own in (*before, *map(" ".join, pairwise(before[-6:])))]
        return [f"{place} {sign}" for sign in (*signs, *stays, *(f"goes {own}" for own in lost))]


def _has_verb(tokens: list[str]) -> bool:
    return any(t in ("is", "was", "are", "were", "has", "have") or t.endswith("ed") for t in tokens)


def _every_cut(text: str) -> Iterator[Cut]:
    for joint in _JOINT.finditer(text):
        if not text[: joint.start()].endswith((",", ";", ":")):
            yield Cut(text[: joint.start()], text[joint.start() :], ".")
    spans = [found.span() for found in _BRACKETS.finditer(text)]
    spans += [found.span(1) for found in _CLAUSE.finditer(text)]
    spans += [found.span() for found in [_LEAD_IN.match(text)] if found]
    yield from (Cut(text[:start], text[start:end], text[end:]) for start, end in spans)


def cuts_of(text: str) -> list[Cut]:
    """Return each way to drop an ending, an aside or a lead-in. Many of them spoil the sentence."""
    return [
        cut
        for cut in _every_cut(text)
        if cut.text.count(" ") + 1 >= _LEAST_WORDS
        and cut.lost.count(" ") >= 3
        and is_balanced(cut.text)
        and is_balanced(cut.before)
        and not (cut.after == "." and is_finished(cut.before))
    ]
