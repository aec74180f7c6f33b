"""NOISE: boilerplate and citations, told by regular expressions."""

import re
from collections.abc import Callable, Sequence

from ledesmith.config.settings import Noise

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


# With no detector to learn from the patterns, there have to be more of them.
is_boilerplate = matcher(
    [
        *Noise().patterns,
        r"©|\ball rights reserved\b|\bprivacy (?:policy|notice)\b|\byour privacy\b|\bterms (?:of|and) (?:use|service|conditions)\b",
        r"\bcookies\b.*\b(?:site|website|browser|browsing|experience|analytics|consent|accept)",
        r"\b(?:site|website|browser|browsing|accept|consent|manage)\b.*\bcookies?\b",
        r"^\W*(?:please )?(?:click|tap|subscribe|sign (?:up|in)|log ?in|follow us|share (?:this|on)|read more"
        r"|learn more|skip to|buy now|shop now|download (?:our|the app)|advertisement|sponsored|back to top)\b",
        r"\b(?:click here|our newsletter|ad ?blocker|page (?:not|(?:could not|cannot) be) found|404 not found)\b",
        r"\bjavascript (?:is|must be) (?:disabled|required|enabled)|\bthis page was last (?:edited|modified|updated)",
        r"\b(?:affiliate links?|may earn a commission|available under the creative commons)\b",
        r" [|»›] .* [|»›] ",
    ]
)


def is_banner(sentences: Sequence[str]) -> bool:
    """Whether a whole paragraph goes. A notice that only ends one takes nothing else with it."""
    junk = list(map(is_boilerplate, sentences)) if len(sentences) <= 4 else [False]
    return junk[0] or 2 * sum(junk) > len(junk)
