"""What the report says about a dataset's data, its detector and what each stage cost."""

import csv
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ledesmith import tables
from ledesmith.nn.folder import read_card
from ledesmith.report.charts import Bar, Curve, bars, curve, histogram
from ledesmith.report.files import DatasetFiles
from ledesmith.report.leaderboard import Cell, Table
from ledesmith.retrieve.templates import FALLBACK_NOTE
from ledesmith.sampling import sample
from ledesmith.tables import NOISE, Row

_FEW_EXAMPLES = 1000
_LABELS_SHOWN, _ROWS_SHOWN = 20, 5


@dataclass(frozen=True)
class Confusion:
    topics: list[str]
    rows: list[list[tuple[int, float]]]  # by true topic: each guess's count, and its share
    accuracy: float
    paragraphs: int


@dataclass(frozen=True)
class Data:
    facts: dict[str, str]
    charts: dict[str, list[Bar]]
    noise: list[str]
    rejects: list[Row]
    confusion: Confusion | None
    curves: list[Curve]
    costs: Table
    lda_topics: list[tuple[int, list[str]]]  # each one's sentences and likeliest words


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "none"


def _detector_fact(dataset: DatasetFiles, card: Row) -> str:
    lender = f"Borrowed from {dataset.borrowed_from}: " if dataset.borrowed_from else ""
    if card["by_similarity"]:
        return f"{lender}similarity to the topics' descriptions under {card['model']}, untrained"
    tested = [
        f"{card[split]['accuracy']:.1%} right on {card[split]['paragraphs']:,} {split} paragraphs"
        for split in dict.fromkeys(("valid", dataset.split))
        if card[split]["paragraphs"]
    ]
    trained = f"{lender}{card['model']}, trained on {card['trained_on']:,} paragraphs"
    return "; ".join([trained, *tested])


def _facts(dataset: DatasetFiles, notes: dict[str, Row], detector: Row) -> dict[str, str]:
    facts = {"Input": dataset.path, "Examples": _counts(notes["examples"]["splits"])}
    left_out = {
        "without a lead or a body": notes["examples"]["without_lead_or_body"],
        "rejected as unreadable": notes.get("articles", notes["examples"])["rejected"],
    }
    facts["Left out"] = _counts(notes.get("articles", {}).get("skipped", {}) | left_out)
    if detector:
        facts["Topic detector"] = _detector_fact(dataset, detector)
    if retrieval := notes.get("templates"):
        engine = {"lucene": "Lucene"}.get(retrieval["engine"], retrieval["engine"])
        facts["Retrieval"] = f"BM25 in {engine}, over {retrieval['documents']:,} training sources"
    if "tags" in notes:
        facts["Tags and facts"] = notes["tags"]["tagger"] or "by rule, with no parser"
    if lda := notes.get("lda"):
        tried = ", ".join(f"{value:.3f} with {count}" for count, value in lda["coherence"].items())
        terms = f"{lda['tagger']}'s noun and verb lemmas" if lda["tagger"] else "content words"
        facts["LDA"] = f"{len(lda['words'])} topics over {terms}; coherence (c_v) is {tried}"
    return facts


def caveats(dataset: DatasetFiles) -> list[str]:
    notes = tables.notes(dataset.files["examples"])
    sizes, found = notes["splits"], list(notes.get("caveats", ()))
    if sizes["train"] < _FEW_EXAMPLES:
        found.append(
            f"A model trained on so few articles ({sizes['train']:,}) only shows the machinery. "
            f"Expect it to copy or to err, and read little into scores from "
            f"{sizes[dataset.split]:,} {dataset.split} examples. "
            "The README shows how to point at a full dump."
        )
    if dataset.split != "test":
        found.append("These scores are on `valid`, for tuning. Report those on `test`.")
    if dataset.kind == "wikipedia":
        found.append(
            "The sources here are each article's own body. That is a different task from "
            "WikiCatSum's web sources, so do not set these scores beside the paper's."
        )
    pretrained = [s.name for s in dataset.systems if "model" in s.system.models]
    if pretrained:
        found.append(
            "Pretrained backbones have seen Wikipedia and much of the web, so "
            f"{', '.join(pretrained)} may have met these test examples before."
        )
    if "templates" in dataset.files and tables.notes(dataset.files["templates"])["fallback"]:
        found.append(f"{FALLBACK_NOTE[0].upper()}{FALLBACK_NOTE[1:]}, with the same parameters.")
    return found


