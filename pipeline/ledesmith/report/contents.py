"""What the report says about one dataset, read from the run's tables."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from ledesmith import tables
from ledesmith.metrics.scores import summarise
from ledesmith.nn.folder import read_card
from ledesmith.retrieve.templates import FALLBACK_NOTE
from ledesmith.sampling import sample
from ledesmith.systems.registry import SYSTEMS, System
from ledesmith.systems.stages import Corpus
from ledesmith.tables import Row

EXAMPLES_SHOWN = 8
_FEW_EXAMPLES = 1000


class SystemFiles(BaseModel):
    name: str
    kind: str
    predictions: Path
    scores: Path
    model: Path | None


class DatasetFiles(BaseModel):
    name: str
    kind: str
    path: str
    domain: str
    entity_model: str | None
    borrowed_from: str | None
    files: dict[str, Path]
    systems: list[SystemFiles]


@dataclass(frozen=True)
class Result:
    name: str
    system: System
    figures: Row
    outputs: dict[str, Row]  # for the examples shown, by id
    history: list[Row]


@dataclass(frozen=True)
class Section:
    dataset: DatasetFiles
    cautions: list[str]
    results: list[Result]
    facts: dict[str, str]
    examples: list[Row]


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count) or "none"


def _detector_fact(dataset: DatasetFiles) -> str:
    card = read_card(dataset.files["detector"])
    lender = f"Borrowed from {dataset.borrowed_from}: " if dataset.borrowed_from else ""
    if card["by_similarity"]:
        return f"{lender}similarity to the topics' descriptions under {card['model']}, untrained"
    tested = [
        f"{card[split]['accuracy']:.1%} right on {card[split]['paragraphs']:,} {split} paragraphs"
        for split in ("valid", "test")
        if card[split]["paragraphs"]
    ]
    trained = f"{lender}{card['model']}, trained on {card['trained_on']:,} paragraphs"
    return "; ".join([trained, *tested])


def _facts(dataset: DatasetFiles) -> dict[str, str]:
    notes = {name: tables.notes(path) for name, path in dataset.files.items() if path.is_file()}
    facts = {"Input": dataset.path, "Examples": _counts(notes["examples"]["splits"])}
    left_out = {
        "without a lead or a body": notes["examples"]["without_lead_or_body"],
        "rejected as unreadable": notes.get("articles", notes["examples"])["rejected"],
    }
    facts["Left out"] = _counts(notes.get("articles", {}).get("skipped", {}) | left_out)
    if "topics" in notes:
        facts["Topic detector"] = _detector_fact(dataset)
        facts["Source paragraphs"] = _counts(notes["topics"]["sizes"])
    if retrieval := notes.get("templates"):
        engine = {"lucene": "Lucene"}.get(retrieval["engine"], retrieval["engine"])
        facts["Retrieval"] = f"BM25 in {engine}, over {retrieval['documents']:,} training sources"
    entities = dataset.entity_model or "none, so NEW_NE is not measured"
    return facts | {"Entity model": entities}


def _cautions(dataset: DatasetFiles) -> list[str]:
    sizes = tables.notes(dataset.files["examples"])["splits"]
    cautions = []
    if sizes["train"] < _FEW_EXAMPLES:
        cautions.append(
            f"A model trained on so few articles ({sizes['train']:,}) only shows the machinery. "
            f"Expect it to write nonsense, and read little into scores from {sizes['test']:,} test "
            "examples. The README shows how to point at a full dump."
        )
    if dataset.kind == "wikipedia":
        cautions.append(
            "The sources here are each article's own body. That is a different task from "
            "WikiCatSum's web sources, so do not set these scores beside the paper's."
        )
    if "templates" in dataset.files and tables.notes(dataset.files["templates"])["fallback"]:
        cautions.append(f"{FALLBACK_NOTE[0].upper()}{FALLBACK_NOTE[1:]}, with the same parameters.")
    return cautions


def read_section(dataset: DatasetFiles) -> Section:
    corpus = Corpus(dataset.files["examples"], dataset.files.get("topics"))
    examples = sample(corpus.read("test"), EXAMPLES_SHOWN)
    shown = {example["id"] for example in examples}
    results = [
        Result(
            name=system.name,
            system=SYSTEMS[system.kind],
            figures=summarise(tables.read(system.scores)),
            outputs={
                row["id"]: row for row in tables.read(system.predictions) if row["id"] in shown
            },
            history=read_card(system.model)["history"] if system.model else [],
        )
        for system in dataset.systems
    ]
    results.sort(key=lambda result: (result.system.upper_bound, -result.figures["rouge1"]))
    return Section(dataset, _cautions(dataset), results, _facts(dataset), examples)
