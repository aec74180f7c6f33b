"""The tables of scores, and the plain formats that they export to."""

import csv
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from ledesmith.nn.folder import read_card
from ledesmith.report.files import DatasetFiles
from ledesmith.tables import Row

SIGNIFICANT = 0.05
MAIN = {
    "rouge1": "ROUGE-1",
    "rouge2": "ROUGE-2",
    "rougeL": "ROUGE-L",
    "rougeLsum": "ROUGE-Lsum",
    "support": "Support",
    "new_ne": "NEW_NE",
}
FURTHER = {
    "words": "Words",
    "len_dif": "LEN_DIF",
    "less_3": "LESS_3",
    "copy": "COPY",
    "novel_1": "Novel words",
    "novel_2": "Novel bigrams",
    "own_sentences": "Own sentences",
    "repetition": "Repetition",
    "topic_coverage": "Topic coverage",
    "bertscore": "BERTScore",
}
_LOWER_IS_BETTER = ("new_ne", "len_dif", "less_3", "repetition")
_NO_BETTER = ("words", "copy", "novel_1", "novel_2", "own_sentences")
BETTER = {
    heading: "lower" if name in _LOWER_IS_BETTER else "higher"
    for name, heading in (MAIN | FURTHER).items()
    if name not in _NO_BETTER
}
_TEXT_COLUMNS = ("dataset", "system", "baseline", "signature")
_LATEX = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "±": r"$\pm$", "–": "--", "▲": r"$^{\uparrow}$", "▼": r"$^{\downarrow}$",
    "|": r"\textbar{}", "<": r"\textless{}", ">": r"\textgreater{}",
}  # fmt: skip


class Cell(NamedTuple):
    text: str
    value: float | None = None  # to sort by
    interval: str = ""
    mark: str = ""
    test: str = ""


@dataclass(frozen=True)
class Table:
    title: str
    headings: list[str]
    rows: list[list[Cell]]
    bounds: Sequence[list[Cell]] = ()  # systems that read the reference
    note: str = ""

    def texts(self, with_intervals: bool = True) -> list[list[str]]:
        def text(cell: Cell) -> str:
            return (
                cell.text
                + cell.mark
                + f" ({cell.interval})" * bool(with_intervals and cell.interval)
            )

        bounds = [[Cell(f"{row[0].text} (upper bound)"), *row[1:]] for row in self.bounds]
        return [self.headings, *(list(map(text, row)) for row in (*self.rows, *bounds))]

    def plain(self) -> str:
        rows = [[re.sub("[▲▼]", "", text) for text in row] for row in self.texts(False)]
        rows[0][0] = self.title
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows)
        return "\n".join(map("  ".join, lines))

    def markdown(self) -> str:
        def escaped(text: str) -> str:
            return re.sub(r"([\\`*_|<\[])", r"\\\1", text)

        head, *body = (f"| {' | '.join(map(escaped, row))} |" for row in self.texts())
        rule = "|---" + "|--:" * (len(self.headings) - 1) + "|"
        return "\n".join(
            [f"## {escaped(self.title)}", "", head, rule, *body, "", escaped(self.note)]
        )

    def latex(self) -> str:
        def escaped(text: str) -> str:
            return "".join(_LATEX.get(c, f"\\{c}" if c in "&%$#_{}" else c) for c in text)

        head, *body = (" & ".join(map(escaped, row)) + r" \\" for row in self.texts(False))
        if self.bounds:
            body.insert(len(self.rows), r"\midrule")
        return "\n".join(
            [
                r"\begin{table*}",
                r"\centering",
                rf"\begin{{tabular}}{{l{'r' * (len(self.headings) - 1)}}}",
                *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
                r"\end{tabular}",
                rf"\caption{{{escaped(self.title)}. {escaped(self.note)}}}",
                r"\end{table*}",
            ]
        )


def read_figures(path: Path) -> dict[tuple[str, str], Row]:
    """The rows of scores.csv, by dataset and system."""
    with path.open(encoding="utf-8", newline="") as file:
        return {
            (row["dataset"], row["system"]): {
                name: text if name in _TEXT_COLUMNS else float(text) if text else None
                for name, text in row.items()
            }
            for row in csv.DictReader(file)
        }


