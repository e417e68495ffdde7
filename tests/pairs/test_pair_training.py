import json

import numpy as np
import pytest
import spacy
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train
from spacy.tokens import DocBin

import spacy_textsim as textsim
from spacy_textsim.nn.configs import choose_config
from spacy_textsim.pairs.training.label_kinds import LabelKind
from spacy_textsim.pairs.training.labelled_pairs import LabelledPairs
from spacy_textsim.pairs.training.labels import LabelScale, parse_labels
from spacy_textsim.pairs.training.scorer import train_pairs
from tests.pairs.conftest import CONFIGS


@pytest.fixture
def pairs(tickets):
    """Labels that no trained model would guess."""
    return LabelledPairs(
        list(zip(tickets[:12], tickets[12:24], strict=True)), np.arange(12)[:, None] % 2
    )


def test_the_stock_tools_train_and_score_it(pairs, tmp_path):
    corpus = tmp_path / "pairs.spacy"
    DocBin(docs=pairs.make_docs(spacy.blank("en"))).to_disk(corpus)
    overrides = {"paths.train": str(corpus), "paths.dev": str(corpus), "training.max_steps": 300}
    train(CONFIGS / "paraphrase_fast.cfg", tmp_path, overrides=overrides)
    evaluate(str(tmp_path / "model-last"), corpus, tmp_path / "scores.json")
    assert json.loads((tmp_path / "scores.json").read_text())["paraphrase_accuracy"] == 1


@spacy.registry.misc("tests.Parity.v1")
def create_parity():
    return lambda pairs: [[int(text.split()[1]) % 2] for text in pairs.texts1]


def test_a_users_feature_is_learned():
    def make(numbers):
        texts = [(f"Order {number}", f"Parcel {number}") for number in numbers]
        return LabelledPairs(texts, np.array(numbers)[:, None] % 2)

    config = choose_config(None, "paraphrase_fast.cfg", None)
    config["components"]["paraphrase_scorer"]["model"]["features"] = {"@misc": "tests.Parity.v1"}
    config["training"]["max_steps"] = 200
    nlp = train_pairs(config, make(range(100, 160)), make(range(200, 220)))
    assert (textsim.compare(nlp, make([301, 302, 303]).pairs) > 0.5).tolist() == [True, False, True]


def test_a_base_pipeline_keeps_its_components(pairs):
    base = spacy.blank("en")
    base.add_pipe("entity_ruler").add_patterns([{"label": "CITY", "pattern": "Oslo"}])
    config = choose_config(None, "paraphrase_fast.cfg", None)
    config["training"]["max_steps"] = 1
    nlp = train_pairs(config, pairs, pairs, base)
    assert nlp.pipe_names == ["entity_ruler", "sif_vectorizer", "paraphrase_scorer"]
    assert [entity.label_ for entity in nlp("To Oslo").ents] == ["CITY"]


@pytest.mark.parametrize(
    "labels, targets",
    [
        (["1", 0, True], None),
        (["Yes", " no", "TRUE"], [[1], [0], [1]]),
        ([-1, 0, 1], [[0, 0], [1, 0], [1, 1]]),
        (["0", "2,5", 5.0], [[0], [0.5], [1]]),
        ([1, 1], None),
        ([0, 1] * 5 + [-1], None),
        ([0, 1, None], None),
        ([0, 1, 0, 1, 4.5], None),
    ],
)
def test_labels_become_targets_or_name_their_row(labels, targets):
    def convert():
        values = parse_labels(labels)
        return LabelScale.infer(values).to_targets(values).tolist()

    if targets is None:
        with pytest.raises(textsim.TextsimError, match=rf"rows? (1 to )?{len(labels)}"):
            convert()
    else:
        assert convert() == targets


def test_held_out_pairs_share_no_first_text_with_training():
    pairs = LabelledPairs(
        [(str(number // 3), str(number)) for number in range(90)], np.ones((90, 1))
    )
    training, dev = pairs.hold_out()
    assert (len(training), len(dev)) == (81, 9)
    assert not {first for first, _ in training.pairs} & {first for first, _ in dev.pairs}


def test_a_stated_kind_settles_doubtful_labels():
    values = np.array([0, 1] * 5 + [5])
    assert LabelScale.infer(values, LabelKind.GRADED) == LabelScale(0, 5, three_way=False)
    assert not LabelScale.infer(np.array([-1, 0, 1]), LabelKind.GRADED).three_way
    with pytest.raises(textsim.TextsimError, match="row 11: --labels binary"):
        LabelScale.infer(values, LabelKind.BINARY)


@pytest.mark.parametrize("seed", range(10))
def test_a_small_split_has_both_classes_on_both_sides(seed):
    texts = [(str(number // 2), str(number)) for number in range(24)]
    for side in LabelledPairs(texts, np.arange(24)[:, None] < 2).hold_out(seed):
        assert set(side.targets.flat) == {False, True}
