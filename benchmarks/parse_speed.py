"""Wall time to parse a dump, beside lbzip2, wikiextractor and gensim on the same file and cores.

python benchmarks/parse_speed.py DUMP.xml.bz2
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import pyarrow.parquet as pq

from harness import extractors, measure, print_table, read_pages, write_dump
from ledesmith.io.files import usable_cores
from ledesmith.wiki.select import Selector, selection_for


def race(commands: dict[str, list[object]], rounds: int) -> Iterator[tuple[str, ...]]:
    """The tools take turns, so that a slow spell of the machine falls on all of them."""
    times = [{name: measure(c).seconds for name, c in commands.items()} for _ in range(rounds)]
    medians = {name: median(turn[name] for turn in times) for name in commands}
    yield "tool", "seconds", "against ledesmith"
    for name, seconds in medians.items():
        yield name, f"{seconds:.1f}", f"{seconds / medians['ledesmith']:.2f}"


def check_written(folder: Path) -> None:
    """A tool can end well having written nothing, as wikiextractor does on some dumps."""
    ours = pq.read_metadata(folder / "ours").num_rows
    peers = {"wikiextractor": folder.glob("wikiextractor/*/*"), "gensim": [folder / "gensim"]}
    for name, files in peers.items():
        theirs = sum(file.read_bytes().count(b"\n") for file in files)
        print(f"{name} wrote {theirs:,} pages, and Ledesmith {ours:,}")
        if theirs < ours / 2:
            sys.exit(f"{name} did not do the same work, so its time means nothing")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dump", type=Path, help="real wikitext, with some films in it")
    parser.add_argument("--copies", type=int, default=10, help="of the dump, in the first race")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=["domain", "all"])
    options, cores = parser.parse_args(), usable_cores()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.only != "all":
            header, pages = read_pages(options.dump)
            is_film = Selector(selection_for("domain", "film")).wants
            others = [page for page in pages if not is_film(b"", page)]
            films = [page for page in pages if is_film(b"", page)]
            wanted = round(len(others) / 49)
            films = [films[n * len(films) // wanted] for n in range(wanted)]
            mixed = folder / "mixed.xml.bz2"
            write_dump(mixed, header, others + films, options.copies)
            size = sum(map(len, others + films)) * options.copies / 1e6
            print(f"A domain that is 2% of the pages; {size:.0f} MB of XML; {cores} cores")
            ours = [*extractors(mixed, folder, cores)["ledesmith"], "--domain", "film"]
            lbzip2: list[object] = ["lbzip2", "-dc", "-n", cores, mixed]
            print_table(race({"ledesmith": ours, "lbzip2": lbzip2}, options.rounds))
        if options.only != "domain":
            print(f"Every article of {options.dump.name}; {cores} cores")
            print_table(race(extractors(options.dump, folder, cores), options.rounds))
            check_written(folder)


if __name__ == "__main__":
    main()
