"""How leads word a sentence of fields, as runs such as "released on <released>".

A small writer has every word right in "It was cinematography by Ada Quill". No lead has that run.
"""

import re
from collections.abc import Sequence

from ledesmith.grounding.lead.fields import label_of
from ledesmith.grounding.sources import Source
from ledesmith.grounding.subject import name_pattern
from ledesmith.text.tokens import STOP_WORDS, subject_name, words

_SAME_FIELD = re.compile(r"(<[^<>]+>)(?:(?: (?:and|of|the|an?))* \1)+")
_SUBJECT = re.compile(r"^(?:it|he|she|they|the (?!<)\w+)\b")


def runs_of(text: str, fields: Sequence[Source], title: str) -> set[str]:
    """Return each three words in a row, with a field's name for the words of its value."""
    owners = {
        word: f"<{label_of(field).replace(' ', '_')}>"
        for field in fields
        for word in words(field.text.partition(": ")[2])
        if word not in STOP_WORDS
    }
    text = re.sub(f"^{name_pattern(subject_name(title))}", "it", text)
    plain = " ".join(owners.get(word, word) for word in words(text))
    tokens = ["^", *_SUBJECT.sub("it", _SAME_FIELD.sub(r"\1", plain)).split(), "$"]
    return set(map(" ".join, zip(tokens, tokens[1:], tokens[2:], strict=False)))
