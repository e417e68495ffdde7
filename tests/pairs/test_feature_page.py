import json

import numpy as np
import pytest
import spacy
from typer.testing import CliRunner

from spacy_textsim import TextsimError
from spacy_textsim.cli import app
from spacy_textsim.pairs.glazkova.survey import survey_features
from spacy_textsim.pairs.training.labelled_pairs import LabelledPairs
from spacy_textsim.tables.word_vectors import read_vector_file
from tests.pair_samples import ROWS, write_vectors


@pytest.fixture
def nlp(tmp_path):
    nlp = spacy.blank("ru")
    nlp.add_pipe("sif_vectorizer").table = read_vector_file(write_vectors(tmp_path), "ru")
    return nlp


def test_look_alikes_make_a_feature_look_worse_than_random_pairs_do(nlp):
    # Every row has its own number, on both sides. Paraphrases are three times as common.
    pairs = [(f"дом {number}", f"парк {number}") for number in range(12)]
    survey = survey_features(nlp, LabelledPairs(pairs, (np.arange(12) % 4 > 0)[:, None]))
    assert survey.measure_binary("same numbers") == {"own": 0.5, "random": 1.0, "q2": 1.0}
    assert survey.measure_quantity("shared forms") == {"own": 0.0, "random": 1.0}


def test_both_classes_are_needed(nlp):
    with pytest.raises(TextsimError, match="both paraphrases and other pairs"):
        survey_features(nlp, LabelledPairs([("a", "b")] * 2, np.array([[0.6], [0.9]])))


def test_the_command_writes_one_self_contained_page(nlp, tmp_path):
    nlp.to_disk(tmp_path / "model")
    file, page = tmp_path / "R&D.jsonl", tmp_path / "page.html"
    rows = [dict(zip(["text1", "text2", "label"], row, strict=True)) for row in ROWS]
    file.write_text("\n".join(map(json.dumps, rows)))
    arguments = ["features", str(file), "--model", str(tmp_path / "model"), "-o"]
    assert CliRunner().invoke(app, [*arguments, str(page)], catch_exceptions=False).exit_code == 0

    html = page.read_text("utf-8")
    assert "R&amp;D.jsonl" in html
    assert html.count("src=") == html.count('src="data:image/png') == 2
    assert '<td>shared forms</td><td class="number">1.000</td>' in html
    assert '<td>same places</td><td class="number">–</td>' in html
    assert "sets no POS, LEMMA, ENT_IOB" in html
    with pytest.raises(TextsimError, match="name a .html file"):
        CliRunner().invoke(app, [*arguments, str(tmp_path / "page.csv")], catch_exceptions=False)
