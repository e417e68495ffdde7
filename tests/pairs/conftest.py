from pathlib import Path

import numpy as np
import pytest
import spacy

from spacy_textsim.nn.configs import read_config
from spacy_textsim.pairs.pipelines import get_scorer
from spacy_textsim.pairs.training.scorer import train_pairs
from tests.pair_samples import PAIRS, write_vectors

CONFIGS = Path(__file__).parents[2] / "configs"


@pytest.fixture
def load_config(tmp_path):
    """A config of the project's, set to read the sample's vectors."""
    counts = tmp_path / "counts.txt"
    counts.write_text("в 1", "utf-8")

    def load(name):
        config = read_config(CONFIGS / f"{name}.cfg")
        config["nlp"]["lang"] = "ru"
        vectorizer = config["components"]["sif_vectorizer"]
        vectorizer.update(table=str(write_vectors(tmp_path)), frequencies=str(counts))
        return config

    return load


@pytest.fixture
def overfit():
    """Train on the sample, check what every scorer promises, and return the pipeline."""

    def train_and_check(config):
        nlp = train_pairs(config, PAIRS, PAIRS)
        scorer = get_scorer(nlp)
        firsts, seconds = map(list, zip(*PAIRS.pairs, strict=True))
        scores = scorer.compare(firsts, seconds, nlp)
        assert (scores > 0.5).tolist() == (PAIRS.targets[:, 0] == 1).tolist()
        assert np.array_equal(scores, scorer.compare(seconds, firsts, nlp))
        assert scorer.compare(firsts[3:4], seconds[3:4], nlp) == pytest.approx(scores[3], abs=1e-5)

        odd = scorer.compare(
            ["", " ", "🙂", "?!", "a ␞ b"], ["парк", "", "qwerty", "...", "␞"], nlp
        )
        assert np.isfinite(odd).all()

        copy = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
        assert np.array_equal(scores, get_scorer(copy).compare(firsts, seconds, copy))
        return nlp

    return train_and_check
