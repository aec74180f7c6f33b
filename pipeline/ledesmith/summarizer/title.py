"""Guessing what a pile of documents is about."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from ledesmith.config.domain import label_key
from ledesmith.extract.subject import name_pattern
from ledesmith.summarizer.pile import Passage
from ledesmith.text.tokens import content_words, subject_name

_SMALL_WORD = r"(?:of|the|and|in|on|for|to|a|de|von|van|&) "
_NAME = rf"[A-ZÀ-Þ][\w'’.&-]*(?: (?:{_SMALL_WORD}){{0,2}}[A-ZÀ-Þ\d][\w'’.&-]*){{0,7}}"
_SUBJECT = rf"[\"“]?({_NAME}(?: [a-z]{{4,}}){{0,2}}?)[\"”]?(?: \([^()]*\))?"
_DEFINED = re.compile(rf"{_SUBJECT}(?:, [^.;]{{1,90}},)? (?:is|was|are|were) an? ")
_TOLD_OF = re.compile(
    rf"{_SUBJECT} (?:(?:was|is|were) (?:\w+ly |first )?(?:released|founded|established|born"
    r"|built|filmed|shot|directed|produced|written|described|found|based|headquartered|published"
    r"|played)|premiered|grossed|opened|employs|stars|received|won|occurs)\b"
)
_QUOTED = re.compile(rf"[\"“]({_NAME})[,.]?[\"”]")
_GENERIC = re.compile(
    r"(?i)\b(?:notes?|review|report|summary|untitled|draft|home|about|readme|abstract|chapter)\b"
)
_MOST_CANDIDATES = 20


def defined_name(sentence: str) -> str | None:
    """The X of "X is a …", if it is a name."""
    match = _DEFINED.match(sentence)
    return match[1] if match and is_name(match[1]) else None


def is_name(text: str) -> bool:
    is_common = re.fullmatch(
        r"(?:The|This|That|A|An|Its?|His|Her|Their|One|Each|There)(?: [a-z]+)*", text
    )
    opens_a_clause = re.match(
        r"(?:In|On|At|After|As|When|While|Although|Its?|This|These) [a-z\d]", text
    )
    return bool(content_words(text)) and not is_common and not opens_a_clause


def guess_title(
    passages: Sequence[Passage], labels: Collection[str], hints: Sequence[str] = ()
) -> str:
    """The name that headings, definitions and folder names point to; "" if nothing does.

    A name that is merely frequent is no candidate: in a plot, that is the hero.
    """
    votes: Counter[str] = Counter(dict.fromkeys(hints, 1))
    for document in dict.fromkeys(passage.document for passage in passages):
        for part in re.split(r" [|–—·-] |: ", document.title)[:2]:
            if is_name(part) and label_key(part) not in labels:
                votes[part] += 3
    opened = set()
    for passage in passages:
        for sentence in passage.sentences:
            if name := defined_name(sentence):
                votes[name] += 1 if passage.document in opened else 3
            elif (match := _TOLD_OF.match(sentence)) and is_name(match[1]):
                votes[match[1]] += 2
            votes.update(name.rstrip(".") for name in _QUOTED.findall(sentence) if is_name(name))
            opened.add(passage.document)
    texts: dict[object, str] = {}
    for passage in passages:
        texts[passage.document] = f"{texts.get(passage.document, '')} {passage.text}"

    def score(name: str) -> float:
        pattern = re.compile(name_pattern(subject_name(name)))
        holders = sum(pattern.search(text) is not None for text in texts.values())
        # A heading such as "Notes" or "Film review" is used in no sentence.
        is_credible = holders or (
            votes[name] >= 3 and len(texts) == 1 and not _GENERIC.search(name)
        )
        return (
            (votes[name] ** 0.5 + 2 * holders)
            * bool(is_credible)
            * (votes[name] >= 2 or name in hints)
        )

    scores = {name: score(name) for name, _ in votes.most_common(_MOST_CANDIDATES)}
    best = max(scores, key=scores.__getitem__, default="")
    return best if best and scores[best] else ""
