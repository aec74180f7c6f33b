"""What the benchmarks share: larger dumps made from a real one, the rival tools, and timing."""

import bz2
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ledesmith.wiki import dump


class Cost(NamedTuple):
    seconds: float
    peak_mib: float  # of the largest single process


def measure(command: Sequence[object], folder: Path | None = None) -> Cost:
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(list(map(str, command)), cwd=folder, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def read_pages(path: Path) -> tuple[bytes, list[bytes]]:
    """A small bzip2 dump's header, and its pages."""
    with bz2.open(path) as file:
        header = file.read(1 << 16).partition(b"<page>")[0]
    (span,) = dump.spans([path], 0, 1)
    return header, [page.xml + b"\n  " for page in dump.pages(span, 1 << 24)]


def write_dump(
    path: Path,
    header: bytes,
    pages: Sequence[bytes],
    copies: int,
    vary: Callable[[bytes, int], bytes] = lambda page, copy: page,
) -> None:
    """Single-stream bzip2. Each copy of a page has a title and an id of its own."""
    with path.open("wb") as file:
        packer = subprocess.Popen(["lbzip2"], stdin=subprocess.PIPE, stdout=file)
        assert packer.stdin is not None
        packer.stdin.write(header)
        for copy in range(copies):
            ends = (
                (b" (%d)</title>" % copy, b"%03d</id>" % copy) if copy else (b"</title>", b"</id>")
            )
            for page in pages:
                packer.stdin.write(
                    vary(page, copy).replace(b"</title>", ends[0], 1).replace(b"</id>", ends[1], 1)
                )
        packer.communicate(b"</mediawiki>\n")


def extractors(source: Path, folder: Path, cores: int) -> dict[str, list[object]]:
    """The command by which each tool writes every article into `folder`."""
    python = [sys.executable, "-m"]
    return {
        "ledesmith": [
            *python,
            "ledesmith",
            "parse",
            source,
            "-o",
            folder / "ours",
            "--jobs",
            cores,
        ],
        "wikiextractor": [
            *(*python, "wikiextractor.WikiExtractor", source, "-o", folder / "wikiextractor"),
            *("--json", "--no-templates", "--html-safe", "", "--processes", cores),
        ],
        "gensim": [
            *(*python, "gensim.scripts.segment_wiki", "-f", source, "-o", folder / "gensim"),
            *("-w", cores, "-m", 0),
        ],
    }


def print_table(rows: Iterable[Sequence[object]]) -> None:
    for number, row in enumerate(rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
        if number == 0:
            print("|" + "---|" * len(row))
