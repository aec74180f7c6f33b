"""TF-IDF within one example's paragraphs."""

import math
from collections import Counter
from collections.abc import Sequence

from ledesmith.text.tokens import content_words

Vector = dict[str, float]


def tf_idf(texts: Sequence[str]) -> list[Vector]:
    """Vectors of length 1, so that `cosine` is their product."""
    counts = [Counter(content_words(text)) for text in texts]
    holders = Counter(word for own in counts for word in own)
    vectors = []
    for own in counts:
        weights = {w: count * math.log(1 + len(texts) / holders[w]) for w, count in own.items()}
        length = math.hypot(*weights.values())
        vectors.append({word: weight / length for word, weight in weights.items()})
    return vectors


def cosine(one: Vector, other: Vector) -> float:
    return sum(weight * other.get(word, 0) for word, weight in one.items())


def by_title(title: str, paragraphs: Sequence[str]) -> list[int]:
    """The paragraphs' positions, nearest to the title first."""
    query, *vectors = tf_idf([title, *paragraphs])
    return sorted(range(len(paragraphs)), key=lambda n: -cosine(query, vectors[n]))
