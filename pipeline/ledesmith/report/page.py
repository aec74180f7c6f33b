"""The report stage: one self-contained page, and a few lines for the terminal."""

import textwrap
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ledesmith.files import write_text
from ledesmith.report.contents import DatasetFiles, Section, read_section
from ledesmith.tables import Row

HEADINGS = ("ROUGE-1", "ROUGE-2", "ROUGE-L", "ROUGE-Lsum", "LEN_DIF", "LESS_3", "COPY", "NEW_NE")


def cells(figures: Row) -> list[str]:
    return [
        *(f"{figures[name]:.1f}" for name in ("rouge1", "rouge2", "rougeL", "rougeLsum")),
        f"{figures['len_dif']:.1f}±{figures['len_dif_std']:.1f}",
        str(figures["less_3"]),
        f"{figures['copy']:.1f}",
        "–" if figures["new_ne"] is None else f"{figures['new_ne']:.2f}",
    ]


def _score_table(section: Section) -> str:
    rows = [[section.dataset.name, *HEADINGS]] + [
        [result.name + " (upper bound)" * result.system.upper_bound, *cells(result.figures)]
        for result in section.results
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    )


def _one_abstract(section: Section) -> str:
    """An extract if there is one: it is readable however little there was to train on."""
    result = max(
        section.results,
        key=lambda r: (not r.system.upper_bound, r.system.extractive, "topics" in r.system.needs),
    )
    example = section.examples[0]
    text = " ".join(result.outputs[example["id"]]["summary"])
    heading = f"{example['title'] or example['id']}, by {result.name}:"
    printable = "".join(filter(str.isprintable, f"{heading} {text}"))
    return textwrap.fill(printable, 96, subsequent_indent="  ")


def write_report(*, datasets: list[DatasetFiles], preset: str, report: Path, summary: Path) -> None:
    sections = list(map(read_section, datasets))
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("report.html.j2")
    write_text(
        report, page.render(sections=sections, preset=preset, headings=HEADINGS, cells=cells)
    )
    parts = [
        *map(_score_table, sections),
        _one_abstract(sections[0]),
        f"Report: {report.resolve()}",
    ]
    write_text(summary, "\n\n".join(parts))