def _cell(figures: Row, name: str) -> Cell:
    value = figures.get(name)
    if value is None:
        return Cell("–")
    text = f"{value:.{ {'new_ne': 2, 'less_3': 0, 'words': 0}.get(name, 1) }f}"
    if name == "len_dif":
        return Cell(f"{text}±{figures['len_dif_std']:.1f}", value)
    if f"{name}_low" not in figures:
        return Cell(text, value)
    interval = f"{figures[f'{name}_low']:.1f}–{figures[f'{name}_high']:.1f}"
    gain, p = figures[f"{name}_gain"], figures[f"{name}_p"]
    if p is None:
        return Cell(text, value, interval)
    mark = ("▲" if gain > 0 else "▼") * (p < SIGNIFICANT)
    chance = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
    return Cell(text, value, interval, mark, f"{gain:+.1f}, {chance}")


def leaderboard(
    dataset: DatasetFiles, figures: dict[tuple[str, str], Row], columns: dict[str, str]
) -> Table:
    own = {system.name: figures[dataset.name, system.name] for system in dataset.systems}
    shown = [name for name in columns if any(row.get(name) is not None for row in own.values())]
    rows: dict[bool, list[list[Cell]]] = {False: [], True: []}
    for system in sorted(dataset.systems, key=lambda system: -own[system.name]["rouge1"]):
        cells = (_cell(own[system.name], name) for name in shown)
        rows[system.system.upper_bound].append([Cell(system.name), *cells])
    first = next(iter(own.values()))
    note = (
        f"{first['examples']:,.0f} {dataset.split} examples. Gains are over "
        f"{first['baseline']}. ▲ and ▼: above or below it in a paired test, p < {SIGNIFICANT}. "
        f"Signature: {first['signature']}"
    )
    headings = ["System", *(columns[name] for name in shown)]
    return Table(dataset.name, headings, rows[False], rows[True], note if "rouge1" in shown else "")


def _spread(values: Sequence[float | None]) -> Cell:
    known = [value for value in values if value is not None]
    if not known:
        return Cell("–")
    return Cell(f"{fmean(known):.1f}" + (f"±{stdev(known):.1f}" if known[1:] else ""), fmean(known))


def _detector_accuracy(dataset: DatasetFiles) -> float | None:
    card = read_card(dataset.files["detector"]) if "detector" in dataset.files else {}
    accuracy = card.get(dataset.split, {}).get("accuracy")
    return None if accuracy is None else 100 * accuracy


def ablations(datasets: Sequence[DatasetFiles], figures: dict[tuple[str, str], Row]) -> list[Table]:
    """A table for each swept dataset and system, with a row for each choice but the seed."""
    groups: dict[tuple[str, str], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for dataset in datasets:
        is_detector_swept = any(
            key.startswith(("detector", "labels")) for key in dataset.sweep.choice
        )
        accuracy = _detector_accuracy(dataset) if is_detector_swept else None
        for system in dataset.systems:
            if choice := dataset.sweep.choice | system.sweep.choice:
                settings: dict[str, Any] = {
                    k: v for k, v in choice.items() if not k.endswith("seed")
                }
                label = ", ".join(f"{key}: {value}" for key, value in settings.items()) or "as set"
                row = figures[dataset.name, system.name] | {"detector": accuracy}
                label += " (upper bound)" * system.system.upper_bound
                groups[dataset.sweep.root, system.sweep.root][label].append(row)
    tables = []
    for (dataset_name, system_name), choices in groups.items():
        every = [row for rows in choices.values() for row in rows]
        columns = MAIN | {"detector": "Detector accuracy"}
        shown = [n for n in columns if n != "new_ne" and any(r.get(n) is not None for r in every)]
        rows = [
            [
                Cell(label),
                Cell(str(len(own)), len(own)),
                *(_spread([r.get(n) for r in own]) for n in shown),
            ]
            for label, own in choices.items()
        ]
        title = f"{system_name} on {dataset_name}"
        headings = ["Settings", "Seeds", *(columns[name] for name in shown)]
        tables.append(Table(title, headings, rows, note="Mean ± standard deviation over seeds."))
    return tables
