import logging
import shlex
from pathlib import Path

import pytest
import spacy

from spacy_textsim import TextsimError
from spacy_textsim.io.readers import read_rows
from spacy_textsim.io.rows import Rows
from spacy_textsim.io.writers import write_rows
from tests.topic_samples import LATER_TEXTS, PRINTERS, TEXTS


def write(name, **columns):
    write_rows(Rows.from_columns(columns), Path(name))


def test_topics_come_with_a_page_that_keeps_text_as_text(textsim, tickets):
    texts = tickets + ["<script>alert(1)</script> refund <img src=x>"] * 30
    write("in.csv", text=texts)
    textsim(*shlex.split("topics in.csv --topics 4 --min-fit 0 --raw -o out.jsonl --report p.html"))
    rows, page = read_rows(Path("out.jsonl")), Path("p.html").read_text()
    assert rows.texts() == texts
    assert len(set(zip(rows.values("topic"), rows.values("topic_label"), strict=True))) == 4
    assert page.count('<tr id="topic-') == 4
    assert page.count("<circle") == len(texts)
    assert "&lt;script&gt;" in page
    assert "<script>alert" not in page and "<img" not in page


def test_a_file_too_small_for_topics(textsim):
    Path("in.csv").write_text("id,text\n1,Green tea\n")
    assert textsim("topics", "in.csv", "--report", "p.html").splitlines() == [
        "id,text,topic,topic_label,topic_fit,topic_group,second_topic,second_topic_label",
        "1,Green tea,-1,other,0.0,other,,",
    ]
    with pytest.raises(TextsimError, match=r"in\.csv: Cannot find 3 topics"):
        textsim("topics", "in.csv", "--topics", 3, "-o", "out.csv")
    with pytest.raises(TextsimError, match="none to save"):
        textsim("topics", "in.csv", "--save", "model", "-o", "out.csv")
    assert not Path("out.csv").exists()


def test_topics_are_saved_edited_and_added_to(textsim, nlp, caplog):
    caplog.set_level(logging.INFO, "spacy_textsim")
    nlp.to_disk("model")
    write("first.csv", text=TEXTS)
    write("later.csv", text=LATER_TEXTS + PRINTERS)
    Path("edits.csv").write_text("label,new_label\nparcels,Delivery\n")
    textsim(*shlex.split("topics first.csv --model model --seeds parcels --save model"))
    assert "'model' has no saved topics" in caplog.text
    textsim(
        *shlex.split("topics later.csv --model model --edits edits.csv --save model -o out.jsonl")
    )
    rows = read_rows(Path("out.jsonl"))
    assert rows.values("topic_label")[6:12] == ["Delivery"] * 6
    assert rows.values("topic_is_new") == [False] * 18 + [True] * 15
    assert caplog.text.count("no saved topics") == 1 and "New topics: 1, with 15" in caplog.text
    saved = spacy.load("model")
    assert saved.pipe_names == [*nlp.pipe_names, "topic_assigner"]
    assert [doc._.topic for doc in saved.pipe(rows.texts())] == rows.values("topic")


def test_the_summary_names_what_rises_and_what_differs(textsim, caplog):
    caplog.set_level(logging.INFO, "spacy_textsim")
    days = [f"0{1 + row % 5}/02/2026" for row in range(90)] + ["06/02/2026"] * 15
    write("in.csv", text=TEXTS * 2 + PRINTERS, day=days, shop=["A", "B"] * 45 + ["C"] * 15)
    command = shlex.split("topics in.csv --seeds printers --time-column day --by shop")
    with pytest.raises(TextsimError, match=r"in\.csv: row 1: .*'day' is ambiguous"):
        textsim(*command)
    textsim(*command, "--date-order", "dmy")
    assert "New or rising: 'printers' since 2026-02-06." in caplog.text
    assert "Commoner than elsewhere: 'printers' in C." in caplog.text


def test_saving_deletes_no_other_component(textsim):
    router = spacy.blank("en")
    for name in "sif_vectorizer", "sentencizer":
        router.add_pipe(name)
    router.to_disk("router")
    write("in.csv", text=TEXTS)
    with pytest.raises(TextsimError, match="would delete the component 'sentencizer'"):
        textsim(*shlex.split("topics in.csv --save router -o out.csv"))
    assert not Path("out.csv").exists()


def test_an_order_of_dates_needs_dates(textsim):
    with pytest.raises(TextsimError, match="needs --time-column"):
        textsim("topics", "in.csv", "--date-order", "dmy")
