import json
from pathlib import Path

import pytest
import spacy
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train
from spacy.tokens import DocBin

from spacy_textsim import TextsimError
from spacy_textsim.classes.labels import read_classes
from spacy_textsim.classes.training import make_docs
from spacy_textsim.tables.saved import load_embedded_table
from spacy_textsim.vectors.pipeline_folders import PAGE_TITLE
from spacy_textsim.vectors.replacement import replace_table
from tests.conftest import TICKETS

CONFIGS = Path(__file__).parents[2] / "configs"


def test_train_then_classify(textsim):
    rows = "text,label\nI want a refund,<b>x</b>;money\nWhere is my parcel,post\nRefund me,money\n"
    Path("rows.csv").write_text(rows + ",post\nThe parcel is lost,post\n")
    textsim("train", "classes", "rows.csv", "-o", "model", "--label-separator", ";")
    page = Path("model/report.html").read_text("utf-8")
    assert "&lt;b&gt;x" in page and "<b>x" not in page and page.count("<img") == 2
    assert PAGE_TITLE.decode() in page
    textsim("classify", "rows.csv", "--model", "model", "-o", "out.jsonl", "--explain", "--top", 2)
    written = list(map(json.loads, Path("out.jsonl").read_text().splitlines()))
    assert [row["predicted_label"] for row in written] == ["money", "post", "money", None, "post"]
    assert written[0]["label"] == "<b>x</b>;money"
    assert "parcel" in written[1]["deciding_words"]


def test_training_keeps_the_models_other_components(textsim, nlp):
    nlp.to_disk("base")
    textsim("train", "classes", TICKETS, "--dev", TICKETS, "--model", "base", "-o", "model")
    assert spacy.load("model").pipe_names == [
        *nlp.pipe_names,
        "variance_word_filter",
        "sif_classifier",
    ]


def test_unlabelled_texts_and_raw(textsim, tickets):
    Path("few.csv").write_text(
        "body,label\nRefund me,refund\nWhere is my parcel,post\nA late box,\n"
    )
    Path("more.txt").write_text("\n".join(tickets[:9]), "utf-8")
    options = "--unlabelled", "more.txt", "--column", "body", "--raw"
    textsim("train", "classes", "few.csv", "-o", "model", *options)
    classifier = spacy.load("model").get_pipe("sif_classifier")
    assert 8 <= classifier.cfg["guessed_texts"] <= 10
    assert classifier.cleaner.is_raw


def test_classify_without_a_classifier_names_the_cure(textsim):
    with pytest.raises(TextsimError, match="train classes"):
        textsim("classify", TICKETS)


@pytest.mark.parametrize("name", ["classes", "paper002_cwvw"])
def test_the_stock_commands_train_and_score_it(name, tickets, ticket_labels, tmp_path):
    corpus = tmp_path / "tickets.spacy"
    DocBin(docs=make_docs(read_classes(tickets, ticket_labels), spacy.blank("en"))).to_disk(corpus)
    overrides = {"paths.train": str(corpus), "paths.dev": str(corpus)}
    if name != "classes":
        overrides |= {"paths.vectors": None, "components.sif_vectorizer.table": "embedded"}
    train(CONFIGS / f"{name}.cfg", tmp_path, overrides=overrides)
    assert evaluate(str(tmp_path / "model-best"), corpus)["cats_accuracy"] > 0.98


def test_a_new_filter_drops_what_was_fitted_with_the_old_one(textsim, caplog):
    nlp, rows = spacy.blank("en"), (["send a bill", "find a box"], ["money", "post"])
    nlp.add_pipe("sif_vectorizer", config={"word_filter": "variance_word_filter"})
    nlp.add_pipe("variance_word_filter").fit(*rows)
    nlp.add_pipe("sif_classifier", "intent").fit(*rows)
    config = {"key": "other", "word_filter": "variance_word_filter"}
    nlp.add_pipe("sif_classifier", "other", config=config).fit(*rows)
    nlp.to_disk("base")
    textsim("train", "classes", TICKETS, "--model", "base", "-o", "model")
    trained = spacy.load("model")
    assert trained.pipe_names == ["sif_vectorizer", "variance_word_filter", "sif_classifier"]
    assert trained("Refund me")._.predicted_label == "refund"
    assert "Dropped 'other'" in caplog.text
    replace_table(trained, load_embedded_table("en").quantize())
    trained.to_disk("retabled")
    expected = load_embedded_table("en").quantize().encode(["Refund me"])[0]
    assert spacy.load("retabled")("Refund me")._.sif_vector == pytest.approx(expected, abs=1e-6)


def test_another_language_is_refused(textsim):
    Path("ru.csv").write_text("text,label\nВерните деньги,money\nГде посылка?,post\n", "utf-8")
    with pytest.raises(TextsimError, match="ru.csv: .*--encoder"):
        textsim("train", "classes", "ru.csv", "-o", "model")
    assert not Path("model").exists()
