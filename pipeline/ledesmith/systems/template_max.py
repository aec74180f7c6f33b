"""Re3Sum's "Max": of the retrieved summaries, the one nearest to the reference."""

from collections.abc import Iterable, Iterator

from ledesmith.systems.choice import as_summaries, with_choices
from ledesmith.systems.settings import TemplateMax
from ledesmith.tables import Row


def predict(examples: Iterable[Row], settings: TemplateMax) -> Iterator[Row]:
    return as_summaries(with_choices(examples, "max", settings.candidates))
