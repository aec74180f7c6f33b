"""The opening sentence, which says what the subject is: found in the sources, or composed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from ledesmith.config.domain import Abstract, Fact
from ledesmith.extract.sources import Source, Statement
from ledesmith.extract.standalone import is_whole
from ledesmith.extract.subject import OPENING, Subject, alternatives
from ledesmith.tables import FACTS

_CAPITAL = r"[A-ZÀ-ÖØ-ÞĀ-Ž]"
_WORD = rf"(?:(?:{_CAPITAL}\.)+|(?:St|Jr|Mt)\.|{_CAPITAL}(?:[\w-]|['’](?!s\b))*\w)"
_MONTH = "(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber"
_NAME = (
    rf"(?!(?:{_MONTH}|The|A|An|In|It)\b){_WORD}(?: (?:(?:de|van|von|da|del|di|le|la|der|&) )?{_WORD})*+"
    r"(?![\w-]|['’]s\b)"
)
_ENDS_PHRASE = (
    r"(?=[,.;:)]| \(|$| (?:and|but|in|on|at|by|with|from|for|to|as|who|which|that|where|after"
    r"|under|during|is|was)\b)"
)
_REGION = r"(?:(?:the )?(?:(?:north|south|east|west|central|tropical)[\w-]* )?" + _NAME + ")"
_MACROS = {
    "YEAR": r"(?:1[0-9]|20)\d\d\b",
    "DATE": rf"(?:\w+day,? )?(?:\d\d?(?:st|nd|rd|th)? )?(?:(?:{_MONTH}) )?(?:\d\d?(?:st|nd|rd|th)?,? )?",
    "PERSON": rf"(?=\S+ \S)(?={_WORD} (?:[a-z]{{2,3}} )?{_WORD}){_NAME}",
    "NAMES": rf"{_NAME}(?:(?:, {_NAME})*,? and {_NAME}{_ENDS_PHRASE}|{_ENDS_PHRASE})",
    "PLACES": rf"{_REGION}(?:(?:, {_REGION}){{0,4}}(?:,? and {_REGION})?){_ENDS_PHRASE}",
    "NAME": _NAME,
    "ORIGIN": alternatives(
        """
        American Argentine Australian Austrian Belgian Brazilian British Canadian Chilean Chinese
        Czech Danish Dutch Egyptian English Filipino Finnish French German Greek Hungarian Indian
        Indonesian Iranian Irish Israeli Italian Japanese Kenyan Korean Mexican Nigerian Norwegian
        Pakistani Polish Portuguese Romanian Russian Scottish Soviet Spanish Swedish Swiss Taiwanese
        Thai Turkish Ukrainian Vietnamese Welsh
        """.split()
        + ["South African", "South Korean", "New Zealand", "Hong Kong"]
    ),
}
NOT_A_KIND = (
    r"(?!(?:\w+ )?(?:success|hit|flop|failure|disaster|bomb|part|result|member|lot|few|bit|first|"
    r"reference|play on|pun|nod|victim|subject|finalist|nominee|winner|sponsor|favou?rite)\b)"
)
_MODIFIER = r"(?!(?:of|the|an?|and|in|to|for|by|with|that|is|was|first|last|same|other)\b)[\w-]+"


@dataclass(frozen=True)
class Definition:
    statement: Statement
    kind: str = ""  # a noun by which later sentences can call the subject
    is_quoted: bool = False


@dataclass(frozen=True)
class _Value:
    text: str
    source: Source | None  # None: the title says it
    place: tuple[int, int]


@dataclass(frozen=True)
class _Clause:
    text: str
    evidence: list[Source]


def article(phrase: str) -> str:
    vowel = re.match(r"(?i)(?!eu|uni|uk|ur[au]|us[ae]|u\.|one\b)[aeiou]|18\d\d|8|hono|hour", phrase)
    return "an" if vowel else "a"


@cache
def _compiled(pattern: str, terms: tuple[tuple[str, str], ...]) -> re.Pattern[str]:
    for name, expansion in (*terms, *_MACROS.items()):
        pattern = pattern.replace(f"{{{name}}}", f"(?:{expansion})")
    return re.compile(pattern)


class _Reader:
    """Finds what a domain's patterns say of the subject."""

    def __init__(self, sources: Sequence[Source], subject: Subject) -> None:
        self.subject, rules = subject, subject.rules
        lists = {"KIND": rules.kinds} | {name.upper(): w for name, w in rules.words.items()}
        self._terms = tuple((name, alternatives(words)) for name, words in lists.items())
        # The patterns see "§" for the subject's name, so that they are compiled once for all.
        self._terms += (("IT", rf"§|{subject.by_kind}(?!['’])"), ("OPENING", f"{OPENING}?"))
        named = re.compile(rf"{subject.named}(?! (?:\d|[IVX]+\b|[A-Z]))")
        self._texts: list[tuple[str, Source | None]] = []
        if subject.qualifier:
            self._texts.append((f"This {subject.qualifier} §.", None))
        rival, turned_away = re.compile("|".join(rules.rivals) or "(?!)"), None
        for source in sources:
            # After "A remake followed.", the paragraph's "the film" is another film.
            if turned_away == source.paragraph or rival.search(source.text):
                turned_away = source.paragraph
                if not named.match(source.text) or rival.search(source.text):
                    continue
            text = source.text.replace("§", " ")
            if pronoun := subject.pronoun_in(source):
                text = f"{text[: pronoun.start(1)]}§{text[pronoun.end(1) :]}"
            self._texts.append((named.sub("§", text), source))

    def values(self, patterns: Sequence[str]) -> Iterator[_Value]:
        for pattern in patterns:
            compiled = _compiled(pattern, self._terms)
            for index, (text, source) in enumerate(self._texts):
                for match in compiled.finditer(text):
                    if "§" not in (value := (match[1] or "") if compiled.groups else ""):
                        yield _Value(value.replace('"', ""), source, (index, match.start()))

    def best(self, patterns: Sequence[str]) -> _Value | None:
        """The value that most documents give; among equals, the earliest pattern's first."""
        found: dict[str, list[_Value]] = defaultdict(list)
        for value in self.values(patterns):
            if " " not in self.subject.name or value.text not in self.subject.rules.one_word_kinds:
                found[value.text.lower()].append(value)

        def votes(values: list[_Value]) -> tuple[bool, int]:
            documents = {value.source.document for value in values if value.source}
            return any(value.source is None for value in values), len(documents)

        same = max(found.values(), key=votes, default=[])
        return next((value for value in same if value.source), same[0] if same else None)

    def kind(self) -> _Value | None:
        beside_name = [
            r"(?:\b[Tt]he|^This|\b[Hh]is|\b[Hh]er) (?:[\w-]+ ){0,4}?({KIND}),? §",
            r"§(?:,| is| was) an? (?:[\w-]+ ){0,4}?({KIND})(?=[,.]| (?:that|which|in|of|by|\w+ed)\b)",
        ]
        alone = [
            r"^{OPENING}(?:[Tt]he|[Tt]his) ({KIND})\b(?!-| (?:of|§))",
            r"\b[Tt]his (?:(?!(?:is|was|an?|the|of|in|to|by|for|made|gave)\b)[\w-]+ ){0,3}?({KIND})\b(?!-)",
            rf"\b[Tt]he ({alternatives(self.subject.rules.kinds[:2])})\b(?![-]| (?:of|§|[A-Z\"]))",
        ]
        return self.best(beside_name) or (None if self.subject.rules.person else self.best(alone))

    def _is_doubtful(self, fact: Fact, value: _Value) -> bool:
        """A release in 1995 was not the first if the same document tells of one in 1977."""
        if not fact.unless_earlier or not value.source:
            return False
        return any(
            other.source and other.source.document == value.source.document
            for other in self.values([fact.unless_earlier])
            if other.text < value.text
        )

    def _clause(self, fact: Fact) -> _Clause | None:
        if fact.several > 1:
            first = {value.text: value for value in reversed(list(self.values(fact.patterns)))}
            values = sorted(first.values(), key=lambda value: value.place)[: fact.several]
            values = values if len(values) > 1 else []  # one match may be chance
        else:
            best = self.best(fact.patterns)
            values = [best] if best and not self._is_doubtful(fact, best) else []
        text = fact.says.replace("{}", _and([value.text for value in values]))
        return _Clause(text, [v.source for v in values if v.source]) if values else None

    def clauses(self, facts: Sequence[Fact]) -> list[_Clause]:
        """Of two facts that are worded alike, the second stands in for the first."""
        found: dict[object, _Clause] = {}
        for index, fact in enumerate(facts):
            key = index if fact.says == "{}" else fact.says
            if key not in found and (clause := self._clause(fact)):
                found[key] = clause
        return list(found.values())


