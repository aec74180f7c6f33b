"""The words in which leads say what an infobox's fields hold, learnt from training summaries.

No source says that a film is "American", but "Country: United States" nearly always goes with it.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from scipy.special import bdtrc

from ledesmith.grounding.check.evidence import key_of, terms_of
from ledesmith.grounding.clauses import kind_phrase, narrower_kind
from ledesmith.grounding.sources import Source
from ledesmith.text.tokens import stems

_LEAST_COUNT = 3
_OF_OPENINGS, _OF_OTHERS = 0.6, 0.4  # the share of a field's sentences that have the word
_OF_KINDS = 0.85  # most musicians with a birth date are singers, but a drummer is not
_OF_VALUES = 0.1
_CHANCE = 1e-4  # that a value would go with a word so often, if only its field mattered
_VALUE_STEMS = 6

Said = tuple[str, Sequence[Source]]  # a summary's sentence, and the fields that go with it


def label_of(source: Source) -> str:
    """Return the name of an infobox's field, or "" for prose."""
    label, colon, _ = source.text.partition(": ")
    return label.lower() if colon and source.passage.is_infobox else ""


def is_given(source: Source, said: set[str]) -> bool:
    """Return whether some stems hold at least half of a field's value."""
    value = set(stems(source.text.partition(": ")[2])) if label_of(source) else set()
    return bool(value) and 2 * len(value & said) >= len(value)


def kind_span(text: str) -> range:
    """Return where a sentence says what its subject is, as in "species of moth"."""
    return range(kind_phrase(text)[0], narrower_kind(text)[1])


def _keys(source: Source) -> set[str]:
    if not (label := label_of(source)):
        return set()
    values = stems(source.text.partition(": ")[2])[:_VALUE_STEMS]
    return {label, *(f"{label}={value}" for value in values if not value.isdigit())}


def _usual(sentences: Sequence[Said], least: float, with_values: bool) -> dict[str, list[str]]:
    seen, kinds, anywhere = Counter[str](), Counter[str](), Counter[str]()
    in_values = Counter(
        (label_of(source), stem)
        for _, sources in sentences
        for source in sources
        for stem in set(stems(source.text.partition(": ")[2]))
    )
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for text, sources in sentences:
        terms = [term for term in terms_of(text) if not term.value]
        span = kind_span(text)
        every = {key_of(term.word) for term in terms}
        # A value may tell the subject's kind. An editor's name must not tell the director's.
        kind = {key_of(term.word) for term in terms if term.start in span}
        kinds.update(kind)
        anywhere.update(every)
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
        if 2 * kinds[word] > anywhere[word] and count < _OF_KINDS * seen[key]:
            return False
        # "Based on" often goes with "novel", but a word that its values may have is a fact.
        if in_values[label, word] >= _OF_VALUES * seen[key]:
            return False
        return word in lower and seen[key] >= 3 * _LEAST_COUNT

    usual = {key: sorted(w for w in words if goes_with(key, w)) for key, words in together.items()}
    return {key: words for key, words in sorted(usual.items()) if words}


def _introducing(openings: Sequence[Said]) -> dict[str, list[str]]:
    """The words that come with a field's value, as "family" does with that of "Familia"."""
    anywhere, given = Counter[str](), Counter[str]()
    together: dict[str, Counter[str]] = defaultdict(Counter)
    for text, sources in openings:
        span, said = kind_span(text), set(stems(text))
        plain = (t for t in terms_of(text) if not (t.value or t.is_name or t.start in span))
        anywhere.update(words := {key_of(term.word) for term in plain})
        for label in {label_of(source) for source in sources if is_given(source, said)}:
            given[label] += 1
            together[label].update(words)

    def goes_with(label: str, word: str) -> bool:
        count, usual = together[label][word], anywhere[word] / len(openings)
        is_common = count >= max(_OF_OTHERS * given[label], _LEAST_COUNT)
        return is_common and bool(bdtrc(count - 1, given[label], usual) < _CHANCE)

    found = {key: sorted(w for w in own if goes_with(key, w)) for key, own in together.items()}
    return {key: words for key, words in sorted(found.items()) if words}


@dataclass(frozen=True)
class FieldWords:
    """By "field" or "field=stem", the stems that it bears out in an opening, and elsewhere."""

    opening: dict[str, list[str]] = field(default_factory=dict)
    other: dict[str, list[str]] = field(default_factory=dict)
    introducing: dict[str, list[str]] = field(default_factory=dict)  # if its value is said too

    @classmethod
    def fit(cls, openings: Sequence[Said], others: Sequence[Said]) -> "FieldWords":
        """Count openings against their whole infobox, and others against their aligned fields."""
        opening, other = _usual(openings, _OF_OPENINGS, True), _usual(others, _OF_OTHERS, False)
        return cls(opening, other, _introducing(openings))

    def of(self, source: Source, is_opening: bool, said: set[str]) -> set[str]:
        """Return the stems that a field bears out beside its own, in a sentence with `said`."""
        table = self.opening if is_opening else self.other
        with_value = self.introducing.get(label_of(source), ()) if is_given(source, said) else ()
        return {*with_value, *(word for key in _keys(source) for word in table.get(key, ()))}
