"""The prompts: built-in Jinja templates, any of which a user's YAML file may replace."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from ledesmith.backends.chat import Messages
from ledesmith.errors import UserError, suggest
from ledesmith.io.text import read_yaml

_BUILT_IN = Path(__file__).with_name("prompts.yaml")


class Line(NamedTuple):
    """One sentence of evidence."""

    number: int
    text: str
    topic: str = ""


def read_prompts(path: str | None) -> dict[str, str]:
    """Return each prompt's template: the file's, or else the built-in one."""
    texts = read_yaml(_BUILT_IN)
    own = read_yaml(Path(path).expanduser()) if path else {}
    if not isinstance(own, dict) or not all(isinstance(text, str) for text in own.values()):
        raise UserError(f"{path}: should have a text under any of {', '.join(texts)}; correct it")
    for name in own.keys() - texts.keys():
        raise UserError(f"{path}: has no use for '{name}'; {suggest(str(name), texts)}")
    return texts | own


class Prompts:
    """Sources are only ever a template's values, so nothing in one is run."""

    def __init__(self, texts: dict[str, str], origin: object = None) -> None:
        self.texts, self._origin = texts, origin or _BUILT_IN
        self._jinja = SandboxedEnvironment(
            undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        trial = [Line(1, "Some evidence.", "a topic")]
        for name in ("write", "group"):
            if trial[0].text not in self.messages(name, "T", trial, 9, ["E"], True)[-1]["content"]:
                raise UserError(
                    f"{origin}: `{name}` leaves the evidence out; add {{{{ evidence }}}} to it"
                )

    def _rendered(self, name: str, values: dict[str, Any]) -> str:
        try:
            return self._jinja.from_string(self.texts[name]).render(values).strip()
        except (TemplateError, TypeError, ValueError, ArithmeticError) as error:
            raise UserError(
                f"{self._origin}: `{name}`: {error}; the variables are {', '.join(values)}"
            ) from None

    def messages(
        self,
        name: str,
        title: str,
        lines: Sequence[Line],
        words: int,
        examples: Sequence[str] = (),
        is_first: bool = False,
    ) -> Messages:
        """Return the conversation for the prompt `write` or `group`."""
        by_topic = groupby(lines, lambda line: line.topic)
        values = {
            "title": title,
            "words": words,
            "evidence": "\n".join(f"[{line.number}] {line.text}" for line in lines),
            "lines": lines,
            "groups": [{"topic": topic, "lines": list(own)} for topic, own in by_topic],
            "examples": examples,
            "is_first": is_first,
        }
        turns = {"system": self._rendered("system", values), "user": self._rendered(name, values)}
        return [{"role": role, "content": text} for role, text in turns.items() if text]
