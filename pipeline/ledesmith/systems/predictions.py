"""Checking what a system writes, before it reaches a table."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, field_validator, model_validator

from ledesmith.api import Citation
from ledesmith.config.schema import validate
from ledesmith.errors import UserError
from ledesmith.tables import Row
from ledesmith.text.sentences import RuleSplitter


class _Alternative(BaseModel):
    template: str
    summary: list[str]


class _Repair(BaseModel):
    text: str
    outcome: str


class _Prediction(BaseModel):
    model_config = ConfigDict(defer_build=True)

    id: str
    summary: list[str]
    topics: list[str | None] | None = None
    citations: list[list[Citation]] | None = None
    template: str | None = None
    alternatives: list[_Alternative] | None = None
    repairs: list[_Repair] | None = None
    prompt_tokens: int | None = None
    reply_tokens: int | None = None

    @field_validator("summary", mode="before")
    @classmethod
    def _text_is_split(cls, summary: Any) -> Any:
        if summary is None:
            raise ValueError("is None; return text, or a list of sentences")
        if not isinstance(summary, str):
            return summary
        lines = filter(str.strip, summary.splitlines())
        return [sentence for line in lines for sentence in RuleSplitter().split(line.strip())]

    @model_validator(mode="after")
    def _one_for_each_sentence(self) -> Self:
        for name, entries in (("topics", self.topics), ("citations", self.citations)):
            if entries and len(entries) != len(self.summary):
                raise ValueError(
                    f"`{name}` has {len(entries)} entries for {len(self.summary)} sentences; give "
                    "one for each"
                )
        return self


def validated(predictions: Iterable[Any], ids: Sequence[str], system: str) -> list[Row]:
    """Return the predictions as rows in the order of `ids`, or say what is wrong with one."""
    rows = []
    for prediction in predictions:
        about = system
        if isinstance(prediction, Mapping) and "id" in prediction:
            about = f"{system}, example '{prediction['id']}'"
        rows.append(validate(_Prediction, prediction, about).model_dump())
    written, wanted = Counter(row["id"] for row in rows), Counter(ids)
    for problem, names in (("no", wanted - written), ("an extra", written - wanted)):
        if names:
            raise UserError(
                f"{system}: wrote {problem} prediction for the id '{next(iter(names))}'; write "
                "exactly one for each example"
            )
    by_id = {row["id"]: row for row in rows}
    return [by_id[name] for name in ids]
