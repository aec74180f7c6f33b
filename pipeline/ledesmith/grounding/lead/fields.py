"""The words in which leads say what an infobox's fields hold, learnt from training summaries.

No source says that a film is "American", but "Country: United States" nearly always goes with it.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from scipy.special import bdtrc

from ledesmith.grounding.check.evidence import key_of, terms_of
from ledesmith.grounding.clauses import kind_phrase
from ledesmith.grounding.sources import Source
from ledesmith.text.tokens import stems

_LEAST_COUNT = 3
_OF_OPENINGS, _OF_OTHERS = 0.6, 0.4  # the share of a field's sentences that have the word
_CHANCE = 1e-4  # that a value would go with a word so often, if only its field mattered
_VALUE_STEMS = 6

Said = tuple[str, Sequence[Source]]  # a summary's sentence, and the fields that go with it


def label_of(source: Source) -> str:
    """Return the name of an infobox's field, or "" for prose."""
    label, colon, _ = source.text.partition(": ")
    return label.lower() if colon and source.passage.is_infobox else ""


def _keys(source: Source) -> set[str]:
    if not (label := label_of(source)):
        return set()
    values = stems(source.text.partition(": ")[2])[:_VALUE_STEMS]
    return {label, *(f"{label}={value}" for value in values if not value.isdigit())}


def _usual(sentences: Sequence[Said], least: float, with_values: bool) -> dict[str, list[str]]:
    seen: Counter[str] = Counter()
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for text, sources in sentences:
        terms = [term for term in terms_of(text) if not term.value]
        start, end = kind_phrase(text)
        every = {key_of(term.word) for term in terms}
        # A value may tell the subject's kind. An editor's name must not tell the director's.
        kind = {key_of(term.word) for term in terms if start <= term.start < end}
        for key in {k for source in sources for k in _keys(source) if with_values or "=" not in k}:
            seen[key] += 1
            together[key].update(kind if "=" in key else every)
    lower = {key_of(t.word) for text, _ in sentences for t in terms_of(text) if not t.is_name}

    def goes_with(key: str, word: str) -> bool:
        count, (label, is_value, _) = together[key][word], key.partition("=")
        if count < _LEAST_COUNT or count < least * seen[key]:
            return False
        if is_value:
            return bool(bdtrc(count - 1, seen[key], together[label][word] / seen[label]) < _CHANCE)
        return word in lower and seen[key] >= 3 * _LEAST_COUNT

    usual = {key: sorted(w for w in words if goes_with(key, w)) for key, words in together.items()}
    return {key: words for key, words in sorted(usual.items()) if words}


@dataclass(frozen=True)
class FieldWords:
    """By "field" or "field=stem", the stems that it bears out in an opening, and elsewhere."""

    opening: dict[str, list[str]] = field(default_factory=dict)
    other: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def fit(cls, openings: Sequence[Said], others: Sequence[Said]) -> "FieldWords":
        """Count openings against their whole infobox, and others against their aligned fields."""
        return cls(_usual(openings, _OF_OPENINGS, True), _usual(others, _OF_OTHERS, False))

    def of(self, source: Source, is_opening: bool) -> set[str]:
        """Return the stems that a field bears out beside its own."""
        table = self.opening if is_opening else self.other
        return {word for key in _keys(source) for word in table.get(key, ())}
