"""ROUGE F1 from the rouge-score package, with Porter stemming."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache

from nltk.stem.porter import PorterStemmer
from rouge_score import tokenize
from rouge_score.rouge_scorer import RougeScorer

NAMES = ("rouge1", "rouge2", "rougeL", "rougeLsum")
_UNSPACED = re.compile("([\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff])")


class EnglishTokenizer:
    """rouge-score's own tokens, with each stem worked out once."""

    def __init__(self) -> None:
        self.stem = lru_cache(maxsize=1 << 17)(PorterStemmer().stem)

    def tokenize(self, text: str) -> list[str]:
        return tokenize.tokenize(text, self)


class AnyScriptTokenizer:
    """Words of any script; a character each where words are not spaced."""

    def tokenize(self, text: str) -> list[str]:
        kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in text.casefold())
        return _UNSPACED.sub(r" \1 ", "".join(kept)).split()


Tokenizer = EnglishTokenizer | AnyScriptTokenizer
_ENGLISH, _ANY_SCRIPT = EnglishTokenizer(), AnyScriptTokenizer()


def tokenizer_for(reference: str) -> Tokenizer:
    """rouge-score drops all but ASCII, which would score most of the world's text as 0."""
    if reference.isascii():
        return _ENGLISH
    letters = [character for character in reference if character.isalpha()]
    return _ANY_SCRIPT if 2 * sum(map(str.isascii, letters)) < len(letters) else _ENGLISH


@cache
def _scorer(tokenizer: Tokenizer) -> RougeScorer:
    return RougeScorer(NAMES, tokenizer=tokenizer)


def rouge(prediction: Sequence[str], reference: Sequence[str]) -> dict[str, float]:
    """From 0 to 100, for two lists of sentences."""
    target = "\n".join(reference)
    scores = _scorer(tokenizer_for(target)).score(target, "\n".join(prediction))
    return {name: 100.0 * scores[name].fmeasure for name in NAMES}
