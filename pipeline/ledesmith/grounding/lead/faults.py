"""Faults of a draft whose every word is in its evidence. An entailment model often misses them."""

import re
from collections import Counter
from collections.abc import Sequence

from ledesmith.grounding.clauses import kind_phrase
from ledesmith.grounding.subject import Subject
from ledesmith.text.names import names_and_numbers
from ledesmith.text.tokens import words

_QUALIFIED = re.compile(r"([^():]+) \(([^()]+)\)")
_ROLES = re.compile(r"((?:\w+(?:ed|en), )*\w+(?:ed|en),? and \w+(?:ed|en)) by ((?:[A-Z]\S* ?)+)")
_SAME_NAME = re.compile(r"\bsame (?:name|title)\b")
_BE = re.compile(r" (?:(is|are)|was|were) (?:an?|the) ")
_ROOT = 4  # letters, which "written" and "Writer" share


def stammers(text: str, lines: Sequence[str]) -> bool:
    """Whether it has a kind twice, or a name or three words more often than any of its lines."""
    kinds = re.split(r",? and |, ", text[slice(*kind_phrase(text))])
    if len(set(kinds)) < len(kinds):
        return True
    own, read = words(text), [" ".join(words(line)) for line in lines]
    names = Counter(" ".join(words(span.text)) for span in names_and_numbers(text))
    runs = Counter(map(" ".join, zip(own, own[1:], own[2:], strict=False)))
    return any(
        count > max(1, *(line.count(phrase) for line in read))
        for phrase, count in (names | runs).items()
        if " " in phrase
    )


def mispairs(text: str, field: str) -> bool:
    """Whether, of "A (x), B (y)", it gives A with y, and neither x nor B."""
    said = set(words(text))
    items = {
        (said.issuperset(words(value)), said.issuperset(words(note)))
        for value, note in _QUALIFIED.findall(field)
    }
    return {(True, False), (False, True)} <= items


def adds_a_role(text: str, lines: Sequence[str]) -> bool:
    """Whether, of "written and directed by X", one verb has no line that also has X."""
    return any(
        not any(verb[:_ROOT] in line.lower() and words(name)[0] in words(line) for line in lines)
        for verbs, name in _ROLES.findall(text)
        for verb in words(verbs)
        if verb != "and"
    )


def skips_the_first(text: str, field: str) -> bool:
    """Whether, of "Producer: A, B", it gives B alone, who then reads as the only one.

    A value with labels of its own, as "Screenplay: A, Comic: B", cannot be told as one list.
    """
    value, said = field.partition(": ")[2], set(words(text))
    if _QUALIFIED.search(value) and ": " not in value:
        return False  # an item's note tells it from the others
    given = [said.issuperset(words(item)) for item in value.split(", ")]
    return any(given) and (not given[0] or ": " in value)


def lacks_namesake(text: str, lines: Sequence[str], name: str) -> bool:
    """Whether it has a work "of the same name", and no line has either those words or that work."""
    work = re.compile(
        rf"(?i)same (?:name|title)|(?<!^name): \W?{re.escape(name)}\W?(?:[,.]| \(| by)"
    )
    return bool(_SAME_NAME.search(text)) and not any(map(work.search, lines))


def contradicts(opening: str, known: str, subject: Subject) -> bool:
    """Whether it has "is a band" for "was a band", or "a genus" for "a species"."""
    tenses = {bool(found[1]) for text in (opening, known) if (found := _BE.search(text))}
    ranks = {subject.rules.noun, *subject.rules.one_word_kinds}
    own, other = (ranks.intersection(words(t[slice(*kind_phrase(t))])) for t in (opening, known))
    if not other and " " in subject.name:  # a genus has a name of one word
        other = {subject.rules.noun}
    return len(tenses) > 1 or bool(own and other and own != other)


def is_garbled(text: str, lines: Sequence[str], fields: Sequence[str]) -> bool:
    """Whether a draft has any of these faults."""
    is_mispaired = any(mispairs(text, field) for field in fields)
    return is_mispaired or stammers(text, lines) or adds_a_role(text, lines)
