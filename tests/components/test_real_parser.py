"""The expander, the ranker and SEAN behind spaCy's en_core_web_sm."""

from pathlib import Path

import pytest
import spacy
import srsly
from typer.testing import CliRunner

from spacy_textsim import read_attention
from spacy_textsim.cli import app

BOOKING = "Please cancel my sailing boat and refund the booking fee."
PARCEL = "The courier left the parcel at the wrong house."
WORDS = {
    "boats": ["ferry", "yacht", "sailing boat", "canoe", "cargo ship", "fishing boat"],
    "food": ["soup", "sandwich", "cheese cake", "salad", "apple pie", "pizza"],
}
LAYOUTS = ["Where is the {}?", "I want to buy a {}.", "The {} was very expensive."]


@pytest.fixture(scope="module")
def parsing(parser_name):
    nlp = spacy.load(parser_name)
    nlp.add_pipe("sif_vectorizer")
    nlp.add_pipe("semantic_unit_expander", config={"k": 2})
    nlp.add_pipe("keyphrase_ranker")
    return nlp


def list_spans(doc, key):
    return [span.text for span in doc.spans[key]]


def test_the_parsers_phrases_are_expanded(parsing):
    doc = parsing(BOOKING)
    assert list_spans(doc, "semantic_units") == ["cancel", "sailing boat", "refund", "booking fee"]
    nearest = [words[0][0] for words in doc._.expansions]
    assert nearest == ["cancellation", "ship", "reimburse", "pricing"]


@pytest.mark.parametrize(
    "text, phrases",
    [
        (BOOKING, {"sailing boat", "booking fee"}),
        (PARCEL, {"courier", "parcel", "wrong house"}),
        ("Can you book a table near the window?", {"table", "window"}),
        ("I left the book on a table.", {"book", "table"}),
    ],
)
def test_the_ranker_lists_the_parsers_noun_phrases(parsing, text, phrases):
    assert set(list_spans(parsing(text), "keyphrases")) == phrases


def test_seans_config_trains_behind_the_parser_and_leaves_it_unchanged(parsing, tmp_path):
    config = spacy.util.load_config(Path(__file__).parents[2] / "configs" / "sean.cfg")
    config["training"].update(max_steps=30, eval_frequency=30)
    config.to_disk(tmp_path / "sean.cfg")
    rows = [
        {"text": layout.format(word), "label": label}
        for label, words in WORDS.items()
        for word in words
        for layout in LAYOUTS
    ]
    srsly.write_jsonl(data := tmp_path / "rows.jsonl", rows)
    command = ["train", "classes", data, "--dev", data, "--config", tmp_path / "sean.cfg"]
    arguments = [*map(str, command), "-o", str(tmp_path / "model")]
    assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0
    trained = spacy.load(tmp_path / "model")

    unseen = read_attention(trained, ["Where is the steamer ship?", "Where is the tomato stew?"])
    assert [max(one.scores, key=one.scores.get) for one in unseen] == ["boats", "food"]
    assert [one.units[-1].text for one in unseen] == ["steamer ship", "tomato stew"]
    parse = ["POS", "DEP", "HEAD"]
    assert trained(PARCEL).to_array(parse).tolist() == parsing(PARCEL).to_array(parse).tolist()
