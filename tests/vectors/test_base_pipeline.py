import spacy

from spacy_textsim.nn.configs import choose_config
from spacy_textsim.phrases.training.tagger import train_keyphrases
from spacy_textsim.vectors.base_pipeline import list_own_components
from tests.phrase_samples import make_examples


def test_a_namesake_with_another_key_stays_and_frozen_scores_are_not_shown(nlp, capsys):
    def train(base, key):
        config = choose_config(None, "keyphrases.cfg", None)
        config["components"]["keyphrase_tagger"]["key"] = key
        config["training"]["max_steps"] = 1
        docs = [example.reference for example in make_examples(nlp, 4)]
        return train_keyphrases(config, docs, docs, base)

    base = spacy.blank("en")
    for factory in ("sif_vectorizer", "paraphrase_scorer"):
        base.add_pipe(factory)
    trained = train(train(base, "hashtags"), "keyphrases")
    keys = {name: tagger.key for name, tagger in trained.pipeline[2:]}
    assert keys == {"keyphrase_tagger": "hashtags", "keyphrase_tagger_2": "keyphrases"}
    weights = trained.config["training"]["score_weights"]
    assert weights["keyphrase_f"] + weights["new_keyphrase_f"] == 1
    printed = capsys.readouterr().err
    assert "SCORE" in printed and "PARAPHRASE" not in printed and "model-last" not in printed


def test_links_follow_a_new_name():
    base, config = spacy.blank("en"), choose_config(None, "classes.cfg", None)
    base.add_pipe("sif_vectorizer")
    base.add_pipe("variance_word_filter", config={"key": "other"})
    assert list_own_components(config, base) == ["variance_word_filter_2", "sif_classifier"]
    assert config["components"]["sif_classifier"]["word_filter"] == "variance_word_filter_2"
