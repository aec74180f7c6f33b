"""Re3Sum's "Random": any training summary."""

from collections.abc import Iterable, Iterator

from ledesmith.systems.choice import as_summaries, with_choices
from ledesmith.systems.settings import TemplateRandom
from ledesmith.tables import Row


def predict(examples: Iterable[Row], settings: TemplateRandom) -> Iterator[Row]:
    return as_summaries(with_choices(examples, "random", seed=settings.seed))
