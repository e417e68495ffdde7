import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from spacy_textsim.core.errors import TextsimError
from spacy_textsim.io.readers import read_rows
from spacy_textsim.io.writers import write_rows

FAR = [datetime.datetime(9999, 12, 31, 23, 59, 59, 999_999), datetime.datetime(1, 1, 1), None]


@pytest.mark.parametrize("store_schema", [True, False])
def test_int96_times_keep_their_years_and_their_nanoseconds(tmp_path, store_schema):
    fine = pa.array([1, 10**18 + 1, None], pa.timestamp("ns"))
    table = pa.table({"text": list("abc"), "far": FAR, "nested": [FAR, [], None], "fine": fine})
    path = tmp_path / "a.parquet"
    pq.write_table(table, path, use_deprecated_int96_timestamps=True, store_schema=store_schema)
    write_rows(rows := read_rows(path), tmp_path / "out.parquet")
    assert rows.values("far") == FAR
    assert pq.read_table(tmp_path / "out.parquet").equals(table)


def test_int96_times_that_no_type_holds(tmp_path):
    schema = pa.schema({"at": pa.timestamp("ns")})
    path = tmp_path / "a.parquet"
    settings = {"use_deprecated_int96_timestamps": True, "write_statistics": False}
    pq.write_table(pa.table({"at": [1]}, schema), path, compression="none", **settings)
    julian_1970, julian_9999 = (day.to_bytes(4, "little") for day in (2_440_588, 5_373_484))
    path.write_bytes(path.read_bytes().replace(julian_1970, julian_9999))
    with pytest.raises(TextsimError, match="a.parquet: 'at' holds both nanoseconds and years"):
        read_rows(path)


@pytest.mark.parametrize("index", [["x", "y", "z"], range(10, 40, 10)])
@pytest.mark.parametrize("name", ["key", None])
def test_pandas_gets_its_types_and_its_index_back(tmp_path, index, name):
    pd = pytest.importorskip("pandas")
    columns = {"text": list("abc"), "id": pd.array([1, 2**63 - 1, None])}
    frame = pd.DataFrame(columns, pd.Index(index, name=name))
    frame.to_parquet(tmp_path / "a.parquet")
    rows = read_rows(tmp_path / "a.parquet").take([1, 2]).with_columns(score=[0.5, 1.5])
    write_rows(rows, tmp_path / "out.parquet")
    expected = frame.iloc[1:].assign(score=[0.5, 1.5])
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "out.parquet"), expected)


def test_metadata_is_kept_unless_it_would_hide_added_columns(tmp_path):
    metadata = {"owner": "sales", "org.apache.spark.sql.parquet.row.metadata": "{}"}
    schema = pa.schema([pa.field("text", pa.string(), metadata={"lang": "en"})], metadata)
    pq.write_table(pa.table({"text": ["a"]}, schema), tmp_path / "a.parquet")
    write_rows(read_rows(tmp_path / "a.parquet").take([0]), tmp_path / "out.parquet")
    written = pq.read_schema(tmp_path / "out.parquet")
    assert (written.metadata, written[0].metadata) == ({b"owner": b"sales"}, {b"lang": b"en"})


@pytest.mark.parametrize(
    "cells, expected",
    [
        (["1.5", "true"], ["1.5", "true"]),
        (["[1.5]", "[true]"], ["[1.5]", "[true]"]),
        (["1.5", "1e400"], ["1.5", "1e400"]),
        (["0.12345678901234567891"], ["0.12345678901234567891"]),
        (["1", "1.10"], [1.0, 1.1]),
        (["true", "false"], [True, False]),
    ],
)
def test_json_values_are_not_changed(read, tmp_path, cells, expected):
    rows = read("a.jsonl", "".join(f'{{"cell": {cell}}}\n' for cell in cells))
    write_rows(rows, tmp_path / "out.parquet")
    assert repr(pq.read_table(tmp_path / "out.parquet")["cell"].to_pylist()) == repr(expected)
