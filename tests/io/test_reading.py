import gzip
import io
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_textsim.core.errors import TextsimError
from spacy_textsim.io.options import ReadOptions
from spacy_textsim.io.readers import read_rows

CLEAN = 'id,text\n007,"Late, again; why?"\n008,"She said ""no""\nand left"\n009,\n'
TEXTS = ["Late, again; why?", 'She said "no"\nand left', ""]


def separated_by(delimiter):
    return CLEAN.replace(", ", "\0").replace(",", delimiter).replace("\0", ", ")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *map(separated_by, [";", "\t", "|", ", "]),
        *map(CLEAN.encode, ["utf-8-sig", "utf-16", "utf-32"]),
        CLEAN.replace("\n0", "\r\n0"),
        CLEAN.replace("\n0", "\r0"),
        CLEAN.replace("\n0", "\n\n,\n0"),
        CLEAN.replace("\n0", ",\n0").replace("text,", "text").replace("009,", "009,,"),
        CLEAN.replace("id,text", "ID, Text "),
        CLEAN.replace("text", "message"),
        "Tickets\n" + CLEAN,
        "Tickets,\n,\n" + CLEAN,
        "Tickets\n\n" + CLEAN.replace("text", "message"),
        "Tickets, March\n" + separated_by(";"),
        "sep=;\n" + separated_by(";"),
        gzip.compress(CLEAN.encode(), mtime=0),  # The time would change the id of the test.
    ],
)
def test_a_table_as_people_save_it(read, content):
    rows = read("tickets.CSV", content)
    assert rows.texts() == TEXTS
    assert rows.values("id") == ["007", "008", "009"]


@pytest.mark.parametrize(
    "encoding, texts",
    [
        ("cp1251", ["Моя карта не пришла", "Не могу войти в личный кабинет"]),
        ("gbk", ["我的卡还没有到", "无法登录我的账户", "请问我的订单在哪里"]),
        ("cp1252", ["The café won’t take it", "Müller paid £20 for a naïve résumé"]),
        *[("utf-8", [text]) for text in ["é", "😀", "Ã© ★☆→", "\x1b[31m!?#", "charset=cp1251 é"]],
    ],
)
def test_encodings(read, caplog, encoding, texts):
    assert read("a.txt", "\n".join(texts).encode(encoding)).texts() == texts
    assert ("--encoding" in caplog.text) == (encoding != "utf-8")


@pytest.mark.parametrize(
    "name, content, options, texts",
    [
        ("a.txt", "a\u2028b\x0cc\x85d\r\n \n e\rf", {}, ["a\u2028b\x0cc\x85d", " e", "f"]),
        ("a.txt", "a\tb\nc\td", {"format": "text"}, ["a\tb", "c\td"]),
        ("a.txt", "id\ttext\n1\ta", {"delimiter": r"\t"}, ["a"]),
        ("a.txt", "ab".encode("utf-16-le"), {"encoding": "utf-16-le"}, ["ab"]),
        ("a.csv", 'text\nlate, again\n"a; b"\n', {}, ["late, again", "a; b"]),
        ("a.csv", "note\nlate, again\nwhy, oh\n", {"header_row": 1}, ["late, again", "why, oh"]),
        ("a.csv", "1,so late\n2,so slow\n", {"header_row": 0}, ["so late", "so slow"]),
        ("a.csv", ",note\n0,so late\n", {"header_row": 1}, ["so late"]),
        ("a.csv", "text;price, EUR\nlate;1,5\n", {}, ["late"]),
        ("a.csv", "id,text\n", {}, []),
        ("a.tsv", 'id\ttext\n1\t"No," he said\n2\t"Why\n', {}, ['"No," he said', '"Why']),
        ("a.json", '["a", null, "b"]', {}, ["a", "b"]),
        ("a.json", '{"text": "a"}\n{"text": null, "id": 2}\n{}', {}, ["a", ""]),
        ("a.jsonl", '{"text": "a\u2028b \\ud83d"}', {}, ["a\u2028b ?"]),
    ],
)
def test_texts(read, name, content, options, texts):
    assert read(name, content, **options).texts() == texts


