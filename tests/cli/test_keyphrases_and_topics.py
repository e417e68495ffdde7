import json
from pathlib import Path

import pytest

from spacy_textsim import TextsimError
from spacy_textsim.io.readers import read_rows
from spacy_textsim.io.rows import Rows
from spacy_textsim.io.writers import write_rows


def test_keyphrases_are_added_to_every_row(textsim):
    Path("in.csv").write_text("id,text\n007,UNESCO listed it.\n008,\n")
    textsim("keyphrases", "in.csv", "-o", "out.jsonl")
    assert list(map(json.loads, Path("out.jsonl").read_text().splitlines())) == [
        {"id": "007", "text": "UNESCO listed it.", "keyphrases": ["UNESCO"]},
        {"id": "008", "text": "", "keyphrases": []},
    ]


def test_topics_come_with_a_page_that_keeps_text_as_text(textsim, tickets):
    texts = tickets + ["<script>alert(1)</script> refund <img src=x>"] * 30
    write_rows(Rows.from_columns({"text": texts}), Path("in.csv"))
    textsim(
        "topics", "in.csv", "--topics", 4, "--min-fit", 0, "-o", "out.jsonl", "--report", "p.html"
    )
    rows, page = read_rows(Path("out.jsonl")), Path("p.html").read_text()
    assert rows.texts() == texts
    assert len(set(zip(rows.values("topic"), rows.values("topic_label"), strict=True))) == 4
    assert page.count('<tr id="topic-') == 4
    assert page.count("<circle") == len(texts)
    assert "&lt;script&gt;" in page
    assert "<script" not in page and "<img" not in page


def test_a_file_too_small_for_topics(textsim):
    Path("in.csv").write_text("id,text\n1,Green tea\n")
    assert textsim("topics", "in.csv", "--report", "p.html").endswith("1,Green tea,-1,other\n")
    with pytest.raises(TextsimError, match=r"in\.csv: Cannot find 3 topics"):
        textsim("topics", "in.csv", "--topics", 3, "-o", "out.csv")
    assert not Path("out.csv").exists()
