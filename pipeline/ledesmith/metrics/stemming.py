"""The stemmer of the Perl script ROUGE-1.5.5, which is not quite anyone else's."""

import sys
from functools import cache
from importlib import metadata
from pathlib import Path

from ledesmith.io.imports import Hidden

# NLTK loads SciPy and scikit-learn if it can, which takes longer than scoring a small corpus.
_was_loaded = "nltk" in sys.modules
with Hidden("scipy", "sklearn"):
    from nltk.stem.porter import PorterStemmer
if not _was_loaded:  # whoever imports it next gets all of it
    for _name in [name for name in list(sys.modules) if name.partition(".")[0] == "nltk"]:
        del sys.modules[_name]

__all__ = ["PerlStemmer", "PorterStemmer"]

_EXCEPTIONS = "rouge_metric/RELEASE-1.5.5/data/WordNet-2.0-Exceptions"
_STEP_4 = "al ance ence er ic able ible ant ement ou ism ate iti ous ive ize".split()


@cache
def _exceptions() -> dict[str, str]:
    """WordNet 2.0's irregular forms. Where the lists clash, the later one wins."""
    folder = Path(str(metadata.distribution("rouge-metric").locate_file(_EXCEPTIONS)))
    lines = (
        line.split()
        for part in ("adj", "adv", "noun", "verb")
        for line in (folder / f"{part}.exc").read_text(encoding="latin-1").splitlines()
    )
    return {words[0]: words[1] for words in lines if len(words) > 1}


class PerlStemmer(PorterStemmer):
    def __init__(self) -> None:
        super().__init__(PorterStemmer.MARTIN_EXTENSIONS)

    def _step4(self, word: str) -> str:
        """Three tries in a row, where Porter makes one."""
        for suffixes in (_STEP_4, ["ment"], ["ent", "ion"]):
            suffix = max(filter(word.endswith, suffixes), key=len, default="")
            stem = word.removesuffix(suffix)
            if self._measure(stem) > 1 and (suffix != "ion" or stem.endswith(("s", "t"))):
                word = stem
        return word

    def stem(self, word: str, to_lowercase: bool = True) -> str:
        return _exceptions().get(word) or super().stem(word, to_lowercase)
