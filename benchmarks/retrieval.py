"""Indexing and searching a million short sources, beside a plain loop over Pyserini's search.

python benchmarks/retrieval.py FOLDER results/*/examples.parquet [--sources N] [--queries N]

The sources are the tables' sentences of 10 to 70 words, and then pairs of their halves. Each part
runs in a process of its own, for its peak memory; a search is timed after one that warms Java up.
"""

import argparse
import json
import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from statistics import fmean

from harness import measure, print_table
from ledesmith import tables
from ledesmith.config.settings import Retrieval
from ledesmith.io.files import read_json, usable_cores, write_json
from ledesmith.retrieve import java
from ledesmith.retrieve.templates import Retriever, build_index
from ledesmith.tables import Row
from ledesmith.text.paragraphs import all_sentences

SETTINGS = Retrieval()
WARM_UP = 2048  # queries, until Java has compiled the search
GIGAWORD = 3_800_000


def sources(corpora: list[Path], count: int) -> Iterator[Row]:
    texts = (text for path in corpora for row in tables.read(path) for text in all_sentences(row))
    real = [text for text in dict.fromkeys(texts) if 10 <= text.count(" ") + 1 <= 70]
    draw = random.Random(0)
    made = []
    for _ in range(count - len(real)):
        one, other = (draw.choice(real).split() for _ in range(2))
        made.append(" ".join(one[: len(one) // 2] + other[len(other) // 2 :]))
    for number, text in enumerate(draw.sample(real + made, count)):
        summary = " ".join(draw.sample(text.split(), 8))
        yield {"id": str(number), "split": "train", "paragraphs": [text], "summary": [summary]}


def ours(folder: Path, engine: str, threads: int) -> Callable[[list[Row]], list[list[str]]]:
    retriever = Retriever(folder / engine, SETTINGS, threads)

    def search(examples: list[Row]) -> list[list[str]]:
        found: dict[str, list[str]] = {example["id"]: [] for example in examples}
        for chunk in tables.chunks(examples, 256):
            for row in retriever.retrieve(chunk):
                found[row["id"]].append(row["template_id"])
        return list(found.values())

    return search


def anserini(name: str) -> Callable:
    os.environ["JAVA_HOME"] = str(java.find_java())
    from pyserini.pyclass import autoclass

    return autoclass(f"io.anserini.{name}")


def plain(folder: Path) -> Callable[[list[Row]], list[list[str]]]:
    """What `LuceneSearcher.search` calls, with Pyserini's own analyser and BM25 settings."""
    searcher = anserini("search.SimpleSearcher")(str(folder / "pyserini"))
    return lambda examples: [
        [hit.docid for hit in searcher.search(example["paragraphs"][0], SETTINGS.candidates + 1)]
        for example in examples
    ]


def index(folder: Path, engine: str) -> None:
    examples = folder / "examples.parquet"
    if engine != "pyserini":
        k1, b = SETTINGS.k1, SETTINGS.b
        return build_index(
            examples=examples, engine=engine, fallback=False, k1=k1, b=b, index=folder / engine
        )
    indexer = anserini("index.SimpleIndexer")(str(folder / engine), False, 1)
    for chunk in tables.chunks(tables.read(examples), 1024):
        indexer.addRawDocuments(
            [json.dumps({"id": e["id"], "contents": e["paragraphs"][0]}) for e in chunk]
        )
    indexer.close(True)


def search(folder: Path, engine: str, threads: str, queries: str) -> None:
    run = plain(folder) if engine == "pyserini" else ours(folder, engine, int(threads))
    examples = list(islice(tables.read(folder / "examples.parquet"), int(queries) + WARM_UP))
    run(examples[:WARM_UP])
    start = time.perf_counter()
    found = run(examples[WARM_UP:])
    write_json(
        folder / "found.json", {"rate": len(found) / (time.perf_counter() - start), "hits": found}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--sources", type=int, default=1_000_000)
    parser.add_argument("--queries", type=int, default=4096)
    options = parser.parse_args()
    folder, part, cores = options.folder, [sys.executable, __file__], usable_cores()
    measure([*part, "make", folder, options.sources, *options.corpora])
    searches = {"pyserini": [1], "lucene": [cores], "bm25s": [1, cores]}
    rows: list[list[object]] = [
        ["engine", "threads", "index, s", "MiB", "queries a second", "MiB", "Gigaword, h"]
    ]
    found = {}
    for engine, runs in searches.items():
        built = measure([*part, "index", folder, engine])
        for threads in runs:
            cost = measure([*part, "search", folder, engine, threads, options.queries])
            found[engine] = own = read_json(folder / "found.json")
            # On 8 cores, if the time of a search grows as the index does.
            hours = GIGAWORD**2 / options.sources / (own["rate"] * 8 / threads) / 3600
            figures = map(round, (*built, own["rate"], cost.peak_mib))
            rows.append([engine, threads, *figures, round(hours, 1)])
    print_table(rows)
    pairs = zip(found["lucene"]["hits"], found["bm25s"]["hits"], strict=True)
    shared = fmean(len(set(a) & set(b)) / len(a) for a, b in pairs if a)
    print(f"Lucene and bm25s share {shared:.2%} of their top {SETTINGS.candidates}")


def make(folder: Path, count: str, *corpora: str) -> None:
    tables.write(
        folder / "examples.parquet", tables.EXAMPLES, sources(list(map(Path, corpora)), int(count))
    )


if __name__ == "__main__":
    parts: dict[str, Callable[..., None]] = {"make": make, "index": index, "search": search}
    if sys.argv[1:] and sys.argv[1] in parts:
        parts[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
    else:
        main()
