"""docs/config.md, from the settings classes and the docstring under each of their keys.

python tools/config_reference.py > docs/config.md
"""

import ast
import inspect
import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, Literal, get_args, get_origin

from ledesmith.config.chat import Generating, Prompting
from ledesmith.config.schema import Settings
from ledesmith.config.settings import (
    PAPER,
    Config,
    Dataset,
    Search,
    Shared,
    Tokenized,
    Training,
    WordModel,
    WordSearch,
)
from ledesmith.systems.llm import Grounding
from ledesmith.systems.registry import SYSTEMS
from ledesmith.systems.settings import WordDecoding

_OPENING = """\
<!-- Written by `make docs` from the settings classes. Edit those. -->
# Config

`config.yaml` is checked before any job runs, and a misspelt key is an error that suggests the right
one. `--configfile` replaces it whole; `--config` changes single keys. A list in place of a value
[runs each](evaluation.md#ablations).

Defaults are those of `preset: quick`, and a `paper` column gives what that preset changes. A model
is a name on huggingface.co, [with or without a revision](workflow.md#pretrained-models), or a local
folder. A run with no network needs a folder, or null, for each model that is not yet cached. A
change to a key marked † decodes again, and trains nothing.
"""
_LONGEST_VALUE = 80
# Keys that many sections take are explained once, under these headings.
_COMMON: dict[type[Settings], str] = {
    Training: "Training",
    Tokenized: "Tokens",
    WordModel: "Word models",
    Search: "Search",
    WordSearch: "Word search",
    WordDecoding: "Word output",
    Prompting: "Chat prompts",
    Generating: "Chat replies",
    Grounding: "Chat grounding",
}


@cache
def _docstrings(kind: type) -> dict[str, str]:
    """pydantic can collect these too, but would then parse the source at every start."""
    (definition,) = ast.parse(inspect.getsource(kind)).body
    found = {}
    for pair in pairwise(getattr(definition, "body", ())):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=key)), ast.Expr(ast.Constant(str(text))):
                found[key] = " ".join(text.split())
    return found


def _owner(kind: type[Settings], key: str) -> type[Settings]:
    for base in kind.__mro__:
        if issubclass(base, Settings) and key in _docstrings(base):
            return base
    raise LookupError(f"{kind.__name__}.{key} needs a docstring under it")


def _choices(annotation: Any) -> list[str]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for member in get_args(annotation) for choice in _choices(member)]


def _shown(value: Any) -> str:
    if value in (None, "", [], {}):
        return ""
    text = f"{value:.3g}" if isinstance(value, float) else json.dumps(value).replace('"', "")
    return f"`{text}`" if len(text) <= _LONGEST_VALUE else "built in"


def _link(kind: type[Settings]) -> str:
    return f"[{_COMMON[kind].lower()}](#{_COMMON[kind].lower().replace(' ', '-')})"


class _Section:
    def __init__(self, common: type[Settings] | None = None) -> None:
        self.common = common  # the common class that this section explains
        self.rows: list[list[str]] = []
        self.takes: dict[str, dict[str, None]] = {}  # links, by the prefix of the keys
        self.changes: dict[str, list[str]] = {"quick": [], "paper": []}

    def add(
        self,
        kind: type[Settings],
        paper: Mapping[str, Any],
        prefix: str = "",
        mark: str = "",
        leave_out: Sequence[str] = (),
    ) -> "_Section":
        for key, field in kind.model_fields.items():
            if key in leave_out:
                continue
            if isinstance(field.default, Settings):
                self.add(type(field.default), paper.get(key, {}), f"{prefix}{key}.")
                continue
            owner, quick = _owner(kind, key), field.default
            published = paper.get(key, quick)
            if owner in _COMMON and owner is not self.common:
                self.takes.setdefault(prefix, {})[_link(owner)] = None
                usual = owner.model_fields[key].default
                for preset, value, before in (("quick", quick, usual), ("paper", published, quick)):
                    if value != before:
                        shown = _shown(value).strip("`") or "null"
                        self.changes[preset].append(f"`{prefix}{key}: {shown}`")
                continue
            meaning, choices = _docstrings(owner)[key], _choices(field.annotation)
            if not all(_shown(choice) in meaning for choice in choices) and len(choices) > 1:
                meaning += f" One of {', '.join(map(_shown, choices))}."
            other = (_shown(published) or "`null`") * (published != quick)
            self.rows.append([f"`{prefix}{key}`{mark}", _shown(quick), other, meaning])
        return self

    def blocks(self) -> Iterator[str]:
        if self.rows:
            columns = [0, 1, 2, 3] if any(row[2] for row in self.rows) else [0, 1, 3]
            rows = [["key", "default", "`paper`", "meaning"], ["---"] * 4, *self.rows]
            yield "\n".join(f"| {' | '.join(row[n] for n in columns)} |" for row in rows)
        if self.common:
            return
        notes = [
            f"- {f'`{prefix[:-1]}` takes' if prefix else 'Takes'} the keys of {', '.join(links)}."
            for prefix, links in self.takes.items()
        ]
        for preset, label in (("quick", "Other defaults"), ("paper", "Under `paper`")):
            notes += [f"- {label}: {', '.join(self.changes[preset])}."] * bool(self.changes[preset])
        yield from ["\n".join(notes)] * bool(notes)


def _blocks() -> Iterator[str]:
    shared = list(Shared.model_fields)
    yield "## The top level"
    yield from _Section().add(Config, {}, leave_out=shared).blocks()
    yield "## A dataset"
    yield from _Section().add(Dataset, {}, leave_out=shared).blocks()
    yield "## Stages"
    yield "Set these at the top level for every dataset, or inside one dataset's entry."
    yield from _Section().add(Shared, PAPER).blocks()
    yield "## Keys that several take"
    for kind, heading in _COMMON.items():
        yield f"### {heading}"
        yield from (
            _Section(kind)
            .add(kind, {}, mark=" †" * issubclass(kind, (Search, Generating, Grounding)))
            .blocks()
        )
    yield "## Systems"
    for name, system in SYSTEMS.items():
        section = _Section()
        if system.training:
            section.add(system.training, system.paper)
        section.add(system.decoding, system.paper, mark=" †" * bool(system.training))
        yield from (f"### `{name}`", system.about, *section.blocks())


def reference() -> str:
    return "\n\n".join([_OPENING.rstrip(), *_blocks()]) + "\n"


if __name__ == "__main__":
    print(reference(), end="")
