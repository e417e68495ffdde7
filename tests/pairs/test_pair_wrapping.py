import numpy as np
import pandas as pd
import spacy

from spacy_textsim import compare, explain, join_pair
from spacy_textsim.nn.configs import choose_config
from spacy_textsim.pairs.training.labelled_pairs import LabelledPairs
from spacy_textsim.pairs.training.scorer import train_pairs

PLAIN = "Refund 20 euros to the café", "Refund 200 euros to the café"
WRAPPED = "<p>Refund <b>20 euros</b> to the caf&eacute;</p>", "Hi,\nRefund 200 euros to the cafÃ©"


def test_pairs_are_compared_by_what_they_say(nlp):
    for strict in True, False:
        plain, wrapped = (compare(nlp, [pair], strict=strict) for pair in (PLAIN, WRAPPED))
        assert plain == wrapped != compare(nlp, [WRAPPED], strict=strict, raw=True)
    assert nlp(join_pair(*WRAPPED)).cats == nlp(join_pair(*PLAIN)).cats


def test_an_explanation_points_into_the_originals(tmp_path):
    found = explain(spacy.blank("en"), *WRAPPED)
    assert [part[:3] for part in found.differences] == [("number", "20 euros", "200 euros")]
    for part in found.differences + found.agreements:
        assert WRAPPED[0][slice(*part.offsets1)] == part.text1
        assert WRAPPED[1][slice(*part.offsets2)] == part.text2
    assert found.agreements[-1].text1.endswith("caf&eacute;")
    assert repr(found).endswith("different; number: '20 euros' / '200 euros'>")
    assert found.to_frame()["differs"].tolist() == [True, False, False]
    found.to_html(tmp_path / "pair.html")
    assert "&lt;b&gt;<mark>20 euros</mark>" in (tmp_path / "pair.html").read_text("utf-8")


def test_a_table_of_pairs_needs_no_pipeline():
    frame = pd.DataFrame({"one": ["Late", None], "other": ["Late", "Lost"]})
    for strict in True, False:
        assert compare(spacy.blank("en"), frame, strict=strict).tolist() == [1, 0]


def test_an_unknown_language_is_named_and_not_refused(nlp, caplog):
    german = "Ich habe meine Karte verloren und möchte eine neue bestellen."
    assert compare(nlp, [PLAIN, (german, german)])[1] == 1
    assert "(1 German): row 2." in caplog.text


def test_training_saves_what_recurs(tickets, tmp_path):
    footer = "\nNorvik Ltd | Follow us for news"
    pairs = [(text + footer, tickets[at - at % 2]) for at, text in enumerate(tickets[:40])]
    given = LabelledPairs(pairs, np.array([[1.0], [0.0]] * 20))
    config = choose_config(None, "paraphrase_fast.cfg", None)
    config["training"]["max_steps"] = 1
    train_pairs(config, given, given, encoder="none").to_disk(tmp_path)
    nlp, pair = spacy.load(tmp_path), (PLAIN[0] + footer, PLAIN[0])
    assert compare(nlp, [pair]) == nlp(join_pair(*pair)).cats["PARAPHRASE"] == 1
    assert compare(nlp, [pair], raw=True) < 1
