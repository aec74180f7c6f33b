"""Re3Sum's "Max": of the retrieved summaries, the one nearest to the reference."""

from collections.abc import Iterable, Iterator

from ledesmith.metrics.rouge import rouge
from ledesmith.systems.registry import TemplateMax
from ledesmith.tables import Row


def predict(examples: Iterable[Row], settings: TemplateMax) -> Iterator[Row]:
    for example in examples:
        candidates = [
            hit["text"].split("\n") for hit in example["templates"][: settings.candidates]
        ]
        scores = [rouge(candidate, example["summary"]) for candidate in candidates]
        saliences = [score["rouge1"] + score["rouge2"] for score in scores]
        best = candidates[saliences.index(max(saliences))] if candidates else []
        yield {"id": example["id"], "summary": best}
