"""Which source sentences a reader can follow who has read only a lead's opening."""

import re
from collections.abc import Sequence

from ledesmith.grounding.extract.candidates import Candidate
from ledesmith.grounding.select.standalone import is_a_list
from ledesmith.grounding.sources import Source
from ledesmith.grounding.subject import Subject
from ledesmith.text.tokens import STOP_WORDS, words

_NAME_FOLLOWS = r",? (?:titled |called |named )?[\"“A-Z]"
_INTRODUCED = re.compile(
    rf"\b(?:an?|the|his|her|its|their) (?:[a-z-]+ ){{0,3}}([a-z]+){_NAME_FOLLOWS}"
)
_DEFINITE = re.compile(rf"\b[Tt]he ([a-z]+)\b(?!-| of |{_NAME_FOLLOWS})")


class Context:
    """One subject's sources, and the opening that was written from them."""

    def __init__(self, sources: Sequence[Source], subject: Subject, opening: str) -> None:
        self._subject = subject
        self._story = next((s for s in sources if s.topic == subject.rules.story), None)
        named = {noun for source in sources for noun in _INTRODUCED.findall(source.text)}
        self._with_names = named - STOP_WORDS - {*words(opening), *subject.rules.kinds}

    def _lacks_a_name(self, text: str) -> bool:
        """Whether it says "the album", where the sources have "her album Low Tide"."""
        return any(
            found[1] in self._with_names and found[1] not in text[: found.start()]
            for found in _DEFINITE.finditer(text)
        )

    def is_enough_for(self, candidate: Candidate) -> bool:
        """Return whether a sentence needs no other. A story is followed only from its start."""
        source, text = candidate.source, candidate.text
        is_told = source.topic == self._subject.rules.story
        is_mid_story = is_told and source != self._story and not self._subject.has_kind(text)
        return not (is_mid_story or is_a_list(source.text) or self._lacks_a_name(text))
