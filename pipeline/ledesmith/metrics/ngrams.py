"""How much of an output repeats itself, and how much is not in its source."""

from collections.abc import Sequence


def ngrams(tokens: Sequence[str], size: int) -> list[tuple[str, ...]]:
    return list(zip(*(tokens[start:] for start in range(size)), strict=False))


def repetition(tokens: Sequence[str]) -> float:
    """The percentage of trigrams that came earlier in the same text."""
    trigrams = ngrams(tokens, 3)
    return 100 * (1 - len(set(trigrams)) / len(trigrams)) if trigrams else 0.0


def novelty(tokens: Sequence[str], source: Sequence[str], size: int) -> float:
    """The percentage of n-grams that the source lacks."""
    own, known = ngrams(tokens, size), set(ngrams(source, size))
    return 100 * sum(gram not in known for gram in own) / len(own) if own else 0.0
