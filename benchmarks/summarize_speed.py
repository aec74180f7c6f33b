"""Time and peak memory of `ledesmith summarize`, start-up included, as the input grows.

python benchmarks/summarize_speed.py results/films/examples.parquet

A page is 500 words of real articles, ten pages to a file, in each format by turns.
"""

import sys
import tempfile
from pathlib import Path

from harness import measure, print_table
from ledesmith import tables
from piles import FORMATS, write


def fill(folder: Path, examples: Path, pages: int) -> None:
    paragraphs = (text for row in tables.read(examples) for text in row["paragraphs"])
    for number in range(pages // 10):
        texts: list[str] = []
        while sum(text.count(" ") + 1 for text in texts) < 5000:
            texts.append(next(paragraphs))
        write(folder / f"{number}.{FORMATS[number % len(FORMATS)]}", texts)


def main() -> None:
    rows: list[list[object]] = [["pages", "seconds", "MiB"]]
    for pages in (50, 150, 500):
        with tempfile.TemporaryDirectory() as folder:
            fill(Path(folder), Path(sys.argv[1]), pages)
            # The files are about many subjects, and all of them are to be read.
            command = [sys.executable, "-m", "ledesmith", "summarize", folder, "--keep-all"]
            cost = measure(command)
        rows.append([pages, f"{cost.seconds:.1f}", f"{cost.peak_mib:.0f}"])
    print_table(rows)


if __name__ == "__main__":
    main()
