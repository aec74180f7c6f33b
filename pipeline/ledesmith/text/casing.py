"""Giving lower-cased words their capitals back."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

_MINOR_WORD = 3  # letters: a heading may leave these in lower case
_OPENERS = frozenset([".", "!", "?", ":", '"', "“", "<sep>"])


def _telling(tokens: Sequence[str]) -> Iterator[str]:
    """The tokens whose case is their own: not a sentence's first, nor a capitalised heading's."""
    if any(token.islower() and len(token) > _MINOR_WORD for token in tokens):
        yield from (token for before, token in pairwise(tokens) if before not in _OPENERS)


class Spellings:
    """Counts how words are written, to give the usual spelling of each."""

    def __init__(self) -> None:
        self._counts = Counter[str]()

    def add(self, tokens: Sequence[str]) -> None:
        self._counts.update(_telling(tokens))

    def usual(self) -> dict[str, str]:
        return {form.lower(): form for form, _ in reversed(self._counts.most_common())}


def _triples(tokens: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    return zip(tokens, tokens[1:], tokens[2:], strict=False)


def recase(tokens: Iterable[str], source: Sequence[str], usual: Mapping[str, str]) -> list[str]:
    """As the source writes the word beside the same neighbour, else anywhere, else as is usual."""
    own = Spellings()
    own.add(source)
    spelt = own.usual()
    anywhere = {token.lower(): token for token in source}
    after = {(a.lower(), b.lower()): b for a, b in pairwise(source) if a not in _OPENERS}
    ahead = {
        (a.lower(), b.lower()): a for before, a, b in _triples(source) if before not in _OPENERS
    }
    result = []
    for before, token, following in _triples(["", *tokens, ""]):
        form = after.get((before, token)) or ahead.get((token, following))
        result.append(form or spelt.get(token) or usual.get(token) or anywhere.get(token, token))
    first = next((n for n, token in enumerate(result) if token[0].isalnum()), None)
    if first is not None and result[first].islower() and not " ".join(source).islower():
        result[first] = result[first][0].upper() + result[first][1:]
    return result
