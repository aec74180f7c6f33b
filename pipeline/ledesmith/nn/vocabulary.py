"""A word-level vocabulary, extended for each example by the words that it can copy."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

PAD, UNKNOWN, START, END, SEPARATOR = range(5)
SPECIALS = ("<pad>", "<unk>", "<s>", "</s>", "<sep>")


class Vocabulary:
    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens = list(tokens)
        self._ids = {token: index for index, token in enumerate(tokens)}

    @classmethod
    def build(
        cls, documents: Iterable[Iterable[str]], size: int, min_documents: int
    ) -> "Vocabulary":
        """Counting documents, not uses, leaves out most names, so a model learns to copy them."""
        counts = Counter(token for tokens in documents for token in set(tokens) - set(SPECIALS))
        ranked = sorted(counts, key=lambda token: (-counts[token], token))
        return cls([*SPECIALS, *(t for t in ranked if counts[t] >= min_documents)][:size])

    def __len__(self) -> int:
        return len(self.tokens)

    def unknown_words(self, tokens: Iterable[str]) -> dict[str, int]:
        """Ids past the vocabulary's own, for the tokens that it lacks."""
        unknown = dict.fromkeys(token for token in tokens if token not in self._ids)
        return {token: index for index, token in enumerate(unknown, len(self))}

    def encode(self, tokens: Iterable[str], extension: dict[str, int]) -> NDArray[np.int32]:
        ids = [self._ids.get(token, extension.get(token, UNKNOWN)) for token in tokens]
        return np.array(ids, dtype=np.int32)

    def decode(self, ids: Iterable[int], extension: Sequence[str]) -> list[str]:
        return [self.tokens[i] if i < len(self) else extension[i - len(self)] for i in ids]
