"""Re3Sum's "Optimal": of all training summaries, the one nearest to the reference."""

from collections.abc import Iterable, Iterator

from ledesmith.config.schema import Settings
from ledesmith.systems.choice import as_summaries, with_choices
from ledesmith.tables import Row


def predict(examples: Iterable[Row], settings: Settings) -> Iterator[Row]:
    return as_summaries(with_choices(examples, "optimal"))
