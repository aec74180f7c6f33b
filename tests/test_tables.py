import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from fixtures import rows
from ledesmith import tables
from ledesmith.errors import UserError

LABEL = {"label": "Plot", "count": 1, "topic": None}


def test_a_table_opens_in_pandas_and_carries_its_format(articles):
    assert list(pd.read_parquet(articles).columns)[:3] == ["id", "title", "lead"]
    assert pq.read_schema(articles).metadata[b"ledesmith.format"] == b"1"
    assert pq.read_metadata(articles).metadata[b"ledesmith.format"] == b"1"


def test_a_failed_write_leaves_the_old_table_and_nothing_else(tmp_path):
    tables.write(tmp_path / "t", tables.LABELS, [LABEL])
    with pytest.raises(ZeroDivisionError):
        tables.write(tmp_path / "t", tables.LABELS, (LABEL | {"count": 1 // n} for n in (1, 0)))
    assert rows(tmp_path / "t") == [LABEL]
    assert len(list(tmp_path.iterdir())) == 1


def test_a_newer_format_is_refused(tmp_path):
    pq.write_table(pa.table({"a": [1]}, metadata={"ledesmith.format": "99"}), tmp_path / "t")
    with pytest.raises(UserError, match="upgrade"):
        rows(tmp_path / "t")


def test_attaching_allows_gaps_but_not_another_order(tmp_path):
    tables.write(tmp_path / "t", tables.TOPICS, [{"id": name} for name in "aac"])

    def attach(names):
        examples = ({"id": name} for name in names)
        return [len(row["topics"]) for row in tables.attach(examples, "topics", tmp_path / "t")]

    assert attach("abc") == [2, 0, 1]
    with pytest.raises(UserError, match="out of step"):
        attach("cba")
