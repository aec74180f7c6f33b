"""A sentence less a clause. Every cut is checked again, so these rules need only keep it whole."""

import re
from collections.abc import Iterator, Sequence

from ledesmith.grounding.define.facts import article, joined
from ledesmith.grounding.select.standalone import is_balanced
from ledesmith.text.tokens import STOP_WORDS, content_words

_PARTICIPLE = r"(?:[a-z-]{2,}[^e\W]ed|written|made|shot|set|known|found|sold|built|held|born|led)"
_FINITE = (
    r"(?:is|are|was|were|has|have|had|will|can|won|stars|became|began|took|made|shot|wrote|sold"
    r"|gave|built|led|left|lost|held|found|grew|rose|fell|came|went|met|ran|sang|spent|bought)"
)
_PREPOSITION = r"(?:in|on|at|by|for|from|with|after|before|during|since|under|near|alongside)"
_AFTER_COMMA = (
    rf"(?:which|who|whose|where|when|while|although|though|but|with|as|such as|an?|[a-z]{{2,}}ing"
    rf"|{_PARTICIPLE}|[a-z]+ly)"
)
_SECOND_VERB = rf"(?:(?:it|he|she|they|the \w+) )?(?:also |later )?(?:{_FINITE}|{_PARTICIPLE})"
_LOOSE = re.compile(rf", (?={_AFTER_COMMA} )|,? (?=(?:and|but) {_SECOND_VERB} )|; | [—–] |—")
_CLOSE = re.compile(
    rf" (?=(?:that|which|who|starring|featuring|including|about|{_PREPOSITION}"
    rf"|(?:{_PARTICIPLE},? (?:and )?)+(?:{_PREPOSITION}|as)) )"
)
_ASIDE = re.compile(
    rf" \([^()]*\)|, {_AFTER_COMMA} [^,]*(?:, (?:\d{{4}}|[A-Z]\w+))?,(?= [a-z])"
    rf"|^(?:In|On|At|By|After|During|Following|Despite|[A-Z][a-z]+ed) [^,]*(?:, \d{{4}})?, "
)
_HAS_PREDICATE = re.compile(
    rf"\S (?:{_FINITE}|[a-z]{{2,}}ed|[a-z]{{3,}}s(?= (?:an?|the|on|to) )) \S"
)
_WANTS_MORE = re.compile(
    rf"(?:{_PARTICIPLE}|[a-z]+(?:ing|ly)|said|says|due|part|able|role|place|known|best|well|such"
    r"|responsible|popular|famous|notable|available|home|one)$"
)
# "The first film that …" is not "the first film".
_NARROWED = re.compile(
    r"\b(?:first|second|third|last|only|most|least|best|all|no|not|[a-z]{3,}est)\b"
)
_IS_A, _OF = re.compile(r"\b(?:is|was|are|were) an? "), re.compile(r" of |\.$")
_NAME = r"[A-Z][\w'’-]*(?:\.? (?:(?:de|van|von|da|del) )?[A-Z][\w'’-]*)+"
_NAMES = re.compile(rf"{_NAME}(?:, {_NAME})*,? and {_NAME}(?=[.,;]| (?:as|in|with|and|from) )")
_KINDS = re.compile(r"[^,]+?(?:, [^,]+?)*,? and [^,]+$")
_FIRST_OF_TWO = re.compile(
    rf" (?:{_PARTICIPLE},? (?:and )?)+(?:by|in|on) [^,;]+?,? and(?= (?:{_PARTICIPLE}|starring) )"
)


def is_a_clause(head: str) -> bool:
    """Return whether the start of a sentence has a predicate, and asks for no more."""
    last = head.rpartition(" ")[2]
    main = _ASIDE.sub("", head)
    main = re.split(r"\b(?:which|who|that|where|when|while)\b|, ", main)[0] if "," in main else main
    is_open = re.search(r"\b(?:which|who|that|where|when|while|and|but)\b(?: \S+){0,2}$", head)
    return bool(
        _HAS_PREDICATE.search(main)
        and last.lower() not in STOP_WORDS
        and not _WANTS_MORE.fullmatch(last)
        and not (is_open and not last[:1].isupper())
        and not re.search(r"\b(?:between|both|either|from)\b(?!.* (?:and|or|to) ).*\d$", head)
        and is_balanced(head)
    )


