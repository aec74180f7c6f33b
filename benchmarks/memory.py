"""Peak memory of each data stage, on a dump and a pairs corpus, and on ten times each.

python benchmarks/memory.py DUMP.xml.bz2 PAIRS.jsonl.gz
"""

import argparse
import shlex
import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from itertools import chain
from pathlib import Path

from harness import measure, print_table, read_pages, write_dump
from ledesmith.workflow.experiment import Experiment
from ledesmith.workflow.plan import WORKER, Plan

JOBS = {
    ("parse_shard", "wiki"): "part=work/wiki/parse/0.parquet"
    " part_rejects=work/wiki/parse/0.rejects.parquet",
    ("gather_articles", "wiki"): "articles=results/wiki/articles.parquet",
    ("count_labels", "wiki"): "labels=results/wiki/labels.parquet",
    ("label_paragraphs", "wiki"): "paragraphs=results/wiki/paragraphs.parquet",
    ("make_examples", "wiki"): "examples=results/wiki/examples.parquet",
    ("build_index", "wiki"): "index=results/wiki/index",
    ("make_examples", "pairs"): "examples=results/pairs/examples.parquet",
    ("retrieve_templates", "wiki"): "templates=results/wiki/templates.parquet",
}
CONFIG = {
    "datasets": {
        "wiki": {"path": "dump.bz2", "domain": "film", "select": "all"},
        "pairs": {"path": "pairs", "kind": "pairs"},
    },
    "parse": {"shards": 1},
}


def make_inputs(dump: Path, pairs: Path, copies: int, folder: Path) -> None:
    write_dump(folder / "dump.bz2", *read_pages(dump), copies)
    (folder / "pairs").mkdir()
    for copy in range(copies):
        shutil.copyfile(pairs, folder / "pairs" / f"{copy}-{pairs.name}")


def peaks(dump: Path, pairs: Path, copies: int) -> Iterator[float]:
    with tempfile.TemporaryDirectory() as name, chdir(name):
        # In another process: a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(make_inputs, dump, pairs, copies, Path(name)).result()
        plan = Plan(Experiment(CONFIG, "benchmark"))
        for (rule, dataset), outputs in JOBS.items():
            wildcards = {"dataset": dataset} | ({"shard": "0"} if rule == "parse_shard" else {})
            job = plan.job(rule)(wildcards)
            yield measure([*shlex.split(WORKER), job, "--log", "log", *outputs.split()]).peak_mib


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("pairs", type=Path)
    options = parser.parse_args()
    inputs = options.dump.resolve(), options.pairs.resolve()
    rows = (
        [f"`{rule}`, {dataset}", f"{small:.0f}", f"{large:.0f}"]
        for (rule, dataset), small, large in zip(
            JOBS, list(peaks(*inputs, 1)), peaks(*inputs, 10), strict=True
        )
    )
    print_table(chain([["job", "MiB", "MiB at ten times the input"]], rows))


if __name__ == "__main__":
    main()
