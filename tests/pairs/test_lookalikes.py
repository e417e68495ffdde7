import pytest
import spacy

import spacy_textsim as textsim
from spacy_textsim.nn.configs import choose_config
from spacy_textsim.pairs.training.lookalikes import invent_pairs
from spacy_textsim.pairs.training.scorer import train_pairs
from tests.pair_samples import PAIRS, write_vectors


def test_a_scorer_for_another_language_rejects_look_alikes(tmp_path):
    base = spacy.blank("ru")
    base.add_pipe("sif_vectorizer", config={"table": str(write_vectors(tmp_path))})
    config = choose_config(None, "paraphrase_fast.cfg", "ru")
    config["training"].update(max_steps=200, eval_frequency=199)
    nlp = train_pairs(config, PAIRS, PAIRS, base)
    text = "Петров купил 20 билетов в музей"
    others = [text.replace("20", "200"), text.replace("купил", "не купил"), text.lower()]
    assert textsim.find_duplicates(nlp, [text, *others], threshold=0.5).groups == [[0, 3]]


@pytest.mark.parametrize(
    "texts", [["", "?!", "a"], ["🙂"], ["从北京到上海的航班", "Oslo to Rome, 2"]]
)
def test_any_texts_give_pairs_that_differ(table, texts):
    pairs = [pair for pair, _ in invent_pairs(table, "zh", [*texts, "Refund me"], 200)]
    assert pairs
    assert all(one != other and other for one, other in pairs)
