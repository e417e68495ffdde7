import csv
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_textsim.core.errors import TextsimError
from spacy_textsim.io.options import ReadOptions
from spacy_textsim.io.readers import read_rows

ANSWERS = ["Too slow", "Fine, thanks", "Bad; very bad", "Lost 1,000 euros", "a|b", 'A 5" screen']
ANSWERS += ['"Fast", they said', "feedback", "price, description", "12"]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    name=st.sampled_from(["comment", "Customer Feedback", "text", "Q7", "Отзыв"]),
    lines=st.lists(st.sampled_from([*ANSWERS, ""]), max_size=6, unique=True),
    is_quoted=st.booleans(),
)
def test_one_column_reads_whole(tmp_path_factory, name, lines, is_quoted):
    path = tmp_path_factory.mktemp("survey") / "a.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        if is_quoted:
            csv.writer(file).writerows([line] for line in [name, *lines])
        else:
            file.write("\n".join([name, *lines]))
    rows = read_rows(path)
    assert (rows.columns, rows.texts()) == ([name], list(filter(None, lines)))


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("title", ["", "Feedback\n", "March 2024\nAll shops\n\n"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_tables_as_the_csv_module_writes_them(read, delimiter, title, quoting):
    texts, file = [*ANSWERS, "Hello\nThanks, Anna"], io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, quoting=quoting)
    writer.writerows([["id", "comment"], *enumerate(texts)])
    assert read("a.csv", title + file.getvalue()).texts() == texts


@pytest.mark.parametrize(
    "content",
    [
        "id,channel,message\n1,text,So late\n",
        "How old are you?,Your remark\n31,So late\n",
        "Timestamp,What could we do better?\n2024-01-02 10:00,So late\n",
        "Nummer,Beschwerde\nT-1,So late\n",
        "Beschwerde,label\nSo late,late delivery\n",
        "city,comment\nOslo,So late\n",
    ],
)
def test_a_text_column_beyond_doubt(read, content):
    assert read("a.csv", content).texts() == ["So late"]


@pytest.mark.parametrize(
    "content, column",
    [
        ("name,comment\nAnna Smith,Slow\nAnna Smith,Broken\n", "comment"),
        ("id,product,verdict\n1,Blue steel kettle,Slow\n2,Blue steel kettle,Broken\n", "verdict"),
        ("id,title,review\n1,Blue kettle,Slow\n2,Blue kettle,Broken\n", "review"),
    ],
)
def test_a_text_column_in_doubt(read, content, column):
    with pytest.raises(TextsimError, match=f"--column {column}"):
        read("a.csv", content).texts()
    assert read("a.csv", content).texts([column]) == ["Slow", "Broken"]


@pytest.mark.parametrize(
    "lines",
    [
        ["My card has not arrived", "Where is it"],
        ["Slow", "My card is late, again"],
        ["No comment", "Late card"],
        ["Late, again", "So slow", "", "Thanks, all good"],
        ["我的卡还没有到", "无法登录"],
    ],
)
def test_a_first_text_is_not_lost(read, lines):
    with pytest.raises(TextsimError, match="row 1 may be data.*--header-row 0"):
        read("a.csv", "\n".join(lines)).texts()
    assert read("a.csv", "\n".join(lines), header_row=0).texts() == list(filter(None, lines))


@pytest.mark.parametrize(
    "content",
    [
        "1,so late\n2,so slow\n",
        "Late card,billing\nWrong sum,delivery\n",
        "Late card,status\nWrong sum,billing\n",
        "T-1;Slow\nT-2;Wrong sum\n",
        "2024-01-02\tLate card\n2024-01-03\tWrong sum\n",
        "1,text,My card is late\n2,email,Where is it\n",
    ],
)
def test_a_first_row_is_not_lost(read, content):
    with pytest.raises(TextsimError, match="row 1 may be data.*--header-row 0"):
        read("a.csv", content).texts()
    assert len(read("a.csv", content, header_row=0)) == 2


@pytest.mark.parametrize("above", ["Shop,Oslo\n\n", "Shop,Oslo\nMonth,March\n\n"])
def test_rows_above_the_header_that_may_be_data(read, above):
    content, row = above + "id,comment\n1,So late\n", above.count("\n") + 1
    with pytest.raises(TextsimError, match=f"row 1 or row {row} .*--header-row"):
        read("a.csv", content)
    assert read("a.csv", content, header_row=row).texts() == ["So late"]


def test_a_title_over_one_column(read):
    with pytest.raises(TextsimError, match="row 1 or row 3 .*--header-row"):
        read("a.csv", "March report\n\ncomment\nSo late\n")
    assert read("a.csv", "March report\n\ntext\nSo late\n").texts() == ["So late"]


def test_names_are_not_taken_for_texts(read):
    with pytest.raises(TextsimError, match="name the text column"):
        read("a.csv", "name,status\nAnna Smith,Slow\nAnna Smith,Broken\n").texts()


def test_a_question_over_one_column(read):
    content = "What went well, and why?\nFast, cheap\nNothing\n"
    assert read("a.csv", content).texts(["What went well, and why?"]) == ["Fast, cheap", "Nothing"]
    assert read("a.csv", content, header_row=1).texts() == ["Fast, cheap", "Nothing"]


def test_a_comma_in_every_line_without_a_header(read):
    content = "Late, again\nThanks, Anna\n"
    with pytest.raises(TextsimError, match="--delimiter none or --delimiter ','"):
        read("a.csv", content, header_row=0)
    assert read("a.csv", content, header_row=0, delimiter="none").texts() == content.splitlines()
    assert read("a.csv", content, header_row=0, delimiter=",").values("column2")[0] == "again"


@pytest.mark.parametrize(
    "content",
    [
        *(f'id{sign}text\n1{sign}"Slow\n2{sign}Late, again\n3{sign}5"\n' for sign in "\t;|"),
        'text\n"Slow\nLate, again\n5"\nFine, thanks',
    ],
)
def test_stray_quotes_swallow_no_rows(read, content):
    with pytest.raises(TextsimError, match="--quoting none .* --quoting standard"):
        read("a.csv", content)
    assert read("a.csv", content, quoting="none").texts()[:3] == ['"Slow', "Late, again", '5"']
    assert read("a.csv", content, quoting="standard").texts()[0].count("\n") == 2


def test_quotes_that_a_tsv_does_not_need(read):
    with pytest.raises(TextsimError, match="--quoting none"):
        read("a.tsv", 'id\ttext\n1\t"Fast"\n')
    assert read("a.tsv", 'id\ttext\n1\t"Fast"\n2\t5" screen').texts() == ['"Fast"', '5" screen']


@pytest.mark.parametrize("extension", ["jsonl", "parquet"])
def test_nested_fields(tmp_path, extension):
    records = [{"name": "Anna Smith", "m": {"text": "So late", "by": {"id": 7}}}, {"name": "Bo"}]
    path = tmp_path / f"a.{extension}"
    if extension == "parquet":
        pq.write_table(pa.Table.from_pylist(records), path)
    else:
        path.write_text("\n".join(map(json.dumps, records)))
    rows = read_rows(path, ReadOptions())
    with pytest.raises(TextsimError, match="with --column m.text"):
        rows.texts()
    assert (rows.texts(["m.text"]), rows.values("M.by.ID")) == (["So late", ""], [7, None])
    assert (rows.columns, rows.values("m")[0]) == (["name", "m"], records[0]["m"])
    with pytest.raises(TextsimError, match="no columns are named 'm.body'.*'m.by.id'"):
        rows.texts(["m.body"])


def test_a_name_with_a_dot_comes_before_a_nested_field(read):
    rows = read(
        "a.json", '[{"m.text": "a", "m": {"text": "b", "x.y": "c"}, "s": "{\\"k\\": 1.10}"}]'
    )
    assert [rows.texts([name]) for name in ["m.text", "m.x.y", "s.k"]] == [["a"], ["c"], ["1.10"]]
