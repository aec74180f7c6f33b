"""Re3Sum's "First" baseline: the top search hit's summary, unchanged."""

from collections.abc import Iterable, Iterator

from ledesmith.config.schema import Settings
from ledesmith.tables import Row


def predict(examples: Iterable[Row], settings: Settings) -> Iterator[Row]:
    for example in examples:
        hits = example["templates"]
        yield {"id": example["id"], "summary": hits[0]["text"].split("\n") if hits else []}
