"""Word classes, entity tags and facts by rule, for when no trained spaCy pipeline is named."""

from collections.abc import Sequence
from itertools import groupby

from ledesmith.tables import Row
from ledesmith.text.tokens import STOP_WORDS, tokenize

_ENDINGS = {"ly": "ADV", "ing": "VERB", "ed": "VERB", "ous": "ADJ", "ive": "ADJ", "ful": "ADJ"}
_CLAUSE_ENDS = frozenset([*",;:.!?()—", "and", "but", "that", "which", "who", "while", "because"])


def _word_class(token: str, is_first: bool) -> str:
    if not token[0].isalpha():
        return "NUM" if token[0].isdigit() else "PUNCT"
    if token.lower() in STOP_WORDS:
        return "FUNCTION"
    if token[0].isupper() and not is_first:
        return "PROPN"
    return next((kind for ending, kind in _ENDINGS.items() if token.endswith(ending)), "NOUN")


def _clauses(tokens: Sequence[str]) -> list[str]:
    """Each clause's content words, where it has at least two."""
    runs = (run for ends, run in groupby(tokens, _CLAUSE_ENDS.__contains__) if not ends)
    kept = ([t for t in run if t[0].isalnum() and t.lower() not in STOP_WORDS] for run in runs)
    return [" ".join(words) for words in kept if len(words) > 1]


def tag_by_rule(text: str) -> Row:
    tokens = tokenize(text)
    classes = [
        _word_class(t, before in ".!?") for before, t in zip([".", *tokens], tokens, strict=False)
    ]
    entities = [{"PROPN": "NAME", "NUM": "NUMBER"}.get(kind, "") for kind in classes]
    return {"tokens": tokens, "classes": classes, "entities": entities, "facts": _clauses(tokens)}


def tags_of(example: Row) -> list[Row]:
    """Its rows of the `tags` table, or the rules' for an example that comes from no dataset."""
    return example["tags"] if "tags" in example else list(map(tag_by_rule, example["paragraphs"]))