def kind_phrase(sentence: str) -> tuple[int, int]:
    """Return where "1987 French film" stands in "It is a 1987 French film by …", or (0, 0)."""
    if not (opening := _IS_A.search(sentence)):
        return 0, 0
    ends = (pattern.search(sentence, opening.end()) for pattern in (_LOOSE, _CLOSE, _OF))
    return opening.end(), min((end.start() for end in ends if end), default=len(sentence))


def narrower_kind(sentence: str) -> tuple[int, int]:
    """Return where " of moth" stands in "It is a species of moth in …", or an empty span."""
    _, end = kind_phrase(sentence)
    if not end or not re.match(" of (?!the |an? )[a-z]", sentence[end:]):
        return end, end
    ends = (pattern.search(sentence, end + 1) for pattern in (_LOOSE, _CLOSE, _OF))
    return end, min((found.start() for found in ends if found), default=len(sentence))


def _without_modifiers(sentence: str, doubted: set[str]) -> str:
    """A kind keeps its noun, and may lose any word before it."""
    start, end = kind_phrase(sentence)
    first, *items = re.split(r"(?=, | and )", sentence[start:end], maxsplit=1)
    *modifiers, noun = first.split() or [""]
    kept = [word for word in modifiers if doubted.isdisjoint(content_words(word))]
    if len(kept) == len(modifiers) or STOP_WORDS.intersection(modifiers):
        return sentence
    phrase, before = " ".join([*kept, noun]), sentence[: start - 1].rpartition(" ")[0]
    return f"{before} {article(phrase)} {phrase}{''.join(items)}{sentence[end:]}"


def _without_items(sentence: str, doubted: set[str]) -> str:
    """A list of names or of kinds keeps its first item, and may lose any other."""

    def shortened(found: re.Match[str]) -> str:
        first, *others = re.split(r",? and |, ", found[0])
        kept = [item for item in others if doubted.isdisjoint(content_words(item))]
        is_pair = re.search(r"\b(?:between|both) $", found.string[: found.start()])
        return found[0] if kept == others or is_pair else joined([first, *kept])

    start, end = kind_phrase(sentence)
    kinds = _KINDS.sub(shortened, sentence[start:end])
    return _NAMES.sub(shortened, sentence[:start] + kinds + sentence[end:])


def _less_one_part(sentence: str) -> Iterator[str]:
    for pattern in (_ASIDE, _FIRST_OF_TWO):
        for part in pattern.finditer(sentence):
            rest = sentence[: part.start()] + sentence[part.end() :]
            if _HAS_PREDICATE.search(rest) and is_balanced(rest):
                yield rest[0].upper() + rest[1:]
    for pattern in (_LOOSE, _CLOSE):
        for joint in pattern.finditer(sentence):
            head = sentence[: joint.start()].rstrip(",")
            if is_a_clause(head) and (pattern is _LOOSE or not _NARROWED.search(head)):
                yield head.removesuffix(".") + "."


def cuts(sentence: str, unsupported: Sequence[str]) -> list[str]:
    """Return shorter forms: those with fewest of the unsupported words first, then the longest."""
    once = [sentence, *_less_one_part(sentence)]
    forms = [*once, *(twice for form in once[1:] for twice in _less_one_part(form))]
    doubted = set(content_words(" ".join(unsupported)))
    forms = [_without_modifiers(_without_items(form, doubted), doubted) for form in forms]

    def doubts(form: str) -> int:
        return len(doubted.intersection(content_words(form)))

    helpful = (
        f for f in dict.fromkeys(forms) if f != sentence and doubts(f) < max(len(doubted), 1)
    )
    return sorted(helpful, key=lambda form: (doubts(form), -len(form)))
