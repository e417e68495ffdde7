import pickle
import shutil

import numpy as np
import pytest
import spacy
from tokenizers import processors

from spacy_textsim import TextsimError
from spacy_textsim.pairs.docs import Pairs
from spacy_textsim.pairs.pipelines import get_scorer
from spacy_textsim.tables.tokenizer import build_tokenizer
from tests.pair_samples import WORDS

pytest.importorskip("spacy_transformers")
torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from spacy_textsim.pairs.layers.cross_encoder import cross_encoder  # noqa: E402


@pytest.fixture
def pretrained(tmp_path):
    """The folder of a tiny BERT with random weights."""
    folder = tmp_path / "bert"
    tokenizer = build_tokenizer(["[CLS]", "[SEP]", *WORDS], "ru")
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 32}
    config = transformers.BertConfig(
        vocab_size=tokenizer.get_vocab_size(), num_hidden_layers=1, num_attention_heads=2, **sizes
    )
    transformers.BertModel(config).save_pretrained(folder)
    return folder


def test_it_overfits_and_loads_without_the_pretrained_model(
    pretrained, load_config, overfit, tmp_path
):
    config = load_config("paraphrase_transformer")
    # A feature that says nothing, so that the learning is the transformer's.
    spacy.registry.misc.register("tests.Zeros.v1", func=lambda: give_zeros)
    config["components"]["paraphrase_scorer"]["model"].update(
        name=str(pretrained), window=24, features={"@misc": "tests.Zeros.v1"}
    )
    config["training"]["max_steps"] = 40
    config["training"]["optimizer"]["learn_rate"] = 0.003
    nlp = overfit(config)
    texts = ["новый парк " * 100, "мост"], ["парк " * 150, "снег"]
    scores = get_scorer(nlp).compare(*texts)

    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(pretrained)
    for copy in (spacy.load(tmp_path / "saved"), pickle.loads(pickle.dumps(nlp))):
        assert np.array_equal(scores, get_scorer(copy).compare(*texts))


def test_a_long_pair_gets_the_lowest_logits_of_its_windows(pretrained):
    model = cross_encoder(str(pretrained), window=17, gain=1.0).initialize()
    torch.nn.init.normal_(model.attrs["network"].head)
    parts = [" ".join(WORDS[start : start + 6]) for start in range(0, 36, 6)]
    firsts, seconds = parts[:3], parts[3:]
    apart = model.predict(Pairs(firsts, seconds, "ru", None))
    whole = model.predict(Pairs([" ".join(firsts)], [" ".join(seconds)], "ru", None))
    assert whole[0] == pytest.approx(apart.min(axis=0), abs=1e-4)


def test_bad_settings_are_named(pretrained, tmp_path):
    with pytest.raises(TextsimError, match="`window` is 64.* takes 30"):
        cross_encoder(str(pretrained), window=64, gain=1.0).initialize()
    with pytest.raises(TextsimError, match="Cannot load the transformer"):
        cross_encoder(str(tmp_path), window=16, gain=1.0).initialize()


def give_zeros(pairs):
    return np.zeros((len(pairs), 1))