def _charts(dataset: DatasetFiles, notes: dict[str, Row]) -> dict[str, list[Bar]]:
    rows = tables.read(dataset.files["examples"], ["paragraphs", "summary"])
    lengths = [
        [sum(text.count(" ") + 1 for text in row[name]) for name in ("paragraphs", "summary")]
        for row in rows
    ]
    charts = {
        "Words in a source": histogram([source for source, _ in lengths]),
        "Words in a summary": histogram([summary for _, summary in lengths]),
    }
    if "topics" in notes:
        charts["Source paragraphs by topic"] = bars(
            dict(Counter(notes["topics"]["sizes"]).most_common(30))
        )
    if "labels" in dataset.files:
        labels = list(islice(tables.read(dataset.files["labels"]), _LABELS_SHOWN))
        charts["Commonest section labels, and their topics"] = bars(
            {row["label"]: row["count"] for row in labels},
            {row["label"]: row["topic"] for row in labels},
        )
    return charts


def _noise(dataset: DatasetFiles) -> list[str]:
    """Source paragraphs that were called NOISE or, with none, what the detector learnt it from."""
    found: list[str] = []
    if "topics" in dataset.files:
        rows = tables.read(dataset.files["examples"], ["id", "paragraphs"])
        texts = (
            row["paragraphs"][detected["position"]]
            for row in tables.attach(rows, "topics", dataset.files["topics"])
            for detected in row["topics"]
            if detected["topic"] == NOISE
        )
        found = sample(texts, _ROWS_SHOWN)
    if not found and "paragraphs" in dataset.files:
        rows = tables.read(dataset.files["paragraphs"], ["topic", "text"])
        found = sample((row["text"] for row in rows if row["topic"] == NOISE), _ROWS_SHOWN)
    return found


def _confusion(card: Row, split: str) -> Confusion | None:
    counts = card.get(split, {}).get("confusion")
    if not counts:
        return None
    topics = list(dict.fromkeys([*card["topics"], *counts]))
    rows = [[counts.get(true, {}).get(guess, 0) for guess in topics] for true in topics]
    shares = [[(n, n / max(sum(row), 1)) for n in row] for row in rows]
    return Confusion(topics, shares, card[split]["accuracy"], card[split]["paragraphs"])


def _costs(logs: Path) -> Table:
    """From Snakemake's benchmark files. A stage's shards count as one stage."""
    stages: dict[str, list[Row]] = defaultdict(list)
    for path in sorted(logs.rglob("*.tsv"), key=lambda path: path.stat().st_mtime):
        name = " ".join(path.relative_to(logs).with_suffix("").parts)
        with path.open(encoding="utf-8", newline="") as file:
            kept = 1 if name.startswith(("parse", "retrieve")) else 2 if "decode " in name else None
            stage = " ".join(name.split()[:kept])
            stages[stage] += csv.DictReader(file, delimiter="\t")
    rows = []
    for name, jobs in stages.items():
        seconds = sum(float(job["s"]) for job in jobs)
        peaks = [float(job["max_rss"]) for job in jobs if job["max_rss"][:1].isdigit()]
        memory = Cell(f"{max(peaks):,.0f}", max(peaks)) if peaks else Cell("–")
        rows.append([Cell(name), Cell(f"{seconds:,.1f}", seconds), memory])
    return Table("Time and memory", ["Stage", "Seconds", "Peak MB"], rows)


def read_data(dataset: DatasetFiles, results: Path) -> Data:
    notes = {name: tables.notes(path) for name, path in dataset.files.items() if path.is_file()}
    detector = read_card(dataset.files["detector"]) if "detector" in dataset.files else {}
    cards = {"detector": detector} | {
        s.name: read_card(s.model) for s in dataset.systems if s.model
    }
    lda = notes.get("lda")
    rejects = dataset.files.get("articles", dataset.files["examples"]).with_name("rejects.parquet")
    return Data(
        _facts(dataset, notes, detector),
        _charts(dataset, notes),
        _noise(dataset),
        list(islice(tables.read(rejects), _ROWS_SHOWN)) if rejects.exists() else [],
        _confusion(detector, dataset.split),
        [curve(name, card["history"]) for name, card in cards.items() if card.get("history")],
        _costs(results / dataset.name / "logs"),
        sorted(zip(lda["sizes"], lda["words"], strict=True), reverse=True) if lda else [],
    )
