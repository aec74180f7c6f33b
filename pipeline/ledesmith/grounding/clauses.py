"""A sentence less a clause. Every cut is checked again, so these rules need only keep it whole."""

import re
from collections.abc import Iterator, Sequence

from ledesmith.grounding.define.facts import article
from ledesmith.grounding.select.standalone import is_balanced
from ledesmith.text.tokens import STOP_WORDS, content_words

_PARTICIPLE = r"(?:[a-z-]{2,}[^e\W]ed|written|made|shot|set|known|found|sold|built|held|born|led)"
_FINITE = r"(?:is|are|was|were|has|have|had|will|can|won|stars|became|began|took|made)"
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
_FIRST_OF_TWO = re.compile(
    rf" (?:{_PARTICIPLE},? (?:and )?)+(?:by|in|on) [^,;]+?,? and(?= (?:{_PARTICIPLE}|starring) )"
)


def _is_whole(head: str) -> bool:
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


def _without_modifiers(sentence: str, unsupported: Sequence[str]) -> str:
    """ "A 1987 French horror film" may keep its noun and lose any of the rest."""
    opening = re.search(r"\b(?:is|was) (an? )", sentence)
    if not opening:
        return sentence
    rest = sentence[opening.end() :]
    ends = (m.start() for p in (_LOOSE, _CLOSE, re.compile(r" of |\.$")) if (m := p.search(rest)))
    end = min(ends, default=0)
    *modifiers, noun = rest[:end].split() or [""]
    if STOP_WORDS.intersection(modifiers) or any(word.endswith(",") for word in modifiers):
        return sentence
    doubted = set(content_words(" ".join(unsupported)))
    kept = [word for word in modifiers if doubted.isdisjoint(content_words(word))]
    phrase = " ".join([*kept, noun])
    if not noun or len(kept) == len(modifiers):
        return sentence
    return f"{sentence[: opening.start(1)]}{article(phrase)} {phrase}{rest[end:]}"


def _less_one_part(sentence: str) -> Iterator[str]:
    for pattern in (_ASIDE, _FIRST_OF_TWO):
        for part in pattern.finditer(sentence):
            rest = sentence[: part.start()] + sentence[part.end() :]
            if _HAS_PREDICATE.search(rest) and is_balanced(rest):
                yield rest[0].upper() + rest[1:]
    for pattern in (_LOOSE, _CLOSE):
        for joint in pattern.finditer(sentence):
            head = sentence[: joint.start()].rstrip(",")
            if _is_whole(head) and (pattern is _LOOSE or not _NARROWED.search(head)):
                yield head.removesuffix(".") + "."


def cuts(sentence: str, unsupported: Sequence[str]) -> list[str]:
    """Return shorter forms: those with fewest of the unsupported words first, then the longest."""
    once = [sentence, *_less_one_part(sentence)]
    forms = [*once, *(twice for form in once[1:] for twice in _less_one_part(form))]
    forms = [own for form in forms for own in (form, _without_modifiers(form, unsupported))]
    doubted = set(content_words(" ".join(unsupported)))

    def doubts(form: str) -> int:
        return len(doubted.intersection(content_words(form)))

    helpful = (
        f for f in dict.fromkeys(forms) if f != sentence and doubts(f) < max(len(doubted), 1)
    )
    return sorted(helpful, key=lambda form: (doubts(form), -len(form)))
