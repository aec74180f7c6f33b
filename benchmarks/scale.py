"""Each job's time and peak memory in a whole run, on a dump and on ten times that.

python benchmarks/scale.py DUMP [--brief] [--domain film] [--systems lead template-first twag]

Each copy of a page has names of its own, so the vocabulary grows and copies are not near copies.
"""

import argparse
import csv
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import yaml

from harness import print_table, read_pages, write_dump
from ledesmith.config.schema import merge

CONFIG = {"parse": {"shards": 1}, "retrieval": {"shards": 1}}
# Every example is still read, prepared, labelled and decoded.
BRIEF = {
    "detector": {"max_tokens": 8, "max_steps": 20, "max_paragraphs": None, "screen_error": 0},
    "systems": {
        "twag": {"max_steps": 20, "max_tokens": 10},
        "ledesmith": {
            "model": "google/flan-t5-small",
            "max_steps": 5,
            "max_tokens": 10,
            "beam_size": 1,
            "checker": None,
        },
    },
    "scoring": {"entity_model": None, "support_model": None, "topic_model": None},
}
_NAME = re.compile(rb"(?<=[a-z,] )[A-Z][a-z]+\b(?![^\n<]*(?:==|</title>))")


def renamed(page: bytes, copy: int) -> bytes:
    return _NAME.sub(rb"\g<0>" + b"aeiouylnr"[copy - 1 : copy] * 2, page) if copy else page


def peaks(run: subprocess.Popen) -> dict[str, float]:
    """By each job's log. Snakemake looks too seldom, so this asks Linux for the high-water mark."""
    found: dict[str, float] = {}
    while run.poll() is None:
        with suppress(psutil.Error, OSError):
            for job in psutil.Process(run.pid).children(recursive=True):
                words, status = job.cmdline(), Path(f"/proc/{job.pid}/status").read_text()
                if "--log" in words and (peak := re.search(r"VmHWM:\s*(\d+)", status)):
                    log = words[words.index("--log") + 1]
                    found[log] = max(found.get(log, 0), int(peak[1]) / 1024)
        time.sleep(0.1)
    return found


def costs(dump: Path, copies: int, config: dict) -> dict[str, tuple[float, float]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_dump(folder / "dump.bz2", *read_pages(dump), copies, renamed)
        (folder / "config.yaml").write_text(yaml.safe_dump(config))
        # One job at a time, though each has all the cores that it asks for.
        command = [sys.executable, "-m", "ledesmith", "run", "--resources", "alone=1"]
        command += ["--default-resources", "alone=1", "--quiet", "all"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as run:
            memory = peaks(run)
        if run.returncode:
            sys.exit("the run failed")
        found = {}
        for log, peak in memory.items():
            if (
                log.startswith("results/")
                and (timing := (folder / log).with_suffix(".tsv")).exists()
            ):
                (row,) = csv.DictReader(timing.read_text().splitlines(), delimiter="\t")
                stage = log.partition("logs/")[2].removesuffix(".log").replace("/", " ")
                found[stage] = float(row["s"]), peak
        return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--brief", action="store_true", help="cap the models' work, as in BRIEF")
    parser.add_argument("--domain", default="film")
    parser.add_argument("--systems", nargs="+", default=["lead", "template-first", "twag"])
    options = parser.parse_args()
    dataset = {"path": "dump.bz2", "select": "all"}
    dataset |= {"domain": options.domain, "systems": options.systems}
    config = merge(CONFIG | {"datasets": {"dump": dataset}}, BRIEF if options.brief else None)
    small, large = (costs(options.dump, copies, config) for copies in (1, 10))
    table = [["job", "seconds", "at ten times", "MiB", "at ten times"]]
    for stage, (seconds, peak) in small.items():
        figures = seconds, large[stage][0], peak, large[stage][1]
        table.append([stage, *(f"{f:,.{int(f < 10)}f}" for f in figures)])
    print_table(table)


if __name__ == "__main__":
    main()
