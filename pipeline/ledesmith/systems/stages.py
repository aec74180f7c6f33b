"""The train and decode stages, which are the same for every system."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ledesmith import tables
from ledesmith.api import Settings
from ledesmith.config.domain import Domain
from ledesmith.config.schema import validate
from ledesmith.corpus.document import lot
from ledesmith.errors import UserError
from ledesmith.io.files import atomic
from ledesmith.io.hub import revisions
from ledesmith.io.progress import progress
from ledesmith.nn.folder import read_card, write_card
from ledesmith.systems.callables import OneByOne, is_plain_callable
from ledesmith.systems.plugins import faults_located, reference_of
from ledesmith.systems.predictions import validated
from ledesmith.systems.registry import SYSTEMS, find
from ledesmith.tables import Row

PART_EXAMPLES = 512  # the most that a killed decoding job loses


@dataclass(frozen=True)
class Corpus:
    """A dataset's examples, each with its rows of the tables that the system needs."""

    examples: Path
    topics: Path | None = None
    templates: Path | None = None
    domain: Domain | None = None
    models: dict[str, Path] = field(default_factory=dict)  # by the setting that names each
    lda: Path | None = None
    tags: Path | None = None
    vectors: Path | None = None
    pretrained: Path | None = None  # what the last pre-training run wrote
    alignment: Path | None = None

    @property
    def topic_order(self) -> list[str]:
        """The dataset's topics, in the order of an abstract."""
        return tables.notes(self.topics)["order"] if self.topics else []

    def size(self, split: str) -> int:
        """Return the number of examples in a split."""
        return sum(row["split"] == split for row in tables.read(self.examples, ["split"]))

    def shuffled_ids(self, split: str) -> list[str]:
        """Return a split's ids in a stable random order, as a corpus may be sorted by subject."""
        rows = tables.read(self.examples, ["id", "split"])
        ids = (row["id"] for row in rows if row["split"] == split)
        return sorted(ids, key=lambda own: lot(own, "order"))

    def require(self, split: str) -> None:
        """Refuse a corpus in which this split is empty."""
        if not self.size(split):
            origins = tables.notes(self.examples).get("split_origins", {})
            named = [origin for own in origins.values() for origin in own if origin != "a hash"]
            remedy = (
                f"they were split by {named[0]}; for 8:1:1, set `examples: {{resplit: true}}`"
                if named
                else "use a larger corpus (the split is 8:1:1)"
            )
            raise UserError(
                f"{self.examples}: none of its {tables.count_rows(self.examples):,} examples is in "
                f"the {split} split; {remedy}"
            )

    def plain(self, split: str) -> Iterator[Row]:
        """Without the other tables, which can take far longer to read."""
        return tables.read_split(self.examples, split)

    def training_summaries(self) -> Iterator[str]:
        """Yield each training summary, a sentence a line."""
        rows = tables.read(self.examples, ["split", "summary"])
        return ("\n".join(row["summary"]) for row in rows if row["split"] == "train")

    def read(self, split: str) -> Iterator[Row]:
        """Yield a split's examples, each with its rows of the other tables."""
        rows = tables.read(self.examples)
        for name in ("topics", "templates", "lda", "tags", "alignment"):
            path = getattr(self, name)
            rows = tables.attach(rows, name, path) if path else rows
        shared = {
            "topic_order": self.topic_order,
            "domain": self.domain,
            "training_summaries": self.training_summaries,
        }
        return (row | shared for row in rows if row["split"] == split)

    def test_examples(self, with_references: bool, split: str = "test") -> Iterator[Row]:
        """Return a split as a system is given it: only an upper bound sees the summaries."""
        hidden: Row = {} if with_references else {"summary": [], "other_summaries": None}
        return (example | hidden for example in self.read(split))


def running(kind: str) -> AbstractContextManager[None]:
    """Return the context to call a system's code in, which names a plug-in's faulty line."""
    return faults_located(None if kind in SYSTEMS else reference_of(kind))


def _method(kind: str, name: str) -> Callable[..., Any]:
    code = find(kind).code()
    if not hasattr(code, name):
        raise UserError(f"{kind}: its code has no `{name}`; add it, as docs/plugins.md shows")
    return getattr(code, name)


def load(folder: Path | str, kind: str | None = None) -> Any:
    """Return the `Predictor` in a model folder. `kind` stands in for the system that it names."""
    card = read_card(Path(folder))
    if not (kind := kind or card.get("system")):
        raise UserError(f"{folder}: is not a trained system; name results/DATASET/SYSTEM/model")
    with running(kind):
        return _method(kind, "load")(Path(folder), card | {"system": kind})


