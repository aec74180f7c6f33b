"""The Parquet tables that pass between stages, read and written as streams of rows."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from ledesmith.errors import UserError
from ledesmith.io.files import atomic

FORMAT = 1
SPLITS = ("train", "valid", "test")
NOISE = "NOISE"
FACTS = "facts"  # the topic of the paragraph made from an infobox

Row = dict[str, Any]
T = TypeVar("T")

_TEXT, _INT, _FLOAT = pa.string(), pa.int64(), pa.float64()
_TEXTS = pa.list_(_TEXT)
_GROUP_BYTES = 16 << 20


def _schema(**columns: pa.DataType) -> pa.Schema:
    return pa.schema(columns.items(), metadata={"ledesmith.format": str(FORMAT)})


ARTICLES = _schema(
    id=_TEXT,
    title=_TEXT,
    lead=_TEXT,
    sections=pa.list_(pa.struct({"label": _TEXT, "level": _INT, "text": _TEXT})),
    categories=_TEXTS,
    infobox=pa.list_(pa.struct({"name": _TEXT, "value": _TEXT})),
    lead_holes=_TEXTS,
)
REJECTS = _schema(file=_TEXT, place=_TEXT, title=_TEXT, reason=_TEXT)
LABELS = _schema(label=_TEXT, count=_INT, topic=_TEXT)
PARAGRAPHS = _schema(article_id=_TEXT, label=_TEXT, topic=_TEXT, text=_TEXT, split=_TEXT)
EXAMPLES = _schema(
    id=_TEXT,
    title=_TEXT,
    split=_TEXT,
    paragraphs=_TEXTS,
    summary=_TEXTS,
    sentence_starts=pa.list_(pa.list_(pa.int32())),
    has_facts=pa.bool_(),
    other_summaries=pa.list_(_TEXTS),
    pile=_TEXTS,
)
TOPICS = _schema(id=_TEXT, position=_INT, topic=_TEXT, confidence=_FLOAT)
TEMPLATES = _schema(id=_TEXT, rank=_INT, template_id=_TEXT, score=_FLOAT, text=_TEXT)
RERANKED = _schema(
    id=_TEXT, rank=_INT, template_id=_TEXT, score=_FLOAT, text=_TEXT, salience=_FLOAT
)
LDA = _schema(id=_TEXT, position=_INT, topic=_INT, text=_TEXT)
ALIGNMENT = _schema(
    id=_TEXT,
    position=_INT,
    text=_TEXT,
    kept=_TEXT,
    evidence=pa.list_(pa.struct({"paragraph": _INT, "sentence": _INT, "text": _TEXT})),
)
TAGS = _schema(
    id=_TEXT, position=_INT, tokens=_TEXTS, classes=_TEXTS, entities=_TEXTS, facts=_TEXTS
)
VECTORS = _schema(word=_TEXT, vector=pa.list_(pa.float32()))
PREDICTIONS = _schema(
    id=_TEXT,
    summary=_TEXTS,
    topics=_TEXTS,
    citations=pa.list_(pa.list_(pa.struct({"source": _TEXT, "place": _TEXT, "quote": _TEXT}))),
    template=_TEXT,
    alternatives=pa.list_(pa.struct({"template": _TEXT, "summary": _TEXTS})),
    repairs=pa.list_(pa.struct({"text": _TEXT, "outcome": _TEXT})),
    prompt_tokens=_INT,
    reply_tokens=_INT,
)
SCORES = _schema(
    id=_TEXT,
    rouge1=_FLOAT,
    rouge2=_FLOAT,
    rougeL=_FLOAT,
    rougeLsum=_FLOAT,
    len_dif=_INT,
    less_3=_INT,
    copy=_FLOAT,
    new_ne=_FLOAT,
    **{
        f"{name}_{part}": _FLOAT
        for name in ("rouge1", "rouge2", "rougeL", "rougeLsum")
        for part in ("precision", "recall")
    },
    words=_INT,
    repetition=_FLOAT,
    novel_1=_FLOAT,
    novel_2=_FLOAT,
    topic_coverage=_FLOAT,
    support=_FLOAT,
    bertscore=_FLOAT,
    own_sentences=_FLOAT,
)


class TableWriter:
    """Holds about one row group in memory. What is put in `notes` is stored with the table."""

    def __init__(self, writer: pq.ParquetWriter) -> None:
        self.notes: dict[str, Any] = {}
        self.count = 0
        self._writer = writer
        self._rows: list[Row] = []
        self._batches: list[pa.RecordBatch] = []
        self._bytes = 0

    def add(self, row: Row) -> None:
        self._rows.append(row)
        self.count += 1
        if len(self._rows) == 128:
            self._pack_rows()

    def add_batch(self, batch: pa.RecordBatch) -> None:
        self._pack_rows()
        self.count += len(batch)
        self._hold(batch)

    def _pack_rows(self) -> None:
        if self._rows:
            rows, self._rows = self._rows, []
            self._hold(pa.RecordBatch.from_pylist(rows, schema=self._writer.schema))

    def _hold(self, batch: pa.RecordBatch) -> None:
        self._batches.append(batch)
        self._bytes += batch.nbytes
        if self._bytes > _GROUP_BYTES:
            self._write_group()

    def _write_group(self) -> None:
        if self._batches:
            self._writer.write_table(pa.Table.from_batches(self._batches))
        self._batches, self._bytes = [], 0

    def finish(self) -> None:
        self._pack_rows()
        self._write_group()
        self._writer.add_key_value_metadata({"ledesmith.notes": json.dumps(self.notes)})


@contextmanager
def writing(path: Path, schema: pa.Schema) -> Iterator[TableWriter]:
    with (
        atomic(path) as draft,
        pq.ParquetWriter(draft, schema, compression="zstd", write_page_checksum=True) as parquet,
    ):
        table = TableWriter(parquet)
        yield table
        table.finish()


def write(path: Path, schema: pa.Schema, rows: Iterable[Row], **notes: Any) -> None:
    with writing(path, schema) as table:
        table.notes.update(notes)
        for row in rows:
            table.add(row)


def _damaged(path: Path, error: Exception) -> UserError:
    return UserError(
        f"{path}: not a readable Parquet table ({str(error)[:150]}); copy it again or, if a run "
        "made it, delete it and run again"
    )


def open_table(path: Path) -> pq.ParquetFile:
    try:
        # Read-ahead would keep every row group read so far in memory.
        file = pq.ParquetFile(
            path, pre_buffer=False, buffer_size=1 << 20, page_checksum_verification=True
        )
    except (OSError, pa.ArrowInvalid) as error:
        raise _damaged(path, error) from None
    version = int((file.metadata.metadata or {}).get(b"ledesmith.format", FORMAT))
    if version > FORMAT:
        raise UserError(f"{path}: has format {version}, not {FORMAT}; upgrade Ledesmith")
    return file


def read_batches(
    path: Path, columns: Sequence[str] | None = None, size: int = 256
) -> Iterator[pa.RecordBatch]:
    with open_table(path) as file:
        try:
            yield from file.iter_batches(batch_size=size, columns=columns, use_threads=False)
        except (OSError, pa.ArrowInvalid) as error:
            raise _damaged(path, error) from None


def read(path: Path, columns: Sequence[str] | None = None) -> Iterator[Row]:
    for batch in read_batches(path, columns):
        yield from batch.to_pylist()


def read_range(path: Path, start: int, end: int, columns: Sequence[str]) -> Iterator[Row]:
    seen = 0
    for batch in read_batches(path, columns):
        if seen >= end:
            break
        yield from batch[max(start - seen, 0) : end - seen].to_pylist()
        seen += len(batch)


def read_split(path: Path, split: str) -> Iterator[Row]:
    return (row for row in read(path) if row["split"] == split)


def shard_of(rows: Iterable[Row], total: int, shard: int, shards: int) -> tuple[Iterator[Row], int]:
    """Return one of so many even runs of `total` rows, and its length."""
    start, end = (total * number // shards for number in (shard, shard + 1))
    return islice(rows, start, end), end - start


def references(example: Row) -> list[list[str]]:
    """Its summary and any others. A table may lack their column."""
    return [example["summary"], *(example.get("other_summaries") or ())]


def count_rows(path: Path) -> int:
    with open_table(path) as file:
        return int(file.metadata.num_rows)


def notes(path: Path) -> dict[str, Any]:
    """What the stage that wrote a table said about it."""
    with open_table(path) as file:
        return json.loads((file.metadata.metadata or {}).get(b"ledesmith.notes", "{}"))


def attach(examples: Iterable[Row], name: str, path: Path) -> Iterator[Row]:
    """Give each example its rows of another table, which lists them in the same order."""
    groups = groupby(read(path), key=itemgetter("id"))
    pending = next(groups, None)
    for example in examples:
        rows = []
        if pending and pending[0] == example["id"]:
            rows = list(pending[1])
            pending = next(groups, None)
        yield example | {name: rows}
    if pending:
        raise UserError(
            f"{path}: id '{pending[0]}' is out of step with the examples; rerun that stage"
        )


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk
