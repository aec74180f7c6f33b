"""A summary's sentence beside its evidence, cut to what that evidence holds."""

import re
from collections.abc import Sequence

import numpy as np

from ledesmith.grounding.check.evidence import Array, Evidence, Match, key_of, terms_of
from ledesmith.grounding.check.logistic import Logistic, fitted
from ledesmith.grounding.check.retrieval import ranked
from ledesmith.grounding.clauses import cuts, narrower_kind
from ledesmith.grounding.lead.fields import FieldWords, is_given, kind_span, label_of
from ledesmith.grounding.sources import Source
from ledesmith.text.names import SourceNames
from ledesmith.text.tokens import stems

_CITED = 0.03
_MOST_PROSE, _MOST_FIELDS = 2, 6
_TERMS_A_NEW_WORD = 7  # a paraphrase may have a word of its own for every so many
_ROUNDS = 4
_LEAST_TERMS = 3
_ANOTHER_NAME = re.compile(
    r",? \([^()]*\)|(?:,? or|,) (?:(?! or | is | was )[^,(])+?(?=,|$| \(| or | is | was )"
)
_NAMES = re.compile(
    rf"((?:(?! or | is | was )[^,()])+?)((?:{_ANOTHER_NAME.pattern})+),?(?= (?:is|was|are|were) )"
)


def _no_synonyms(words: Sequence[str]) -> Array:
    return np.zeros((len(words), 1), np.float32)


class Support:
    """What a few source sentences and the title bear out, word by word. It needs no model."""

    def __init__(
        self,
        sources: Sequence[Source],
        title: str,
        words: FieldWords,
        is_opening: bool,
        may_paraphrase: bool = True,
    ) -> None:
        self._may_paraphrase = may_paraphrase
        self._evidence = Evidence([title, *(source.text for source in sources)], title)
        self._fields = list(filter(label_of, sources))
        self._words, self._is_opening = words, is_opening
        self._names = SourceNames(" ".join(self._evidence.sentences))

    def lacking(self, text: str) -> list[str]:
        """Return the words that keep a sentence from being supported, if any do."""
        terms, said, kind = terms_of(text), set(stems(text)), kind_span(text)
        implied = {w for own in self._fields for w in self._words.of(own, self._is_opening, said)}
        new = [
            term
            for term in terms
            if key_of(term.word) not in implied and not self._evidence.holders(term).any()
        ]
        facts = [term for term in new if term.is_name or term.value or term.start in kind]
        allowed = self._may_paraphrase * len(terms) // _TERMS_A_NEW_WORD
        words = new if len(new) - len(facts) > allowed else facts
        # Two people's names must not be pieced into a third.
        pieced = [
            name
            for name in self._names.absent(text)
            if " " in name and not implied.intersection(_keys_of(name))
        ]
        return [text[term.start : term.end] for term in words] or pieced

    def part_of(self, text: str) -> str:
        """Return the sentence less what is not supported, or "" if too little would be left."""
        for _ in range(_ROUNDS):
            if not (lacking := self.lacking(text)):
                terms = Match(text, self._evidence, _no_synonyms)
                return text if (terms.in_title == 0).sum() >= _LEAST_TERMS else ""
            plainer = _with_fewer_names(text, lacking) or _broader(text, lacking)
            if not (text := plainer or next(iter(cuts(text, lacking)), "")):
                break
        return ""


def _with_fewer_names(text: str, lacking: Sequence[str]) -> str:
    """In "A or B (C), also called D, is a …", any name but the first may go."""
    if not (found := _NAMES.match(text)):
        return ""
    names = _ANOTHER_NAME.findall(found[2])
    kept = [name for name in names if not any(word in name for word in lacking)]
    comma = "," * any(name.startswith(",") for name in kept)
    return found[1] + "".join(kept) + comma + text[found.end() :] if kept != names else ""


def _broader(text: str, lacking: Sequence[str]) -> str:
    """A species of moth in a family is still a species in that family."""
    start, end = narrower_kind(text)
    if not text.startswith((" in the ", " of the "), end) or not any(
        w in text[start:end] for w in lacking
    ):
        return ""
    *modifiers, noun = text[start:end].split()
    kept = [word for word in modifiers if not any(own in word for own in lacking)]
    return text[:start] + ("" if noun in lacking else " ".join(["", *kept, noun])) + text[end:]


def _keys_of(name: str) -> list[str]:
    return [key_of(word) for word in re.findall(r"\w+", name.lower())]


class Aligner:
    """One subject's sources. The checker's own retrieval finds each sentence's evidence."""

    def __init__(self, sources: Sequence[Source], title: str) -> None:
        self._sources, self._title = sources, title
        self._evidence = Evidence([source.text for source in sources], title)
        self._retrieval = Logistic(**fitted()["retrieval"])

    def fields_given(self, text: str) -> list[Source]:
        """Return the fields at least half of whose value a sentence has."""
        said = set(stems(text)) - set(stems(self._title))
        return [source for source in self._sources if is_given(source, said)]

    def evidence(self, text: str) -> list[Source]:
        """Return the fields and sentences that hold most of a sentence, the best first."""
        if not self._sources:
            return []
        match = Match(text, self._evidence, _no_synonyms)
        found = [self._sources[n] for n in ranked(match, self._retrieval, _CITED)]
        prose = [source for source in found if not label_of(source)][:_MOST_PROSE]
        fields = [source for source in found if label_of(source)][:_MOST_FIELDS]
        return [source for source in found if source in prose or source in fields]


def needed(
    text: str, sources: Sequence[Source], title: str, words: FieldWords, is_opening: bool
) -> list[Source]:
    """Return the sources, less each that a supported sentence can do without, the last first."""
    kept = list(sources)
    for source in reversed(sources):
        others = [other for other in kept if other is not source]
        if others and not Support(others, title, words, is_opening).lacking(text):
            kept = others
    return kept
