import json
from pathlib import Path

import pytest

from spacy_textsim import TextsimError
from spacy_textsim.io.readers import read_rows
from tests.conftest import TICKETS


def test_classify_by_names_with_a_page(textsim):
    Path("rows.csv").write_text("id,text\n1,I want my money back\n2,\n3,My parcel is late\n")
    Path("names.csv").write_text("name,description\n<i>cash,a refund\npost,late delivery\n")
    textsim("classify", "rows.csv", "--classes", "names.csv", "-o", "o.csv", "--report", "p.html")
    written = read_rows(Path("o.csv"))
    assert written.columns == ["id", "text", "predicted_label", "confidence"]
    assert written.values("predicted_label") == ["<i>cash", "", "post"]
    page = Path("p.html").read_text("utf-8")
    assert "&lt;i&gt;cash" in page and "My parcel is late" in page
    with pytest.raises(TextsimError, match="replace an input"):
        textsim("classify", "rows.csv", "--classes", "names.csv", "-o", "names.csv")


def test_next_lists_unlabelled_rows_that_the_classifier_doubts(textsim, tickets, ticket_labels):
    labels = [label if row < 40 else None for row, label in enumerate(ticket_labels)]
    rows = [{"text": text, "label": label} for text, label in zip(tickets, labels, strict=True)]
    Path("rows.json").write_text(json.dumps(rows))
    textsim("train", "classes", "rows.json", "-o", "model", "--encoder", "none")
    command = "classify", "rows.json", "--model", "model"
    chosen = json.loads(textsim(*command, "--next", 10, "--report", "next.html"))
    assert len({row["text"] for row in chosen}) == 10
    assert all(row["label"] is None and tickets[row["row"] - 1] == row["text"] for row in chosen)
    others = [row["confidence"] for row in json.loads(textsim(*command))[40:]]
    assert sum(row["confidence"] for row in chosen) / 10 < sum(others) / len(others)
    assert "10 of " in Path("next.html").read_text("utf-8")


@pytest.mark.parametrize("options", [["--classes", "a,b"], ["--next", 3]])
def test_whole_file_options_are_refused_on_a_cluster(textsim, options):
    with pytest.raises(TextsimError, match=f"{options[0]} does not work on a cluster"):
        textsim("classify", TICKETS, *options, "--workers", 1, "-o", "out")


def test_audit_keeps_every_row_and_writes_its_page(textsim):
    wrong = "T-9,2026-12-09,00001,The app crashes as soon as I open the basket.,<b>delivery\n"
    Path("rows.csv").write_text(TICKETS.read_text("utf-8") + wrong, "utf-8")
    textsim("audit", "rows.csv", "-o", "out.csv", "--report", "audit.html")
    given, written = read_rows(Path("rows.csv")), read_rows(Path("out.csv"))
    assert written.columns == [*given.columns, "suggested_label", "label_doubt"]
    assert written.texts() == given.texts()
    assert written.values("suggested_label")[-1] == "app"
    assert float(written.values("label_doubt")[-1]) > 0.9
    page = Path("audit.html").read_text("utf-8")
    assert "&lt;b&gt;delivery" in page.split('id="duplicates"')[1] and "<b>" not in page


def test_a_label_column_needs_next(textsim):
    with pytest.raises(TextsimError, match="needs --next"):
        textsim("classify", TICKETS, "--classes", "refund,app", "--label-column", "label")