def test_a_cell_may_be_long(read):
    assert read("a.csv", "text\n" + "x" * 200_000).texts() == ["x" * 200_000]


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.csv", "id,text\n1,a\n2,late, again\n", "line 3 .* 2 cell.*--delimiter"),
        ("a.csv", 'id,text\n1,"a\nb"\n2\n', "line 4 .* 2 cell"),
        ("a.csv", "id,text,label\n1,late, again,\n2,a,\n", "line 3"),
        ("a.csv", 'id,text\n1,"late\n2,b\n', "line 2: a quoted cell is not closed"),
        ("a.csv", "Tickets\ntext\nlate\n", "row 1 or row 2"),
        ("a.csv", " \n", "is empty"),
        ("a.csv", "id,text\n1,a\n".encode("utf-16-le"), "--encoding"),
        ("a.csv", bytes(range(128, 256)), "--encoding"),
        ("a.csv.gz", gzip.compress(b"text\na", mtime=0)[:-4], "damaged gzip"),
        ("a.txt", "id\tnote\n1\ta\n", "--format"),
        ("a.txt", '{"text": "a"}\n', "--format"),
        ("a.doc", "a", "--format"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 3"),
        ("a.jsonl", '"a"\n{"text": "a", "text": "b"}', "line 2.* repeats the key 'text'"),
        ("a.json", '["a", [1]]', "row 2"),
        ("a.parquet", "text", "Parquet"),
        ("a.xlsx", "text", "XLSX"),
    ],
)
def test_faults_name_the_file_and_the_cause(read, name, content, cause):
    with pytest.raises(TextsimError, match=f"{name}: .*{cause}") as caught:
        read(name, content)
    assert "\n" not in str(caught.value)


def test_a_wrong_encoding_names_the_line(read):
    with pytest.raises(TextsimError, match="line 2 is not valid utf-8"):
        read("a.txt", b"a\ncaf\xe9\n", encoding="utf-8")


def test_a_missing_file(tmp_path):
    with pytest.raises(TextsimError, match="a.csv: cannot be read"):
        read_rows(tmp_path / "a.csv")


@pytest.mark.parametrize(
    "option", [{"encoding": "x"}, {"delimiter": ";;"}, {"header_row": -1}, {"quoting": "x"}]
)
def test_bad_options(option):
    with pytest.raises(TextsimError, match="^--"):
        ReadOptions(**option)


@pytest.mark.parametrize("data, format", [(b"a\nb\n", None), (b"id;text\n1;a\n2;b", "csv")])
def test_standard_input(monkeypatch, data, format):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert read_rows(Path("-"), ReadOptions(format=format)).texts() == ["a", "b"]


def test_heavy_libraries_wait_for_their_format():
    code = "import sys, spacy_textsim.io.readers, spacy_textsim.io.writers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"pyarrow", "python_calamine", "xlsxwriter", "openpyxl"}.isdisjoint(loaded)


def test_one_line_in_thousands_decides_the_encoding(read):
    texts = ["My card is late"] * 2000
    texts[700] = "Не могу войти в личный кабинет, верните деньги"
    assert read("a.txt", "\n".join(texts).encode("cp1251")).texts() == texts


@pytest.mark.parametrize("text", ["Menu à la carte", "It’s broken", "£20 refund", "não é"])
def test_an_unclear_encoding_suggests_the_commonest_first(read, text):
    data = f"{text}\nSo late".encode("cp1252")
    with pytest.raises(TextsimError, match="unclear. Name it, as in --encoding cp1252"):
        read("a.txt", data)
    assert read("a.txt", data, encoding="cp1252").texts() == [text, "So late"]


@pytest.mark.parametrize(
    "encoding, text",
    [
        ("cp932", "荷物がまだ届いていません"),
        ("cp1253", "Η κάρτα μου δεν ήρθε ακόμα"),
        ("koi8_r", "Моя карта не пришла домой"),
    ],
)
def test_one_script_is_not_read_as_another(read, encoding, text):
    try:
        assert read("a.txt", text.encode(encoding)).texts() == [text]
    except TextsimError as error:
        assert "--encoding" in str(error)
