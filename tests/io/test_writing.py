import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_textsim.core.errors import TextsimError
from spacy_textsim.io.readers import read_rows
from spacy_textsim.io.rows import Rows
from spacy_textsim.io.writers import check_output, write_rows

AWKWARD = [*",;|\"'\t\r\n \\é😀\u2028\x01", "007", "NA", "_x000D_", "<r>", "</r>"]
CELLS = st.lists(st.sampled_from(AWKWARD), max_size=6).map("".join)


@pytest.mark.parametrize("extension", ["csv", "tsv.gz", "json", "jsonl", "parquet", "xlsx"])
@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(texts=st.lists(CELLS, min_size=1, max_size=5))
def test_round_trip(tmp_path_factory, extension, texts):
    if "sv" in extension:
        texts = [text.lstrip("\t\r") for text in texts]  # these would be made inert
    ids = [f"{number:020}" for number in range(len(texts))]
    path = tmp_path_factory.mktemp("round") / f"out.{extension}"
    write_rows(Rows.from_columns({"text": texts, "id": ids}), path)
    rows = read_rows(path)
    assert (rows.columns, rows.texts(), rows.values("id")) == (["text", "id"], texts, ids)


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.txt", 'a, "b"\n c\n'),
        ("a.csv", '\ufeffid;text;;id\r\n007;"a;\nb";NA;=1+1\r\n'),
        ("a.tsv", 'id\ttext\n1\t"No," he said\n'),
        ("a.json", '[\n  "a",\n  "b"\n]\n'),
        ("a.jsonl", '{"text": "é\\ud83d", "n": [1.10, {"a": 1e400}]}\n{"n": null, "id": 1}\n'),
        ("a.jsonl", '{"id": 12345678901234567890123, "ok": true}\n'),
    ],
)
def test_rows_are_printed_as_they_came(read, capsysbinary, name, content):
    write_rows(read(name, content), None)
    assert capsysbinary.readouterr().out.decode() == content


@pytest.mark.parametrize(
    "name, content, printed",
    [
        ("a.txt", "a\n", '{"text": "a", "new": ["x"]}\n'),
        ("a.json", '["a"]', '[\n  {"text": "a", "new": ["x"]}\n]\n'),
        ("a.csv", "id;text\n1;a\n", 'id;text;new\n1;a;"[""x""]"\n'),
        ("a.csv", "text\né\n".encode("utf-16"), '\ufefftext,new\né,"[""x""]"\n'),
    ],
)
def test_added_columns_are_printed(read, capsysbinary, name, content, printed):
    write_rows(read(name, content).with_columns(new=[["x"]]), None)
    assert capsysbinary.readouterr().out.decode() == printed


def test_formulas_are_inert_unless_they_came_from_a_csv(read, tmp_path, caplog):
    rows = read("a.csv", "text\n=A1\n@b\nc\nd\n").with_columns(new=["=A1", "-2+3", "-2.5", -1])
    write_rows(rows, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "text,new\n=A1,'=A1\n@b,'-2+3\nc,-2.5\nd,-1\n"
    assert "apostrophe before 2 cell(s)" in caplog.text


@pytest.mark.parametrize("extension", ["jsonl", "parquet"])
def test_repeated_names_hide_no_column(read, tmp_path, extension):
    write_rows(read("a.csv", "a,a,a_2\n1,2,3\n"), tmp_path / f"out.{extension}")
    rows = read_rows(tmp_path / f"out.{extension}")
    assert [rows.values(name) for name in ["a", "a_3", "a_2"]] == [["1"], ["2"], ["3"]]


@pytest.mark.parametrize(
    "name, columns, cause",
    [
        ("out.txt", {"a": "x", "b": "y"}, "several columns"),
        ("out.txt", {"a": ["x", "y\nz"]}, "row 2 holds a line break"),
        ("out.xlsx", {"a": ["x", "😀" * 16_384]}, "row 2, column 1: .*32,767"),
        ("out.xlsx", {"a": [0] * 1_048_576}, "1,048,575 rows"),
        ("out.parquet", {"a": ["\ud83d"]}, "half a character"),
        ("out.doc", {"a": "x"}, "extension"),
        ("missing/out.csv", {"a": "x"}, "does not exist"),
    ],
)
def test_refused_output_leaves_nothing(tmp_path, name, columns, cause):
    with pytest.raises(TextsimError, match=f"{name}: .*{cause}"):
        write_rows(Rows.from_columns(columns), tmp_path / name)
    assert not any(tmp_path.iterdir())


def test_the_input_is_never_replaced(read, tmp_path):
    rows = read("a.csv", "text\na\n")
    (tmp_path / "soft.csv").symlink_to(rows.path)
    (tmp_path / "hard.csv").hardlink_to(rows.path)
    for name in ["a.csv", "soft.csv", "hard.csv"]:
        with pytest.raises(TextsimError, match="replace an input"):
            check_output(tmp_path / name, tmp_path / "other.csv", rows.path)
    with pytest.raises(TextsimError, match="replace an input"):
        write_rows(rows, rows.path)
