"""ROUGE-1, -2, -L and -Lsum under three engines, which docs/evaluation.md compares."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import chain, compress, pairwise
from typing import Any, NamedTuple

from ledesmith.config.settings import Engine, RougeTokenizer
from ledesmith.metrics import lcs

NAMES = ("rouge1", "rouge2", "rougeL", "rougeLsum")
_ASCII_WORD = re.compile("[a-z0-9]+")
_UNSPACED = re.compile("([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff])")


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


class EnglishTokenizer:
    """rouge-score's tokens, with each stem worked out once."""

    def __init__(self, stem: Callable[[str], str]) -> None:
        self._stem = lru_cache(maxsize=1 << 17)(lambda word: stem(word) if len(word) > 3 else word)

    def tokenize(self, text: str) -> list[str]:
        return list(map(self._stem, _ASCII_WORD.findall(text.lower())))


class AnyScriptTokenizer:
    """Words of any script; a character each where words are not spaced."""

    def tokenize(self, text: str) -> list[str]:
        folded = unicodedata.normalize("NFC", text.casefold())
        kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in folded)
        return _UNSPACED.sub(r" \1 ", "".join(kept)).split()


Tokenizer = EnglishTokenizer | AnyScriptTokenizer
_ANY_SCRIPT = AnyScriptTokenizer()


@cache
def _english(as_in_perl: bool) -> EnglishTokenizer:
    from ledesmith.metrics.stemming import PerlStemmer, PorterStemmer

    return EnglishTokenizer((PerlStemmer() if as_in_perl else PorterStemmer()).stem)


def is_other_script(text: str) -> bool:
    if text.isascii():
        return False
    letters = [character for character in text if character.isalpha()]
    return 2 * sum(map(str.isascii, letters)) < len(letters)


def comparable(text: str) -> str:
    """Return a text with composed accents, and with a character a word where words are unspaced."""
    return text if text.isascii() else _UNSPACED.sub(r" \1 ", unicodedata.normalize("NFC", text))


def cut_words(text: str) -> tuple[int, int]:
    """Return how many words the ASCII tokens would cut or drop, and how many there are."""
    tokens = text.split() if text.isascii() else _ANY_SCRIPT.tokenize(text)
    return sum(not token.isascii() for token in tokens), len(tokens)


def tokenizer_for(
    reference: str, engine: Engine = "fast", tokens: RougeTokenizer = "ascii"
) -> Tokenizer:
    """ROUGE's own tokens are ASCII, which would score most of the world's text as 0."""
    return (
        _ANY_SCRIPT
        if tokens == "unicode" or is_other_script(reference)
        else _english(engine == "rouge155")
    )


def _score(hits: int, written: int, wanted: int) -> Score:
    if not hits:
        return Score(0.0, 0.0, 0.0)
    precision, recall = hits / written, hits / wanted
    return Score(precision, recall, 2 * precision * recall / (precision + recall))


def _shared(one: Counter[Any], other: Counter[Any]) -> int:
    both = one.keys() & other.keys()
    return sum(map(min, map(one.__getitem__, both), map(other.__getitem__, both)))


def _union_lcs(written: list[list[str]], wanted: list[list[str]]) -> Counter[str]:
    """The reference's tokens that lie on a longest subsequence with some written sentence."""
    found: list[str] = []
    for sentence in wanted:
        masks, union = lcs.positions(sentence), 0
        for other in written:
            union |= lcs.members(masks, len(sentence), other)
        found += compress(sentence, map("1".__eq__, reversed(f"{union:b}")))
    return Counter(found)


def _by_bits(prediction: str, reference: str, tokenizer: Tokenizer) -> dict[str, Score]:
    written, wanted = (
        list(map(tokenizer.tokenize, t.split("\n"))) for t in (prediction, reference)
    )
    own, theirs = list(chain(*written)), list(chain(*wanted))
    counts, sizes = Counter(own), (len(own), len(theirs))
    bigrams = _shared(Counter(pairwise(own)), Counter(pairwise(theirs)))
    return {
        "rouge1": _score(_shared(counts, Counter(theirs)), *sizes),
        "rouge2": _score(bigrams, len(own) - 1, len(theirs) - 1),
        "rougeL": _score(lcs.length(lcs.positions(theirs), len(theirs), own), *sizes),
        "rougeLsum": _score(_shared(counts, _union_lcs(written, wanted)), *sizes),
    }


@cache
def _package(tokenizer: Tokenizer) -> Any:
    from rouge_score.rouge_scorer import RougeScorer

    if tokenizer is _ANY_SCRIPT:
        return RougeScorer(NAMES, tokenizer=tokenizer)
    return RougeScorer(NAMES, use_stemmer=True)


def rouge_scores(
    prediction: Sequence[str],
    references: Sequence[Sequence[str]],
    engine: Engine = "fast",
    tokens: RougeTokenizer = "ascii",
) -> dict[str, Score]:
    """From 0 to 1, for lists of sentences. Each measure takes the reference with the best F1."""
    written, each = "\n".join(prediction), []
    for reference in map("\n".join, references):
        tokenizer = tokenizer_for(reference, engine, tokens)
        if engine == "rouge-score":
            found = _package(tokenizer).score(reference, written)
            each.append({name: Score(*map(float, found[name])) for name in NAMES})
        else:
            each.append(_by_bits(written, reference, tokenizer))
    return {name: max((own[name] for own in each), key=lambda score: score.f1) for name in NAMES}


def rouge(prediction: Sequence[str], reference: Sequence[str]) -> dict[str, float]:
    """F1 from 0 to 100, for two lists of sentences."""
    return {name: 100 * s.f1 for name, s in rouge_scores(prediction, [reference]).items()}