def open_system(kind: str, settings: Settings, model: Path | None = None) -> Any:
    """Return a system's `Predictor`. A job calls this once, however many examples it has."""
    if model:
        return load(model, kind)
    with running(kind):
        code = find(kind).code()
        if is_plain_callable(code):
            return OneByOne(code, settings)
        if hasattr(code, "open"):
            return code.open(settings)
        _method(kind, "predict")
        return code() if isinstance(code, type) else code


def pretrain_system(
    *,
    system: str,
    settings: dict[str, Any],
    examples: Path,
    scratch: Path,
    model: Path,
    models: dict[str, Path] | None = None,
    pretrained: Path | None = None,
) -> None:
    """Run one pre-training of a system into the folder `model`."""
    corpus = Corpus(examples, models=models or {}, pretrained=pretrained)
    corpus.require("train")
    with atomic(model) as draft:
        draft.mkdir()
        with running(system):
            card = _method(system, "pretrain")(corpus, settings, scratch, draft) or {}
        card["revisions"] = revisions(corpus.models.values())
        write_card(draft, pretrains=system, settings=settings, **card)


def train_system(
    *,
    system: str,
    settings: dict[str, Any],
    examples: Path,
    scratch: Path,
    model: Path,
    topics: Path | None = None,
    templates: Path | None = None,
    domain: Domain | None = None,
    models: dict[str, Path] | None = None,
    lda: Path | None = None,
    tags: Path | None = None,
    vectors: Path | None = None,
    pretrained: Path | None = None,
    alignment: Path | None = None,
) -> None:
    """Train a system into the folder `model`."""
    training = find(system).training
    corpus = Corpus(
        examples, topics, templates, domain, models or {}, lda, tags, vectors, pretrained, alignment
    )
    assert training is not None
    corpus.require("train")
    with atomic(model) as draft:
        draft.mkdir()
        checked = validate(training, settings, system)
        with running(system):
            card = _method(system, "train")(corpus, checked, scratch, draft) or {}
        card["revisions"] = revisions(corpus.models.values())
        write_card(draft, **{"system": system, "settings": settings} | card)


def _in_parts(
    predict: Callable[[list[Row]], list[Row]], examples: Iterable[Row], folder: Path
) -> Iterator[Row]:
    """Each part is written as it is finished, and only read if an earlier try finished it."""
    for number, chunk in enumerate(tables.chunks(examples, PART_EXAMPLES)):
        part = folder / f"{number}.parquet"
        try:
            rows = list(tables.read(part))
        except UserError:  # it is not there, or is damaged
            tables.write(part, tables.PREDICTIONS, predict(chunk))
            rows = list(tables.read(part))
        yield from rows


def decode_system(
    *,
    system: str,
    settings: dict[str, Any],
    examples: Path,
    predictions: Path,
    model: Path | None = None,
    topics: Path | None = None,
    templates: Path | None = None,
    domain: Domain | None = None,
    models: dict[str, Path] | None = None,
    tags: Path | None = None,
    scratch: Path | None = None,
    split: str = "test",
    shard: int = 0,
    shards: int = 1,
) -> None:
    """Write a system's checked predictions for a split, or for one run of its examples."""
    corpus = Corpus(examples, topics, templates, domain, models or {}, tags=tags)
    corpus.require(split)
    fetched = {key: str(folder) for key, folder in corpus.models.items()}
    decoding = validate(find(system).decoding, settings | fetched, system)
    entry = find(system).under(dict(decoding))
    every = corpus.test_examples(entry.upper_bound, split)
    test, size = tables.shard_of(every, corpus.size(split), shard, shards)
    predictor = open_system(system, decoding, model)
    bar = progress(None, system, size)

    def counted(written: Iterable[Any]) -> Iterator[Any]:
        for prediction in written:
            bar.update()
            yield prediction

    def predict(part: list[Row]) -> list[Row]:
        ids = [example["id"] for example in part]
        with running(system):
            return validated(counted(predictor.predict(part, decoding)), ids, system)

    with bar:
        # A system that reads a file checks it against the whole split.
        rows = (
            _in_parts(predict, test, scratch)
            if scratch and (entry.sharded or not entry.files)
            else predict(list(test))
        )
        tables.write(
            predictions,
            tables.PREDICTIONS,
            rows,
            system=system,
            upper_bound=entry.upper_bound,
            split=split,
            examples=tables.notes(examples).get("digest"),
            revisions=revisions(corpus.models.values()),
        )


def gather_predictions(*, parts: list[Path], predictions: Path) -> None:
    """Join the shards of a system's predictions."""
    rows = (row for part in parts for row in tables.read(part))
    tables.write(predictions, tables.PREDICTIONS, rows, **tables.notes(parts[0]))
