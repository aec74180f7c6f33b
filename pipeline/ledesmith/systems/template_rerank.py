""" "Rerank": of the retrieved summaries, the one that Fast Rerank scores highest."""

from collections.abc import Iterable, Iterator

from ledesmith.systems.choice import as_summaries, with_choices
from ledesmith.systems.settings import TemplateMax
from ledesmith.tables import Row


def predict(examples: Iterable[Row], settings: TemplateMax) -> Iterator[Row]:
    return as_summaries(with_choices(examples, "rerank", settings.candidates))
