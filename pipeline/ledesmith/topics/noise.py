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
_US_OR_YOU = r"\b(?:we|our|your?|this (?:web ?)?site)\b"
is_boilerplate = matcher(
    [
        *Noise().patterns,
        rf"{_US_OR_YOU}.{{0,100}}\b(?:privacy|terms (?:of|and) (?:use|service|conditions))\b",
        rf"^(?=.{{0,200}}{_US_OR_YOU})(?=.{{0,200}}\bcookies?\b)"
        r".{0,200}\b(?:site|website|brows\w+|experience|analytics|consent|accept|device|ads)\b",
        r"^\W*(?:please )?(?:click|tap|subscribe|sign (?:up|in)|log ?in|register|follow|share|shop"
        r"|buy|donate|download)(?: (?:here|now|to|for|below|today|us|our|this)\b|\W*$)",
        r"^\W*(?:read more|learn more|skip to|back to top)\b|^\W*advertisement\W*$|^\W*©",
        r"\b(?:click here|our newsletter|your ad ?blocker|404 not found|all rights reserved\W*$)",
        r"\bpage (?:you .{0,30})?(?:not|(?:could not|cannot) be) found\b",
        r"\bjavascript (?:is|must be) (?:disabled|required|enabled)",
        r"\bthis page was last (?:edited|modified|updated)|\bmay earn an? (?:\w+ )?commission\b",
        r"^text is available under\b| [|»›] .{1,60} [|»›] ",
    ]
)


def is_banner(sentences: Sequence[str]) -> bool:
    """Whether a whole paragraph goes. A notice that only ends one takes nothing else with it."""
    junk = list(map(is_boilerplate, sentences)) if len(sentences) <= 4 else [False]
    return junk[0] or 2 * sum(junk) > len(junk)
