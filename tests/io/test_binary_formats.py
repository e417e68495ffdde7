import datetime
import json
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from xlsxwriter import Workbook

from spacy_textsim.core.errors import TextsimError
from spacy_textsim.io.options import ReadOptions
from spacy_textsim.io.readers import read_rows
from spacy_textsim.io.rows import Rows
from spacy_textsim.io.writers import write_rows

DAY = datetime.date(2024, 1, 2)


def test_parquet_keeps_its_types(tmp_path, capsys):
    table = pa.table(
        {
            "text": pa.array(["a", "b"]).dictionary_encode(),
            "note": pa.array(["c", "d"], pa.string_view()),
            "id": pa.array([1, 2**64 - 1], pa.uint64()),
            "price": [None, Decimal("1.10")],
            "day": [None, DAY],
            "seen": pa.array([[], [{"at": 1}]], pa.list_(pa.struct({"at": pa.timestamp("ns")}))),
        }
    )
    pq.write_table(table, tmp_path / "a.parquet")
    rows = read_rows(tmp_path / "a.parquet").take([1])
    write_rows(rows.with_columns(score=[0.5]), tmp_path / "out.parquet")
    written = pq.read_table(tmp_path / "out.parquet")
    assert written.drop_columns("score").equals(table.slice(1))
    assert written["score"].to_pylist() == [0.5]
    write_rows(rows, None)
    assert json.loads(capsys.readouterr().out, parse_float=str) == {
        "text": "b",
        "note": "d",
        "id": 2**64 - 1,
        "price": "1.10",
        "day": "2024-01-02",
        "seen": [{"at": "1970-01-01 00:00:00.000000001"}],
    }


def test_cells_of_no_common_type_become_text_in_parquet(tmp_path):
    columns = {"id": [10**20, 1], "mixed": [1, "a"], "nested": [{"a": 1}, {}], "n": [1, None]}
    write_rows(Rows.from_columns(columns), tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").to_pydict() == {
        "id": [str(10**20), "1"],
        "mixed": ["1", "a"],
        "nested": ['{"a": 1}', "{}"],
        "n": [1, None],
    }


def test_workbook_cells_come_back_and_none_is_a_formula(tmp_path):
    kept = ["=1+1", "007", "<r>&</r>", 7, 1.5, True, DAY, datetime.datetime(2024, 1, 2, 3, 4)]
    write_rows(Rows.from_columns({"cell": [*kept, 10**19 + 1]}), tmp_path / "out.xlsx")
    cells = read_rows(tmp_path / "out.xlsx").values("cell")
    assert list(map(repr, cells)) == list(map(repr, [*kept, str(10**19 + 1)]))


def test_sheets_and_titles(tmp_path):
    path = tmp_path / "a.xlsx"
    with Workbook(path) as book:
        book.add_worksheet("Empty")
        book.add_worksheet("Notes").write("A1", "Read me")
        sheet = book.add_worksheet("March")
        sheet.write("B2", "Tickets")
        sheet.write_row("B4", ["id", "message"])
        sheet.write_row("B6", [7, "So late"])
    with pytest.raises(TextsimError, match="2 visible sheets .*--sheet: 'Empty', 'Notes', 'March'"):
        read_rows(path)
    for header_row in [None, 4]:
        rows = read_rows(path, ReadOptions(sheet="march", header_row=header_row))
        assert (rows.columns, rows.texts()) == (["id", "message"], ["So late"])
