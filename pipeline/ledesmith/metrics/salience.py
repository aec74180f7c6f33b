"""s*: how near a template is to a reference, by ROUGE-1 and ROUGE-2, for many pairs at a time."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ledesmith.metrics.rouge import Tokenizer, tokenizer_for

Grams = frozenset[tuple[object, int]]


def _numbered(grams: Iterable[object]) -> Grams:
    """With each repeat made distinct, a set's intersection is ROUGE's clipped count."""
    return frozenset((gram, n) for gram, count in Counter(grams).items() for n in range(count))


@lru_cache(maxsize=1 << 16)
def _grams(text: str, tokenizer: Tokenizer) -> tuple[Grams, Grams]:
    tokens = tokenizer.tokenize(text)
    return _numbered(tokens), _numbered(pairwise(tokens))


def _f1(one: Grams, other: Grams) -> float:
    return 2 * len(one & other) / max(len(one) + len(other), 1)


def saliences(templates: Iterable[str], reference: str, orders: int = 2) -> list[float]:
    """The mean F1 of ROUGE-1 to ROUGE-`orders`, from 0 to 1."""
    tokenizer = tokenizer_for(reference)
    wanted = _grams(reference, tokenizer)[:orders]
    return [sum(map(_f1, wanted, _grams(text, tokenizer))) / orders for text in templates]


def bigram_recall(text: str, reference: str) -> float:
    tokenizer = tokenizer_for(reference)
    wanted = _grams(reference, tokenizer)[1]
    return len(wanted & _numbered(pairwise(tokenizer.tokenize(text)))) / max(len(wanted), 1)


def salience_matrix(templates: Sequence[str], references: Sequence[str]) -> NDArray[np.float64]:
    """`saliences` of every pair, as [references, templates]."""
    from sklearn.feature_extraction.text import CountVectorizer

    result = np.zeros((len(references), len(templates)))
    tokenizers = list(map(tokenizer_for, references))
    for tokenizer in set(tokenizers):
        rows = [n for n, own in enumerate(tokenizers) if own is tokenizer]
        for order in (0, 1):
            wanted = [_grams(references[n], tokenizer)[order] for n in rows]
            offered = [_grams(text, tokenizer)[order] for text in templates]
            if not any(wanted):
                continue
            counter = CountVectorizer(analyzer=list)
            hits = (counter.fit_transform(wanted) @ counter.transform(offered).T).toarray()
            sizes = np.add.outer(list(map(len, wanted)), list(map(len, offered)))
            result[rows] += hits / sizes.clip(1)
    return result
