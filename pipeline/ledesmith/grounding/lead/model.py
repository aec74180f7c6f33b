"""A fine-tuned encoder-decoder that writes each sentence of a plan from its own evidence.

input   define: TITLE | field | field | sentence        for the opening
        rewrite: TITLE (he) | field | sentence          for any other

In training, an opening's words that its evidence lacks come first, as "also: word, word". So the
model learns from the whole sentence, but not to make such words up.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from ledesmith.backends.seq2seq import Backbone, Pair
from ledesmith.config.settings import Search
from ledesmith.grounding.lead.fields import label_of
from ledesmith.grounding.lead.opening import Group
from ledesmith.nn.batches import Ids, in_sorted_batches
from ledesmith.text.sentences import RuleSplitter

_FIELD_WORDS, _PROSE_WORDS = 24, 45
_AT_ONCE = 16  # sentences
_PLAIN_MARKS = str.maketrans("‘’“”łøðıŁØĐđ", "''\"\"lodiLODd")


def _folded(word: str) -> str:
    parts = unicodedata.normalize("NFKD", word.translate(_PLAIN_MARKS))
    return "".join(part for part in parts if not unicodedata.combining(part))


@dataclass(frozen=True)
class Brief:
    """What one sentence is written from."""

    title: str
    pronoun: str  # "" for an opening
    lines: Sequence[str]

    @classmethod
    def of(cls, title: str, pronoun: str, group: Group) -> "Brief":
        """Return the brief for a group, each of its lines cut to length."""
        cut = []
        for line in group:
            most = _FIELD_WORDS if label_of(line.evidence[0]) else _PROSE_WORDS
            cut.append(" ".join(line.text.split()[: most if group[1:] else 2 * _PROSE_WORDS]))
        return cls(title, pronoun, cut)

    @property
    def text(self) -> str:
        """The model's input."""
        head = (
            f"rewrite: {self.title} ({self.pronoun})" if self.pronoun else f"define: {self.title}"
        )
        return " | ".join([head, *self.lines])


@dataclass
class SentenceModel:
    """The network. A word with a letter that its tokenizer lacks goes in without its accents."""

    backbone: Backbone

    def _plain(self, text: str) -> str:
        tokenizer = self.backbone.tokenizer

        def spelt(word: re.Match[str]) -> str:
            is_lost = tokenizer.unk_token_id in tokenizer.encode(word[0], add_special_tokens=False)
            return _folded(word[0]) if is_lost else word[0]

        return re.sub(r"\w*[^\x00-\x7f]\w*", spelt, text)

    def _source(self, brief: Brief) -> Ids:
        return self.backbone.source(self.backbone.settings.prefix + self._plain(brief.text))

    def pair(self, brief: Brief, sentence: str) -> Pair:
        """Return a training pair."""
        return Pair(self._source(brief), self.backbone.target([self._plain(sentence)]))

    def sentences(self, briefs: Sequence[Brief], search: Search) -> list[list[str]]:
        """Return each brief's beam of sentences, spelt as the brief has their words."""
        beams = in_sorted_batches(
            lambda batch: self.backbone.write(batch, search),
            map(self._source, briefs),
            _AT_ONCE,
            len,
        )
        return [
            [self._respelt("".join(RuleSplitter().split(text)[:1]), brief) for text in beam]
            for brief, beam in zip(briefs, beams, strict=True)
        ]

    def _respelt(self, text: str, brief: Brief) -> str:
        given = re.findall(r"\w+", brief.text)
        spellings = {plain: word for word in given if (plain := self._plain(word)) not in given}
        return re.sub(r"\w+", lambda word: spellings.get(word[0], word[0]), text)
