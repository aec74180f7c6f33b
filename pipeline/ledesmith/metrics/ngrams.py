"""How much of an output repeats itself, and how much is not in its source."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from ledesmith.text.tokens import words

_COPIED = 0.9


def ngrams(tokens: Sequence[str], size: int) -> list[tuple[str, ...]]:
    return list(zip(*(tokens[start:] for start in range(size)), strict=False))


def repetition(tokens: Sequence[str]) -> float:
    """The percentage of trigrams that came earlier in the same text."""
    trigrams = ngrams(tokens, 3)
    return 100 * (1 - len(set(trigrams)) / len(trigrams)) if trigrams else 0.0


def _is_copy(own: Sequence[str], other: Sequence[str]) -> bool:
    least, held = _COPIED * len(own), set(other)
    if sum(word in held for word in own) < least:
        return False
    blocks = SequenceMatcher(None, own, other, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) >= least


def own_sentences(sentences: Sequence[str], source: Sequence[str]) -> float:
    """The percentage of sentences that no one source sentence holds nine tenths of, in order."""
    theirs, ours = list(map(words, source)), list(filter(None, map(words, sentences)))
    own = sum(not any(_is_copy(sentence, other) for other in theirs) for sentence in ours)
    return 100 * own / len(ours) if ours else 0.0


def novelty(tokens: Sequence[str], source: Sequence[str], size: int) -> float:
    """The percentage of n-grams that the source lacks."""
    own, known = ngrams(tokens, size), set(ngrams(source, size))
    return 100 * sum(gram not in known for gram in own) / len(own) if own else 0.0
