"""Signs that a source's sentence needs more context than a lead's opening gives."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ledesmith.grounding.extract.candidates import Candidate
from ledesmith.grounding.extract.grader import BUCKETS, Reading
from ledesmith.grounding.select.standalone import QUOTED
from ledesmith.grounding.sources import Source
from ledesmith.grounding.subject import MONTH, Subject
from ledesmith.text.fitted import hashed
from ledesmith.text.tokens import STOP_WORDS, words

_NAME_FOLLOWS = r",? (?:titled |called |named )?[\"“A-Z]"
_INTRODUCED = re.compile(
    rf"\b(?:an?|the|his|her|its|their) (?:[a-z-]+ ){{0,3}}([a-z]+){_NAME_FOLLOWS}"
)
_DEFINITE = re.compile(rf"\b[Tt]he ([a-z]+)\b(?!-| of |{_NAME_FOLLOWS})")
_WORD = r"[A-ZÀ-Þ][a-zß-ž]+(?:[A-Z][a-z]+)?"
_FULL_NAME = re.compile(rf"(?=\b({_WORD}) (?:[A-Z]\. )?({_WORD})\b)")
_CAPITALS = re.compile(rf"{_WORD}(?:[ .&-]+(?:(?:of|the|de|von|van) )*[A-Z]\w*)*")
_YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")
_PRONOUN = re.compile(r"(?i)\b(?:he|she|it|they|his|her|its|their|him|them|this|these|there)\b")
_FAR = 20  # sentences


class Context:
    """One subject's sources."""

    def __init__(self, sources: Sequence[Source], subject: Subject) -> None:
        self._subject, self._position = subject, {s: n for n, s in enumerate(sources)}
        text = " ".join(source.text for source in sources)
        self._with_names = set(_INTRODUCED.findall(text)) - STOP_WORDS
        self._definite = Counter(_DEFINITE.findall(text))
        self._lower = set(re.findall(r"\b[a-z]+\b", text)) | STOP_WORDS
        names = [pair for pair in _FULL_NAME.findall(text) if pair[0].lower() not in self._lower]
        self._firsts, self._lasts = {n[0] for n in names}, {n[1] for n in names}
        self._in_infobox = set(words(" ".join(s.text for s in sources if s.passage.is_infobox)))
        self._is_named = [subject.is_named_in(source.text) for source in sources]

    def _bare_names(self, text: str) -> list[str]:
        """Names of one word, other than the subject's."""
        return [
            name
            for name in _CAPITALS.findall(QUOTED.sub("", text))
            if name.isalpha() and name.lower() not in self._lower
            if not self._subject.is_called(name) and not re.fullmatch(MONTH, name)
        ]

    def _unexplained(self, text: str) -> list[str]:
        """The nouns of "the album" and its like, unless the subject is of that kind."""
        return [
            found[1]
            for found in _DEFINITE.finditer(text)
            if found[1] not in text[: found.start()] and found[1] not in self._subject.rules.kinds
        ]

    def _of_place(self, source: Source) -> dict[str, float]:
        subject, at = self._subject, self._position[source]
        before = source.previous.text if source.previous else ""
        earlier = self._is_named[max(at - _FAR, 0) : at][::-1]
        around = self._is_named[max(at - 5, 0) : at + 6]
        first = source.passage.sentences[0]
        return {
            "since_named": earlier.index(True) if True in earlier else _FAR,
            "named_around": sum(around) / len(around),
            "before_opens": subject.is_subject_of(before),
            "before_names": len(_CAPITALS.findall(before)),
            "before_has_year": bool(_YEAR.search(before)),
            "paragraph_opens": subject.is_subject_of(first),
            "paragraph_has_year": bool(_YEAR.search(source.passage.text)),
            "paragraph_has_a_kind": sum(f"a {kind}" in first for kind in subject.rules.kinds),
        }

    def _of_text(self, candidate: Candidate) -> dict[str, float]:
        text, source = candidate.text, candidate.source
        bare, nouns = self._bare_names(text), self._unexplained(text)
        before = set(words(source.previous.text if source.previous else ""))
        paragraph = set(words(" ".join(source.passage.sentences[: source.number])))
        strangers = [n for n in bare if n in self._lasts and f" {n}" not in text.partition(n)[0]]
        pronoun = _PRONOUN.search(text)
        return {
            "is_person": self._subject.rules.person,
            "is_renamed": text.split()[:4] != source.text.split()[:4],
            "was_a_pronoun": bool(self._subject.pronoun_in(source)),
            "bare_names": len(bare),
            "bare_names_before": sum(name.lower() in paragraph for name in bare),
            "opens_with_bare_name": any(map(text.startswith, bare)),
            "surnames": len(strangers),
            "surnames_in_infobox": sum(name.lower() in self._in_infobox for name in strangers),
            "first_names": sum(name in self._firsts for name in bare),
            "nouns": len(nouns),
            "nouns_with_names": sum(noun in self._with_names for noun in nouns),
            "nouns_before": sum(noun in before for noun in nouns),
            "nouns_in_paragraph": sum(noun in paragraph for noun in nouns),
            "noun_uses": max(map(self._definite.__getitem__, nouns), default=0),
            "opens_with_noun": bool(nouns) and text.startswith(f"The {nouns[0]}"),
            "month_lacks_year": bool(re.search(MONTH, text)) and not _YEAR.search(text),
            "pronoun_at": pronoun.start() if pronoun else 999,
            "semicolons": text.count(";"),
            "has_kind": self._subject.has_kind(text),
        }

    def _wording(self, text: str) -> list[str]:
        nouns = self._unexplained(text)
        return [f"the{copy} {noun}" for noun in nouns for copy in range(3)]

    def added_to(self, reading: Reading, candidates: Sequence[Candidate]) -> Reading:
        """Return a reading of these candidates, with the signs of each."""
        rows = [self._of_place(c.source) | self._of_text(c) for c in candidates]
        columns = {name: np.array([row[name] for row in rows], np.float32) for name in rows[0]}
        more = hashed((self._wording(c.text) for c in candidates), BUCKETS)
        buckets = [np.union1d(*pair) for pair in zip(reading.buckets, more, strict=True)]
        return Reading(reading.columns | columns, buckets)
