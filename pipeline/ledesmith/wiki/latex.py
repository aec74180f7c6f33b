"""Formulas as plain text, where that can be done without changing what they say."""

import re
import unicodedata

_SYMBOLS = dict(
    pair.split("=", 1)
    for pair in """
    in=∈ notin=∉ times=× cdot=· pm=± le=≤ leq=≤ ge=≥ geq=≥ ne=≠ neq=≠ approx=≈ equiv=≡ sim=~
    to=→ rightarrow=→ Rightarrow=⇒ mapsto=↦ infty=∞ nabla=∇ partial=∂ sum=Σ prod=Π int=∫
    subset=⊂ subseteq=⊆ cup=∪ cap=∩ forall=∀ exists=∃ land=∧ lor=∨ neg=¬ circ=∘ ldots=… dots=…
    cdots=… sqrt=√ mid=| sin=sin cos=cos tan=tan log=log ln=ln exp=exp lim=lim min=min max=max
    lambda=λ Lambda=Λ varphi=φ varepsilon=ε
    """.split()
)
_STYLE = re.compile(
    r"\\(?:math(?:bf|rm|it|bb|cal|sf)|text(?:bf|rm|it|style)?|boldsymbol|operatorname|mbox"
    r"|scriptstyle|displaystyle|left|right|q?quad|vec)(?![a-zA-Z])|\\[,;:! ]"
)
_FRACTION = re.compile(r"\\[td]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}")
_SCRIPT = re.compile(r"([_^√])\s*\{([^{}]*)\}")


def _bracketed(term: str) -> str:
    return term.strip() if term.strip().replace(",", "").isalnum() else f"({term.strip()})"


def _symbol(match: re.Match[str]) -> str:
    name = match[1]
    try:
        case = "SMALL" if name.islower() else "CAPITAL"
        return _SYMBOLS.get(name) or unicodedata.lookup(f"GREEK {case} LETTER {name.upper()}")
    except KeyError:
        return match[0]


def to_text(formula: str) -> str | None:
    if len(formula) > 300:
        return None
    text = re.sub(r"\\([a-zA-Z]+)", _symbol, _STYLE.sub("", formula))
    if re.search(r"\\(?![td]?frac\b)", text):
        return None
    for _ in range(6):  # inside out
        text = _SCRIPT.sub(lambda match: match[1] + _bracketed(match[2]), text)
        text = _FRACTION.sub(lambda match: "/".join(map(_bracketed, match.groups())), text)
    return None if "\\" in text else " ".join(re.sub("[{}]", "", text).split())
