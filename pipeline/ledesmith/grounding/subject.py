"""The subject of an abstract, and the ways in which sources refer to it."""

import re
from collections.abc import Iterable

from ledesmith.config.domain import Abstract
from ledesmith.grounding.sources import Source
from ledesmith.text.tokens import subject_name

LEGAL_FORM = (
    r",? (?:Incorporated|Inc|Ltd|LLC|LLP|Limited|Corp|Corporation|Co|plc|PLC|GmbH|AG|S\.A)\b\.?"
)
_TRADE = re.compile(
    rf"(?:{LEGAL_FORM}| (?:Company|Group|Holdings|Industries|International|Systems|Technologies"
    r"|Software|Productions|Products|Entertainment|Communications|Enterprises|Partners))+$"
)
MONTH = "(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber"
# "In 1962, " or "After the war ", before a sentence's subject.
OPENING = (
    r"(?:(?:In|On|By|At|After|Before|During|Since|From|As of|Until|Between|Following) "
    r"(?:[^,]{1,40}(?:, \d{4})?,|(?:\w+ )?\d{4}) )"
)
# A verb follows, and not the rest of a longer noun, as in "The bank accounts of …".
ENDS_SUBJECT = (
    r"(?=[,.'’]| (?:is|was|has|had|can|will|won|took|made|lost|cost|ran|grew|began|became|also"
    r"|\w+ed"
    r"|\w+ly)\b| \w+s (?!of\b|were\b|are\b|have\b|for\b))"
)
_EMPTY_IT = re.compile(
    r"[Ii]t (?:(?:is|was|has been|had been|can be|may be)(?: \w+){1,3} (?:that|whether|if|until)\b"
    r"|(?:is|was) (?:\w+ )?(?:announced|reported|revealed|decided|confirmed) [^.;]{1,60}? that\b"
    r"|(?:is|was) (?:\w+ )?(?:(?!native|endemic|\w+ed\b)\w+ to|possible|unclear|not until)\b"
    r"|(?:seems|seemed|appears|appeared|turns out|turned out|took|takes|rained)\b)"
)


def alternatives(words: Iterable[str]) -> str:
    """A pattern for any of the words, which never matches if there are none."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"


def name_pattern(name: str) -> str:
    """The name in any spacing, with or without its article and legal form, in quotes or not."""
    bare = re.sub(f"{LEGAL_FORM}$", "", re.sub(r"^(?i:the) ", "", name))
    parts = re.findall(r"\w+", bare)
    if not parts:
        return re.escape(name) or "(?!)"
    # A one-word name keeps its capital, or "Rush" would be found in "gold rush".
    head = re.escape(parts[0][0]) if len(parts) == 1 else f"(?i:{re.escape(parts[0][0])})"
    rest = r"\W{1,3}".join(map(re.escape, parts))[1:]
    tail = re.escape(bare[bare.rindex(parts[-1]) + len(parts[-1]) :])
    return (
        rf"(?:[\"“]?\b[Tt]he )?[\"“]?(?<!\w){head}(?i:{rest})(?!\w)(?:{tail})?"
        rf"(?:{LEGAL_FORM})?[\"”]?"
    )


def _surname(name: str) -> str:
    """What a biography calls its subject: "Albert of Mainz" is "Albert"."""
    bare = re.sub(r",? (?:of .*|the .*|[IVX]+\b.*|Jr\.?|Sr\.?)$", "", name)
    return bare.rpartition(" ")[2]


class Subject:
    """What an abstract is about, with patterns for its name, its kind and its pronoun."""

    def __init__(self, title: str, rules: Abstract, is_sure: bool = True) -> None:
        self.name, self.rules, self.is_sure = subject_name(title), rules, is_sure
        self.qualifier = title[len(self.name) :].strip(" ()")
        self.trade_name = re.sub(f"{LEGAL_FORM}$", "", self.name)
        self.short_name = _surname(self.name) if rules.person else self.name
        forms = [name_pattern(self.name)]
        if rules.person:
            first, last = map(re.escape, (self.name.split(" ")[0], self.short_name))
            forms += [rf"\b{first}(?: [A-Z][\w.]*){{1,2}} {last}\b", rf"(?<![A-Z]\w\w )\b{last}\b"]
        elif rules.binomial and (match := re.fullmatch(r"([A-Z])[a-z]+ ([a-z]+)", self.name)):
            forms.append(rf"\"?\b{match[1]}\. {match[2]}\b\"?")
        elif rules.binomial and self.name.isalpha():  # a common name: "the porbeagle"
            forms.append(rf"\b[Tt]he {self.name.lower()}\b(?!-)")
        elif rules.trade_name and (short := _TRADE.sub("", self.name)) not in ("", self.name):
            forms.append(name_pattern(short))
        self.named = f"(?:{'|'.join(forms)})" if self.name else "(?!)"
        kinds = [*rules.kinds, *["Company"] * rules.trade_name]
        self.by_kind = rf"\b(?:[Tt]he|[Tt]his) (?:{alternatives(kinds)})\b(?!-)"
        self.pronoun = r"(?:[Hh]e|[Ss]he)\b" if rules.person else r"[Ii]t\b(?!['’])"
        self._named = re.compile(self.named)
        self._opens = re.compile(f"{OPENING}?(?:{self.named}|{self.by_kind})(?!['’]| of )")
        self._pronoun = re.compile(f"{OPENING}?({self.pronoun})")

    def is_named_in(self, text: str) -> bool:
        """Return whether a text names the subject."""
        return self._named.search(text) is not None

    def is_subject_of(self, sentence: str) -> bool:
        """Return whether a sentence opens with the subject, by its name or its kind."""
        return self._opens.match(sentence) is not None

    def is_called(self, surname: str) -> bool:
        """Return whether the subject's own name has this word."""
        return surname in self.name.split()

    def has_kind(self, text: str) -> bool:
        """Return whether a text has one of the nouns for the subject's kind."""
        return re.search(rf"\b(?:{alternatives(self.rules.kinds)})s?\b", text) is not None

    def pronoun_in(self, source: Source) -> re.Match[str] | None:
        """The opening pronoun, if it follows on from a sentence that opens with the subject."""
        match = self._pronoun.match(source.text)
        if not match or _EMPTY_IT.match(source.text, match.start(1)):
            return None
        before = source.previous
        for _ in range(8):
            if before is None:
                # With a subject of no known kind, "It" may mean anything in the last paragraph.
                return match if self.rules.kinds else None
            if self._opens.match(before.text):
                return match
            if not self._pronoun.match(before.text):
                break
            before = before.previous
        return None

    def opens(self, source: Source) -> bool:
        """Whether the sentence is about the subject, by its name, its kind or a pronoun."""
        return bool(self._opens.match(source.text) or self.pronoun_in(source))
