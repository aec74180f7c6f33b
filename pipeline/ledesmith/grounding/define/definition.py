"""The opening sentence, which says what the subject is: found in the sources, or composed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ledesmith.grounding.define.facts import FactReader, article, joined
from ledesmith.grounding.select.standalone import standalone
from ledesmith.grounding.sources import Source, Statement
from ledesmith.grounding.subject import Subject, alternatives
from ledesmith.tables import FACTS
from ledesmith.text.names import SourceNames
from ledesmith.text.tokens import stems

NOT_A_KIND = (
    r"(?!(?:\w+ )?(?:success|hit|flop|failure|disaster|bomb|part|result|member|lot|few|bit|first|"
    r"reference|play on|pun|nod|victim|subject|finalist|nominee|winner|sponsor|favou?rite|"
    r"triumph|masterpiece|mess|delight|joy|disappointment)\b)"
)
_RANKED = r"(?:one of )?the (?:[\w'’]+ )?(?:first|only|\w+est|\d+(?:st|nd|rd|th)|\w+th) "


@dataclass(frozen=True)
class Definition:
    """An abstract's opening sentence."""

    statement: Statement
    kind: str = ""  # a noun by which later sentences can call the subject


def _listed(clauses: list[str]) -> str:
    """Phrases such as "in the family X" attach as they are; the others make a list."""
    attached = [c for c in clauses if c.startswith(("of ", "in "))]
    return " ".join([*attached, joined([c for c in clauses if c not in attached])])


def as_written(sources: Sequence[Source], subject: Subject) -> str:
    """The name, with "The" if that is how the sources open a sentence with it."""
    pattern = re.compile(rf"(The )?((?i:{re.escape(subject.name)})) (?:is|was|has|had|\w+s)\b")
    found = [match for source in sources if (match := pattern.match(source.text))]
    if subject.rules.binomial:  # "the sooty owl" has its article anywhere, and a Latin name none
        anywhere = re.compile(
            rf"\b([Tt]he )?((?i:{re.escape(subject.name)}))(?=[,.]| is | was | has )"
        )
        found = [match for source in sources for match in anywhere.finditer(source.text)] or found
    with_article = [match for match in found if match[1]]
    return f"The {with_article[0][2]}" if 2 * len(with_article) > len(found) else subject.name


def _composed(sources: Sequence[Source], subject: Subject, limit: int) -> Definition | None:
    reader, rules = FactReader(sources, subject), subject.rules
    kind = reader.kind()
    if kind is None:
        return None
    noun = rules.synonyms.get(kind.text.lower(), kind.text.lower()) or rules.noun
    before, after = reader.clauses(rules.before), reader.clauses(rules.after)
    before = [value for value in before if value.text.lower() not in noun]
    after = [value for value in after if value.text.split()[-1].lower() not in noun]
    if noun in rules.one_word_kinds:  # "a genus of snail" would need a plural
        after = [value for value in after if not value.text.startswith("of ")]
    name, ended = as_written(sources, subject), reader.best(rules.past)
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
    return Definition(statement, noun.split()[-1])


def _apposition(sources: Sequence[Source], subject: Subject) -> Definition | None:
    """From "Vantry, a port on the north coast, grew …", which needs no list of kinds."""
    pattern = re.compile(rf"(?:^|, ){subject.named}, (an? {NOT_A_KIND}[^,.;\"()]{{3,90}}), \w")
    for source in sources:
        if match := pattern.search(source.text):
            return Definition(Statement(f"{subject.name} is {match[1]}.", FACTS, (source,)))
    return None


def defines(sentence: str, subject: Subject) -> bool:
    """Whether it says "NAME is a …"."""
    asides = r"(?: \([^()]*\))?(?:, [^.;]{1,90},)?"
    name = rf"(?:The \d{{4}} )?{subject.named}{asides}"
    pattern = rf"{name} (?:is|are|was|were) (?:an? {NOT_A_KIND}|{_RANKED})"
    return re.match(pattern, sentence) is not None


def _quoted(source: Source, subject: Subject) -> Definition:
    kinds = alternatives(subject.rules.kinds)
    kind = re.search(rf" (?:is|are|was|were) (?:[\w'’,-]+ ){{1,7}}?({kinds})s?\b", source.text)
    return Definition(Statement(source.text, FACTS, (source,)), kind[1] if kind else "")


def _facts_in(text: str, subject: Subject) -> int:
    return len(SourceNames(subject.name).absent(text))


def is_empty(text: str, subject: Subject) -> bool:
    """Whether a definition gives no more than a kind: "Ant is an ant.", "Brask is a film."."""
    kinds = " ".join([subject.name, subject.rules.noun, *subject.rules.kinds])
    return (
        set(stems(text)) <= set(stems(kinds))
        and len(set(stems(text)) - set(stems(subject.name))) < 2
    )


def compose_definition(
    sources: Sequence[Source], subject: Subject, limit: int, quoted: str = ""
) -> Definition | None:
    """Return a definition that is not a source's own sentence, unless `quoted` says as much."""
    composed = _composed(sources, subject, limit) if subject.name else None
    # A review's "X is a moving film" tells less than a composed sentence with its year and maker.
    if composed and (
        not quoted or _facts_in(composed.statement.text, subject) > _facts_in(quoted, subject) + 1
    ):
        return composed
    # What stands beside a person's name is usually a passing role, not what they are.
    return None if quoted or subject.rules.person else _apposition(sources, subject)


def define(sources: Sequence[Source], subject: Subject, limit: int) -> Definition | None:
    """`sources` come best first. Nothing is said that neither they nor the title say.

    Clauses are dropped to meet `limit`, but the barest definition may still be over it.
    """
    if not subject.name:
        return None
    found = [
        _quoted(source, subject)
        for source in sources
        if defines(source.text, subject) and len(source.text.split()) <= limit
        if standalone(source, subject, "")
    ]
    # In a story, "Marta is a nurse" tells of the heroine and not of the film.
    found = [d for d in found if d.kind or d.statement.evidence[0].topic != subject.rules.story]
    in_order = sorted(sources, key=lambda source: (source.paragraph, source.number))
    openings = set({source.document: source for source in reversed(in_order)}.values())
    quoted = max(
        found, key=lambda d: (bool(d.kind), d.statement.evidence[0] in openings), default=None
    )
    text = quoted.statement.text if quoted else ""
    chosen = compose_definition(in_order, subject, limit, text) or quoted
    return Definition(chosen.statement) if chosen and subject.rules.person else chosen
