import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import spacy
import srsly
from spacy.tokens import DocBin
from typer.testing import CliRunner

from spacy_textsim import TextsimError
from spacy_textsim.cli import app
from tests.conftest import TICKETS

CSV = """id;customer;text
007;a;My parcel has not arrived.
008;a;Refund 20 euros
009;b;my parcel hasn't arrived
010;a;Refund 200 euros
011;a;
"""


@pytest.fixture(autouse=True)
def sample(textsim):
    Path("rows.csv").write_text(CSV)


def read_column(name, path="out.jsonl"):
    return [row[name] for row in srsly.read_jsonl(path)]


def test_dedupe_keeps_every_field_and_points_to_row_numbers(textsim):
    textsim("dedupe", "rows.csv", "--id-column", "id", "-o", "out.jsonl")
    assert read_column("id") == ["007", "008", "009", "010", "011"]
    assert read_column("duplicate_of") == [None, None, 1, None, None]
    assert read_column("duplicate_of_id") == [None, None, "007", None, None]


def test_dedupe_options_take_effect(textsim):
    without_009 = CSV.replace("009;b;my parcel hasn't arrived\n", "")
    assert textsim("dedupe", "rows.csv", "--drop") == without_009
    assert textsim("dedupe", "rows.csv", "--drop", "--within", "customer") == CSV
    assert textsim("dedupe", "rows.csv", "--drop", "--threshold", "1") == CSV
    assert "010" not in textsim("dedupe", "rows.csv", "--drop", "--no-verify", "--threshold", "0.6")


def test_dedupe_against_gives_the_other_files_row(textsim):
    printed = textsim("dedupe", "-", "--against", "rows.csv", input="New\nRefund 200 euros\n")
    rows = list(map(json.loads, printed.splitlines()))
    assert [(row["duplicate_of"], row["duplicate_score"]) for row in rows] == [(None, None), (4, 1)]


def test_a_file_and_its_index_give_the_same_hits(textsim, table, tickets):
    plain = "--encoder", "none", "--ranking", "cosine", "--raw"
    textsim("index", TICKETS, "--id-column", "id", "-o", "index", *plain)
    textsim("search", "index", "money back", "-k", 3, "-o", "out.jsonl")
    textsim("search", TICKETS, "money back", "-k", 3, "-o", "direct.jsonl", *plain)
    vectors = table.encode(["money back", *tickets])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = vectors[1:] @ vectors[0]
    best = np.argsort(-cosines, kind="stable")[:3]
    assert read_column("text") == [tickets[row] for row in best]
    assert read_column("score") == pytest.approx(cosines[best], abs=1e-3)
    assert read_column("row", "direct.jsonl") == (best + 1).tolist()
    assert all(read_column(name) == read_column(name, "direct.jsonl") for name in ("id", "score"))


def test_embed_writes_a_vector_a_row(textsim, table):
    textsim("embed", "rows.csv", "-o", "out.npy")
    texts = [line.split(";")[2] for line in CSV.splitlines()[1:]]
    assert np.array_equal(np.load("out.npy"), table.encode(texts))


def test_compare_marks_what_differs(textsim):
    lines = textsim("compare", "Refund 20 euros now", "Refund 20 euros never").splitlines()
    assert lines[0].endswith("different")
    assert lines[1:3] == ["Refund 20 euros [now]", "Refund 20 euros [never]"]
    Path("pairs.csv").write_text("text1,text2\nPay two euros,pay €2\nPay on Monday,Pay on Friday\n")
    textsim("compare", "pairs.csv", "-o", "out.jsonl")
    assert np.round(read_column("paraphrase_score")).tolist() == [1, 0]
    assert read_column("differences") == ["", "date: 'Monday' / 'Friday'"]


def test_a_missing_text_column_is_not_made_up_from_another(textsim):
    Path("pairs.csv").write_text("text1,label\nPay on Monday,1\n")
    with pytest.raises(TextsimError, match="named 'text2'"):
        textsim("compare", "pairs.csv")


def test_an_exported_table_serves_as_a_setting(textsim, table):
    textsim("export", "-o", "exported")
    vectorizer = spacy.blank("en").add_pipe("sif_vectorizer", config={"table": "exported"})
    assert vectorizer.encode(["tea"]) == pytest.approx(table.encode(["tea"]), abs=1e-6)


