import pytest

from spacy_textsim import TextsimError
from spacy_textsim.pairs.architectures import build_pair_svm
from spacy_textsim.pairs.pipelines import get_scorer
from spacy_textsim.pairs.training.scorer import train_pairs
from tests.pair_samples import PAIRS

NAMES = ["svm_features", "lstm", "lstm_features", "svm_vectors", "svm_vectors_features"]


@pytest.mark.parametrize("name", NAMES)
def test_each_config_overfits_and_reloads(name, load_config, overfit):
    if "features" in name:
        pytest.importorskip("natasha")
    config = load_config(f"paper000_{name}")
    if "lstm" in name:
        config["training"].update(max_steps=30, eval_frequency=30)
        config["training"]["optimizer"]["learn_rate"] = 0.01
    nlp = overfit(config)
    assert get_scorer(nlp).labels == ("PARAPHRASE", "PARAPHRASE_STRICT")


def test_a_pipeline_without_the_training_annotations_is_refused(load_config):
    pytest.importorskip("natasha")
    nlp = train_pairs(load_config("paper000_svm_features"), PAIRS, PAIRS)
    nlp.disable_pipe("natasha_annotator")
    with pytest.raises(TextsimError, match="trained with POS"):
        get_scorer(nlp).compare(["парк"], ["мост"], nlp)


def test_an_svm_needs_some_input():
    with pytest.raises(TextsimError, match="no input"):
        build_pair_svm()
