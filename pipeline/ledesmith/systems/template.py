"""Re3Sum's "First" baseline: the top search hit's summary, unchanged."""

from collections.abc import Iterable, Iterator

from ledesmith.config.schema import Settings
from ledesmith.systems.choice import as_summaries, with_choices
from ledesmith.tables import Row


def predict(examples: Iterable[Row], settings: Settings) -> Iterator[Row]:
    return as_summaries(with_choices(examples, "first"))
