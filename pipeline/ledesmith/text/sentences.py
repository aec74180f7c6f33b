"""Sentence boundaries: from spaCy for corpora, and from rules alone where it is not at hand."""

import re
from functools import cache, lru_cache
from typing import Any

from ledesmith.errors import UserError
from ledesmith.text.paragraphs import cut

_CANDIDATE = re.compile(r"([.!?。！？])(?: ?[”’)\]]|[\"'])*+(?:\s++|(?<=[。！？]))(?=\S)")
# spaCy's English list lacks these.
_ABBREVIATIONS = frozenset(
    """
    approx ca capt cf col est fig fl gov lit lt maj mt no nos op pp sgt sp spp ssp subsp transl
    var vol al
    """.split()
)
# These are also words, unless a number or a gloss follows.
_ALSO_WORDS = frozenset(("no", "est", "lit", "al", "fig", "col", "op", "ca"))
_AFTER_ONE = "0123456789'‘"
_KEEPS_ITS_STOP = re.compile(
    r"(?:.*[^\w'’])?(?:[A-Za-z]|Ph\.D|Mrs?|Ms|Messrs|Dr|Prof|Rev|Sen|Rep|Gen|Adm|St|Jr|Sr|Inc|Ltd|Co"
    r"|Corp|Bros|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|Calif|Fla|Mass|Mich|Rs|vs)\."
)


@cache
def load_pipeline(name: str | None) -> Any:
    import spacy

    try:
        return spacy.load(name) if name else spacy.blank("en")
    except OSError:
        raise UserError(
            f"the spaCy pipeline '{name}' is not installed; run: python -m spacy download {name}"
        ) from None


def load_tagger(name: str) -> Any:
    pipeline = load_pipeline(name)
    if "parser" not in pipeline.pipe_names:
        raise UserError(f"the spaCy pipeline '{name}' has no parser; try `tagger: en_core_web_sm`")
    return pipeline


class RuleSplitter:
    """Needs no spaCy, whose import takes seconds and which a GPU node may lack."""

    def _stop_is_own_token(self, word: str) -> bool:
        return not _KEEPS_ITS_STOP.fullmatch(word)

    def _ends_sentence(self, text: str, match: re.Match[str], cased: bool) -> bool:
        following = text[match.end() : match.end() + 3].lstrip("\"'“‘([")[:1]
        if (cased and following.islower()) or following in tuple(",;:.!?"):
            return False
        if match[1] != ".":
            return True
        word = text[max(match.start() - 40, 0) : match.start() + 1].split()[-1].lstrip("(\"'[")
        bare = word[:-1].lower()
        if bare in _ABBREVIATIONS and (bare not in _ALSO_WORDS or text[match.end()] in _AFTER_ONE):
            return False
        if not cased and not bare:  # tokenised text: "6 . 5" and "j . smith" go on
            before = text[max(match.start() - 3, 0) : match.start()].split()[-1:] or [""]
            initial = len(before[0]) == 1 and before[0].isalpha()
            return not (initial or (before[0].isdigit() and following.isdigit()))
        return self._stop_is_own_token(word)

    def starts(self, text: str) -> list[int]:
        cased = not text.islower()
        ends = (m for m in _CANDIDATE.finditer(text) if self._ends_sentence(text, m, cased))
        return [0, *(match.end() for match in ends)]

    def split(self, text: str) -> list[str]:
        return [sentence for sentence in cut(text, self.starts(text)) if sentence]


class SentenceSplitter(RuleSplitter):
    """With no pipeline named, asks spaCy's tokenizer about each possible sentence end.

    That is what its sentencizer does, without tokenising the words in between, and without
    handing a sentence's opening quotation mark to the sentence before.
    """

    def __init__(self, pipeline: str | None = None) -> None:
        self._nlp = load_pipeline(pipeline)
        self._parses = pipeline is not None
        self._ask_once = lru_cache(maxsize=1 << 17)(self._ask_tokenizer)

    def _ask_tokenizer(self, word: str) -> bool:
        with self._nlp.memory_zone():  # or the vocabulary grows with the corpus
            return bool(self._nlp.tokenizer(word)[-1].is_punct)

    def _stop_is_own_token(self, word: str) -> bool:
        return self._ask_once(word)

    def starts(self, text: str) -> list[int]:
        if not self._parses:
            return super().starts(text)
        with self._nlp.memory_zone():
            return [sentence.start_char for sentence in self._nlp(text).sents] or [0]


@cache
def splitter(pipeline: str | None = None) -> SentenceSplitter:
    return SentenceSplitter(pipeline)


def is_finished(sentence: str) -> bool:
    return sentence.rstrip("\"”'’)]").endswith(tuple(".!?。！？"))


def whole_sentences(written: str) -> list[str]:
    """A model's output as sentences, less a last one that the token limit broke off."""
    sentences = RuleSplitter().split(written)
    return sentences[:-1] if len(sentences) > 1 and not is_finished(sentences[-1]) else sentences
