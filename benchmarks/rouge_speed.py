"""The `fast` ROUGE engine beside the rouge-score package, on multi-sentence summaries.

python benchmarks/rouge_speed.py results/films/examples.parquet

Each summary is scored against its source's first three sentences. No stem is known beforehand.
"""

import sys
import time
from itertools import islice
from pathlib import Path

from ledesmith import tables
from ledesmith.config.settings import Engine
from ledesmith.metrics.rouge import rouge_scores
from ledesmith.text.paragraphs import all_sentences


def main() -> None:
    rows = (row for row in tables.read(Path(sys.argv[1])) if len(row["summary"]) > 1)
    pairs = [(all_sentences(row)[:3], [row["summary"]]) for row in islice(rows, 2000)]
    engines: tuple[Engine, ...] = ("rouge-score", "fast", "rouge155")
    seconds, scores = {}, {}
    for engine in engines:
        rouge_scores(["imports"], [["imports"]], engine)
        start = time.process_time()
        scores[engine] = [rouge_scores(*pair, engine) for pair in pairs]
        seconds[engine] = time.process_time() - start
        ratio = seconds["rouge-score"] / seconds[engine]
        print(f"{engine:12} {len(pairs) / seconds[engine]:6,.0f} pairs a second, {ratio:.1f} times")
    print(
        f"fast equals rouge-score on all {len(pairs):,}: {scores['fast'] == scores['rouge-score']}"
    )


if __name__ == "__main__":
    main()
