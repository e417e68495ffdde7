import csv
import io
import logging
from pathlib import Path

import pytest

from spacy_textsim import TextsimError
from spacy_textsim.search import output
from tests.conftest import TICKETS

FAQ = """id,text,team,secret
a,How do I get a refund?,billing,s3cret
b,The app crashes at start,tech,s3cret
c,Where is my parcel?,delivery,s3cret
d,Can I get a refund for an app?,tech,s3cret
"""
QUERIES = "id,text\n1,the app keeps crashing\n2,Owls hunt at night\n3,\n"


@pytest.fixture
def run(textsim):
    """Returns the printed rows. The folder holds two files, and an index of one."""
    Path("faq.csv").write_text(FAQ)
    Path("queries.csv").write_text(QUERIES)
    textsim("index", "faq.csv", "--id-column", "id", "--field", "team", "-o", "index")

    def run(*arguments):
        textsim("search", *arguments, "-o", "out.csv")
        return list(csv.DictReader(io.StringIO(Path("out.csv").read_text("utf-8-sig"))))

    return run


def test_an_index_keeps_and_filters_the_named_fields_alone(run):
    assert b"s3cret" not in Path("index/index.safetensors").read_bytes()
    saved, direct = (
        run(source, "refund", "-k", 2, "--where", "Team=tech") for source in ("index", "faq.csv")
    )
    assert list(saved[0]) == ["id", "text", "score", "team"]
    assert list(direct[0]) == ["id", "text", "team", "secret", "row", "score"]
    assert [(row["id"], row["row"]) for row in direct] == [("d", "4"), ("b", "2")]
    assert [row["score"] for row in saved] == [row["score"] for row in direct]
    assert len(run("index", "refund", "--where", "team=tech", "--where", "team=billing")) == 3


@pytest.mark.parametrize("source", ["index", "faq.csv"])
def test_a_file_of_queries_gives_a_row_for_each_hit(run, source):
    rows = run(source, "--queries", "queries.csv", "-k", 2)
    assert [row["id"] + row["rank"] for row in rows] == ["11", "12", "21", "22", "3"]
    rows = run(source, "--queries", "queries.csv", "--min-score", 0.4, "--report", "page.html")
    assert [(row["text"], row["hit_id"], row["hit_team"]) for row in rows] == [
        ("the app keeps crashing", "b", "tech"),
        ("Owls hunt at night", "", ""),
        ("", "", ""),
    ]
    assert "The app crashes at start" in Path("page.html").read_text()


def test_an_update_adds_changes_and_removes_by_id(textsim, run, caplog):
    caplog.set_level(logging.INFO)
    Path("new.csv").write_text(
        "id,text,team\na,How do I get a refund?,sales\nb,Tea,tech\nc,Where is my parcel?,delivery\n"
        "e,Coffee,food\n"
    )
    textsim("index", "new.csv", "--update", "-o", "index")
    assert "Added: 1. Changed: 2. Removed: 1." in caplog.text
    assert b"crashes" not in Path("index/index.safetensors").read_bytes()
    Path("more.csv").write_text("id,text,team\nf,Cocoa,food\n")
    textsim("index", "more.csv", "--update", "--keep-missing", "-o", "index")
    teams = {row["id"]: row["team"] for row in run("index", "tea", "-k", 9)}
    assert teams == {"a": "sales", "b": "tech", "c": "delivery", "e": "food", "f": "food"}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("search index", "either a query or --queries"),
        ("search index tea --queries queries.csv", "either a query or --queries"),
        ("search index tea --where team", "COLUMN=VALUE"),
        ("search index tea --where secret=x", "no field 'secret'.*'team'"),
        ("search index tea --report page.html", "need --queries"),
        ("search index --queries queries.csv -o queries.csv", "replace an input"),
        ("index queries.csv --update -o index", "no id is in the index"),
        ("index queries.csv --update --keep-missing -o index", "no columns are named 'team'"),
        ("index faq.csv --keep-missing -o index", "needs --update"),
    ],
)
def test_a_refused_command_leaves_the_index_as_it_was(textsim, run, command, message):
    before = Path("index/index.safetensors").read_bytes()
    with pytest.raises(TextsimError, match=message):
        textsim(*command.split())
    assert Path("index/index.safetensors").read_bytes() == before


def test_one_query_of_a_large_file_finds_the_same_best_row(run, monkeypatch):
    arguments = TICKETS, "charged twice", "-k", 1, "--where", "label=payment"
    [whole] = run(*arguments)
    monkeypatch.setattr(output, "MAX_INDEXED_FOR_ONE", 20)
    [row] = run(*arguments)
    assert (row["row"], row["text"]) == (whole["row"], whole["text"])


def test_a_blank_query_is_refused(run):
    with pytest.raises(TextsimError, match="query is blank"):
        run("index", " ")


def test_an_update_knows_an_id_as_a_number_and_as_text(run, textsim):
    Path("changes.jsonl").write_text('{"id": 1, "text": "a refund"}\n')
    textsim("index", "queries.csv", "--id-column", "id", "-o", "numbered")
    textsim("index", "changes.jsonl", "--update", "--keep-missing", "-o", "numbered")
    assert [row["id"] for row in run("numbered", "refund")] in (["1", "2", "3"], ["1", "3", "2"])