def test_training_the_table_drops_the_scorer_and_says_so(textsim, tickets, caplog):
    rows = [{"text1": tickets[at], "text2": tickets[-at], "label": at % 2} for at in range(1, 30)]
    srsly.write_jsonl("pairs.jsonl", rows)
    run = CliRunner().invoke(app, "train pairs pairs.jsonl --dev pairs.jsonl -o scorer")
    assert (run.exit_code, run.stdout) == (0, "")
    assert "SCORE" in run.stderr and "model-last" not in run.stderr
    logger = spacy.util.load_config("scorer/config.cfg")["training"]["logger"]
    assert logger["@loggers"] == "spacy.ConsoleLogger.v1"
    textsim("compare", "pairs.jsonl", "--model", "scorer", "-o", "out.jsonl")
    assert np.round(read_column("paraphrase_score")).tolist() == read_column("label")
    textsim(
        "train",
        "vectors",
        "pairs.jsonl",
        "--dev",
        "pairs.jsonl",
        "--model",
        "scorer",
        "-o",
        "tuned",
    )
    assert spacy.load("tuned").pipe_names == ["sif_vectorizer"]
    assert "Dropped 'paraphrase_scorer'" in caplog.text
    assert "009" not in textsim("dedupe", "rows.csv", "--model", "tuned", "--drop")


@pytest.mark.parametrize(
    "command, message",
    [
        ("dedupe rows.csv -o rows.csv", "would replace an input"),
        ("dedupe rows.csv --against rows.csv", "the same file"),
        ("dedupe rows.csv --within shop", "no columns are named 'shop'"),
        ("dedupe rows.csv --report page.pdf", ".html"),
        ("dedupe rows.csv --drop -o out.txt --report page.html", "several columns"),
        ("topics rows.csv -o out.txt --report page.html", "several columns"),
        ("dedupe rows.csv --model missing", "Cannot load the pipeline"),
        ("index rows.csv --id-column customer -o index", "row 2: the id 'a' is row 1's too"),
        ("search rows.csv Привет?", "knows no word"),
        ("search . tea", "not an index"),
        ("train pairs rows.csv --config missing.cfg -o model", "missing.cfg"),
        ("embed rows.csv -o out.csv", ".npy"),
        ("train pairs rows.csv --column id --column text -o model", "named 'label'"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(textsim, command, message):
    with pytest.raises(TextsimError, match=message):
        textsim(*command.split())
    assert [path.name for path in Path().iterdir()] == ["rows.csv"]
    assert Path("rows.csv").read_text() == CSV


def test_an_error_is_one_line_and_a_closed_pipe_is_quiet():
    command = [sys.executable, "-m", "spacy_textsim", "dedupe"]
    failed = subprocess.run([*command, "missing.csv"], capture_output=True, text=True)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert failed.stderr == "textsim: missing.csv: cannot be read: No such file or directory.\n"
    with subprocess.Popen(
        [*command, TICKETS], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as run:
        run.stdout.close()
        assert b"Error" not in run.stderr.read()


@pytest.mark.parametrize(
    "command", ["embed -o out.npy", "keyphrases", "topics", "index -o index", "search tea"]
)
def test_texts_that_the_table_cannot_read_are_refused(textsim, command):
    name, *options = command.split()
    Path("ru.txt").write_text("Верните 20 рублей!\n@shop Где посылка?\n:)\n42\nGreen tea", "utf-8")
    with pytest.raises(TextsimError, match="ru.txt: .*knows no word.*--model"):
        textsim(name, "ru.txt", *options)


def test_the_kind_of_labels_may_be_stated(textsim):
    Path("pairs.csv").write_text("text1,text2,label\n" + "a,b,0\na,c,1\n" * 5 + "a,d,-1\n")
    with pytest.raises(TextsimError, match="--labels three-way"):
        textsim("convert", "pairs.csv", "-o", "pairs.spacy")
    textsim("convert", "pairs.csv", "-o", "pairs.spacy", "--labels", "three-way")
    docs = DocBin().from_disk("pairs.spacy").get_docs(spacy.blank("en").vocab)
    assert [list(doc.cats.values()) for doc in docs] == [[1, 0], [1, 1]] * 5 + [[0, 0]]
