"""NOISE: boilerplate and citations, told by regular expressions."""

import re
from collections.abc import Callable, Sequence

_QUOTATION = re.compile(r'["“][^\s"”][^"”]{0,100}["”]')


def matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Whether any of the patterns occurs in a text, in any case, outside short quotations.

    An article about copyright notices quotes them; a page that bears one does not.
    """
    compiled = [re.compile(pattern, re.IGNORECASE) for pattern in patterns]

    def matches(text: str) -> bool:
        unquoted = _QUOTATION.sub('""', text)
        return any(pattern.search(unquoted) for pattern in compiled)

    return matches