def _and(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def _listed(clauses: list[str]) -> str:
    """Phrases such as "in the family X" attach as they are; the others make a list."""
    attached = [c for c in clauses if c.startswith(("of ", "in "))]
    return " ".join([*attached, _and([c for c in clauses if c not in attached])])


def _as_written(sources: Sequence[Source], subject: Subject) -> str:
    """The name, with "The" if that is how the sources open a sentence with it."""
    pattern = re.compile(rf"(The )?((?i:{re.escape(subject.name)})) (?:is|was|has|had|\w+s)\b")
    found = [match for source in sources if (match := pattern.match(source.text))]
    with_article = [match for match in found if match[1]]
    return f"The {with_article[0][2]}" if 2 * len(with_article) > len(found) else subject.name


def _composed(sources: Sequence[Source], subject: Subject, limit: int) -> Definition | None:
    reader, rules = _Reader(sources, subject), subject.rules
    kind = reader.best(rules.kind_patterns) or reader.kind()
    if kind is None:
        return None
    noun = rules.synonyms.get(kind.text.lower(), kind.text.lower())
    before, after = reader.clauses(rules.before), reader.clauses(rules.after)
    before = [value for value in before if value.text.lower() not in noun]
    after = [value for value in after if value.text.split()[-1].lower() not in noun]
    if noun in rules.one_word_kinds:  # "a genus of snail" would need a plural
        after = [value for value in after if not value.text.startswith("of ")]
    name, ended = _as_written(sources, subject), reader.best(rules.past)
    while True:
        phrase = " ".join([*(v.text for v in before), noun, _listed([v.text for v in after])])
        text = f"{name} {'was' if ended else 'is'} {article(phrase)} {phrase.strip()}"
        if len(text.split()) <= limit or not after:
            break
        after.pop()
    cited = [source for clause in (*before, *after) for source in clause.evidence]
    cited += [ended.source] if ended and ended.source else []
    if kind.source and not any(kind.text in source.text for source in cited):
        cited.insert(0, kind.source)
    statement = Statement(text.removesuffix(".") + ".", FACTS, tuple(dict.fromkeys(cited)))
    return Definition(statement, "" if rules.person else noun.split()[-1])


def _apposition(sources: Sequence[Source], subject: Subject) -> Definition | None:
    """From "Vantry, a port on the north coast, grew …", which needs no list of kinds."""
    pattern = re.compile(
        rf"(?:^|, ){subject.named}, (an? {NOT_A_KIND}(?:{_MODIFIER} ?){{1,5}}[^,.;\"()]{{0,60}}), \w"
    )
    for source in sources:
        if match := pattern.search(source.text):
            return Definition(Statement(f"{subject.name} is {match[1]}.", FACTS, (source,)))
    return None


def defines(sentence: str, subject: Subject) -> bool:
    """Whether it says "NAME is a …"."""
    asides = r"(?: \([^()]*\))?(?:, [^.;]{1,90},)?"
    pattern = rf"{subject.named}{asides} (?:is|are|was|were) an? {NOT_A_KIND}"
    return re.match(pattern, sentence) is not None


def define(sources: Sequence[Source], subject: Subject, limit: int) -> Definition | None:
    """`sources` come best first. Nothing is said that neither they nor the title say.

    Clauses are dropped to meet `limit`, but the barest definition may still be over it.
    """
    if not subject.name:
        return None
    kinds = re.compile(
        rf" (?:is|are|was|were) (?:[\w'’,-]+ ){{1,7}}?({alternatives(subject.rules.kinds)})s?\b"
    )
    found = [
        source
        for source in sources
        if defines(source.text, subject)
        and is_whole(source.text)
        and len(source.text.split()) <= limit
    ]
    for source in found:
        if kind := kinds.search(source.text):
            noun = "" if subject.rules.person else kind[1]
            return Definition(Statement(source.text, FACTS, (source,)), noun, is_quoted=True)
    in_order = sorted(sources, key=lambda source: (source.paragraph, source.number))
    composed = _composed(in_order, subject, limit)
    # A document that opens with "NAME is a …" is defining it, whatever noun follows.
    first = {source.document: source for source in reversed(in_order)}
    opening = [source for source in found if first[source.document] is source]
    found = [source for source in found if source.topic != subject.rules.story]  # a character
    if found and (
        opening
        or not composed
        or (len(composed.statement.evidence) == 1 and not subject.rules.story)
    ):
        source = next((source for source in found if source in opening), found[0])
        return Definition(Statement(source.text, FACTS, (source,)), is_quoted=True)
    result = composed or _apposition(in_order, subject)
    return result


def fitting_rules(
    sources: Sequence[Source], title: str, choices: Sequence[Abstract]
) -> Abstract | None:
    """With no domain named: the rules whose kinds the sources most often call the subject by."""

    def fit(rules: Abstract) -> int:
        reader = _Reader(sources, Subject(title, rules))
        if rules.person:  # a life tells of "the film" or "the company" too, so a birth outweighs
            return len(sources) * any(reader.values([r"^{OPENING}§ (?:was |\()born\b"]))
        found = reader.values([r"^{OPENING}(?:[Tt]he|[Tt]his) (?:{YEAR} )?({KIND})\b(?!-| of)"])
        return sum(len(sources) if value.source is None else 1 for value in found)

    fits = list(map(fit, choices))
    enough = max(fits, default=0) >= max(1, len(sources) / 25)
    return choices[fits.index(max(fits))] if enough else None
