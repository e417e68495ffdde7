import pickle
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.util import fix_random_seed, load_config, registry

from spacy_textsim import TextsimError
from spacy_textsim.classes.sean.attention import draw_attention, read_attention
from tests.parsed_samples import make_expanding, tag_nouns

CONFIGS = Path(__file__).parents[2] / "configs"
TEXTS = {
    "boats": ["Where is the ferry?", "My yacht is leaking", "The sailor left the harbour"],
    "food": ["Where is the soup?", "My sandwich is stale", "The waiter left the kitchen"],
}
LABELLED = [(text, label) for label, texts in TEXTS.items() for text in texts]
ODD_TEXTS = ["", " ", "?!", "🙂", "Привет 世界", "word " * 2000, "x" * 5000]


def label_docs(nlp):
    docs = [nlp.make_doc(text) for text, _ in LABELLED]
    for doc, (_, label) in zip(docs, LABELLED, strict=True):
        doc.cats = {name: float(name == label) for name in TEXTS}
    return docs


def predict(nlp, texts):
    return np.array([[doc.cats[name] for name in TEXTS] for doc in nlp.pipe(texts)])


def make_config(folder, taggers=("toy_tagger",)):
    """The shipped config, with a toy tagger for its parser."""
    config = load_config(CONFIGS / "sean.cfg")
    parts = {name: config["components"][name] for name in config["nlp"]["pipeline"]}
    own = {name: part for name, part in parts.items() if "factory" in part}
    config["components"] = {name: {"factory": name} for name in taggers} | own
    config["nlp"]["pipeline"] = list(config["components"])
    frozen = config["nlp"]["pipeline"][:-1]
    config["training"].update(frozen_components=frozen, max_steps=20, eval_frequency=10)
    config["paths"].update(train=str(folder / "data.spacy"), dev=str(folder / "data.spacy"))
    DocBin(docs=label_docs(spacy.blank("en"))).to_disk(folder / "data.spacy")
    return config


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sean")
    make_config(folder).to_disk(folder / "config.cfg")
    before = tag_nouns.calls
    train(folder / "config.cfg", folder)
    calls = tag_nouns.calls - before
    return spacy.load(folder / "model-last"), folder, calls


def test_it_overfits_and_spacy_scores_it(trained):
    nlp, folder, _ = trained
    assert evaluate(str(folder / "model-last"), folder / "data.spacy")["cats_macro_f"] == 1
    assert not nlp.disabled and nlp.get_pipe("textcat").model.attrs["temperature"] != 1


def test_the_frozen_components_do_not_run_each_epoch(trained):
    assert trained[2] == 1 + 3 * len(LABELLED)  # A trial, training, evaluating and calibrating.


def test_a_missing_parser_is_named_before_training(tmp_path):
    with pytest.raises(TextsimError, match="a parser or a tagger"):
        init_nlp(make_config(tmp_path, taggers=()))


def test_the_parser_is_never_saved_disabled(tmp_path):
    config = make_config(tmp_path)
    del config["training"]["before_to_disk"]
    config.to_disk(tmp_path / "config.cfg")
    with pytest.raises(TextsimError, match="SkipFrozen needs"):
        train(tmp_path / "config.cfg", tmp_path)
    assert not spacy.load(tmp_path / "model-last").disabled


@pytest.mark.parametrize(("rows", "size"), [(10_003, 64), (200_000, 800)])
def test_every_row_is_seen_before_training_can_stop(rows, size):
    training = load_config(CONFIGS / "sean.cfg")["training"]
    batches = list(registry.resolve({"batcher": training["batcher"]})["batcher"](range(rows)))
    assert len(batches[0]) == size and len(batches) <= training["patience"]


def test_scores_are_finite_and_the_same_in_any_batch_or_copy(trained, tickets):
    nlp, texts = trained[0], [*ODD_TEXTS, "My yahct is leaking", *tickets[:140]]
    scores = predict(nlp, texts)
    assert np.allclose(scores[1:].sum(axis=1), 1)
    assert np.array_equal(scores[1:20], np.vstack([predict(nlp, [text]) for text in texts[1:20]]))
    assert np.array_equal(scores, predict(pickle.loads(pickle.dumps(nlp)), texts))


def test_a_typo_is_read_as_the_word_meant(trained):
    typed, meant = read_attention(trained[0], ["My sandwihc is stale", "My sandwich is stale"])
    assert typed.doc.text == "My sandwihc is stale"
    assert typed.scores == pytest.approx(meant.scores, abs=0.02)


def test_attention_covers_tokens_and_expansions(trained):
    attention = read_attention(trained[0], "The sailor left the harbour")
    assert len(attention.tokens) == 5 and len(attention.expansion_weights) == len(attention.units)
    assert attention.expansion_weights.all()
    assert attention.tokens.sum() + attention.expansion_weights.sum() == pytest.approx(1)
    with pytest.raises(TextsimError, match="no SEAN textcat"):
        read_attention(spacy.blank("en"), "boat")


def test_the_heat_map_shows_text_as_text(trained):
    page = draw_attention(trained[0], ["<b>ferry</b> & soup", ""])
    assert "<b>" not in page and "&lt;" in page and 'class="added"' in page


def train_briefly(**settings):
    fix_random_seed(0)
    nlp, _ = make_expanding(k=4)
    model = {"@architectures": "spacy-textsim.SEAN.v1", "width": 8, "embed_width": 8, **settings}
    textcat = nlp.add_pipe("textcat", config={"model": model})
    docs = nlp.pipe([text for text, _ in LABELLED], disable=["textcat"])
    examples = list(map(Example, docs, label_docs(nlp)))
    textcat.initialize(lambda: examples, nlp=nlp)
    textcat.update(examples * 8, sgd=textcat.create_optimizer())
    return nlp


def test_each_setting_takes_effect():
    changes = {"width": 4, "embed_width": 4, "bidirectional": False, "expander": None, "k": 1}
    changes |= {"pool_expansions": False, "hashed_rows": 0, "syntax": False, "word_dropout": 0.5}
    changes |= {"correct_spelling": False, "text_vector": False, "typo_rate": 0.0}
    changes |= {"text_vector_dropout": 0.5}
    texts = ["The frery left the harbour"]
    usual = predict(train_briefly(), texts)
    assert np.array_equal(usual, predict(train_briefly(), texts))
    for name, value in changes.items():
        assert not np.array_equal(usual, predict(train_briefly(**{name: value}), texts)), name


def test_what_is_missing_is_named():
    with pytest.raises(TextsimError, match="semantic_unit_expander named 'other'"):
        train_briefly(expander="other")
    with pytest.raises(TextsimError, match="no expansions"):
        train_briefly()("boat", disable=["semantic_unit_expander"])
