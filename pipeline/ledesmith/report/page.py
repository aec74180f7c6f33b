"""The report stage: one self-contained page, its tables as files, and a few terminal lines."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ledesmith import tables
from ledesmith.io.files import write_text
from ledesmith.io.text import read_yaml
from ledesmith.report import charts
from ledesmith.report.browser import Example, examples_of, shortened
from ledesmith.report.data import Data, caveats, read_data
from ledesmith.report.files import DatasetFiles
from ledesmith.report.leaderboard import (
    BETTER,
    FURTHER,
    MAIN,
    Table,
    ablations,
    leaderboard,
    read_figures,
)
from ledesmith.report.writers import writers

EXAMPLE_BYTES = 6_000_000  # for the whole page, however large the corpora
_HERE = Path(__file__).parent


@dataclass(frozen=True)
class Section:
    dataset: DatasetFiles
    caveats: list[str]
    scores: Table
    further: Table
    writers: Table
    data: Data
    examples: list[Markup]


def environment(*folders: Path) -> Environment:
    templates = Environment(
        loader=FileSystemLoader([*folders, _HERE]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["shortened"] = shortened
    return templates


def _rendered(examples: Sequence[Example], templates: Environment, room: int) -> list[Markup]:
    topics = {paragraph.topic for example in examples for paragraph in example.source}
    topics |= {s.topic for example in examples for own in example.outputs for s in own.sentences}
    hues = {topic: (210 + 137 * n) % 360 for n, topic in enumerate(sorted(filter(None, topics)))}
    page = templates.get_template("example.html.j2")
    kept: dict[int, Markup] = {}
    # Each system's worst and best are shown whatever their size, and the rest while there is room.
    for number, example in sorted(enumerate(examples), key=lambda pair: not pair[1].extremes):
        text = page.render(example=example, hues=hues, is_open=number == 0)
        if (size := len(text.encode())) <= room or example.extremes:
            kept[number] = Markup(text)
            room -= size
    return [kept[number] for number in sorted(kept)]


def _one_abstract(dataset: DatasetFiles, example: Example) -> str:
    """A cited one if there is one: it is readable however little there was to train on."""
    system = max(
        dataset.systems,
        key=lambda s: (
            not s.system.upper_bound,
            s.kind == "ledesmith",
            s.kind == "topic-extract",
            s.system.extractive,
        ),
    )
    row = next(row for row in tables.read(system.predictions) if row["id"] == example.id)
    numbers: dict[tuple[str, str], int] = {}
    sentences = []
    for text, cited in zip_longest(row["summary"], row["citations"] or (), fillvalue=()):
        own = (numbers.setdefault((c["place"], c["quote"]), len(numbers) + 1) for c in cited)
        sentences.append(f"{text} {''.join(f'[{number}]' for number in own)}".strip())
    lines = [f"{example.title}, by {system.name}: {' '.join(sentences)}"]
    lines += [f"[{n}] {place}: “{shortened(quote, 70)}”" for (place, quote), n in numbers.items()]
    printable = ("".join(filter(str.isprintable, line)) for line in lines)
    return "\n".join(textwrap.fill(line, 96, subsequent_indent="  ") for line in printable)


def write_report(
    *,
    datasets: list[DatasetFiles],
    preset: str,
    scores: Path,
    report: Path,
    summary: Path,
    markdown: Path,
    latex: Path,
) -> None:
    figures, templates = read_figures(scores), environment()
    examples = [examples_of(dataset, f"s{number}") for number, dataset in enumerate(datasets)]
    sections = [
        Section(
            dataset,
            caveats(dataset),
            leaderboard(dataset, figures, MAIN),
            leaderboard(dataset, figures, FURTHER),
            writers(dataset),
            read_data(dataset, report.parent),
            _rendered(own, templates, EXAMPLE_BYTES // len(datasets)),
        )
        for dataset, own in zip(datasets, examples, strict=True)
    ]
    swept = ablations(datasets, figures)
    page = templates.get_template("report.html.j2").render(
        sections=sections,
        ablations=swept,
        preset=preset,
        better=BETTER,
        published=read_yaml(_HERE / "published.yaml"),
        plot=(charts.WIDTH, charts.HEIGHT),
    )
    write_text(report, page)
    every = [
        *(
            table
            for s in sections
            for table in (s.scores, s.further, s.writers)
            if table.rows or table.bounds
        ),
        *swept,
    ]
    write_text(markdown, "\n\n".join(table.markdown().strip() for table in every) + "\n")
    write_text(
        latex, "\n\n".join(["% Needs \\usepackage{booktabs}.", *map(Table.latex, every)]) + "\n"
    )
    parts = [
        *(section.scores.plain() for section in sections),
        _one_abstract(datasets[0], examples[0][0]),
        f"Report: {report.resolve()}",
    ]
    write_text(summary, "\n\n".join(parts))
