"""Spearman's correlation, times 100, on the STS Benchmark's test pairs."""

import re
import sys
import tempfile
from collections import Counter

import numpy as np
import spacy
import wordfreq
from scipy.stats import spearmanr

from .contenders import compute_cosines, load_minilm, make_pipeline
from .measuring import Row, run_command, time_once

WORD_VECTORS = "en_core_web_lg"


def run(corpora):
    pairs, labels = corpora.read_pairs("stsb_en", "test")

    def score(encode):
        return 100 * spearmanr(compute_cosines(encode, pairs), labels).statistic

    def score_pipeline(nlp):
        return score(nlp.get_pipe("sif_vectorizer").encode)

    minilm = score(load_minilm())
    yield Row("STS-B, embedded table", score_pipeline(make_pipeline()), "MiniLM", minilm)
    with tempfile.TemporaryDirectory() as folder:
        train, dev = (corpora.find("stsb_en", split) for split in ("train", "dev"))
        command = ["-m", "spacy_textsim", "train", "vectors", train, "--dev", dev, "-o", folder]
        seconds, _ = time_once(lambda: run_command(sys.executable, *command))
        yield Row(
            "STS-B, after `train vectors`", score_pipeline(spacy.load(folder)), "MiniLM", minilm
        )
        yield Row("seconds of `train vectors`", seconds)

    if not spacy.util.is_package(WORD_VECTORS):
        print(f"For the rest, run: python -m spacy download {WORD_VECTORS}", file=sys.stderr)
        return
    nlp = spacy.blank("en", vocab=spacy.load(WORD_VECTORS).vocab)
    corpus = [text for pair in corpora.read_pairs("stsb_en", "train")[0] for text in pair]
    settings = {"table": "vocab", "smoothing": 1e-3, "common_components": 1}
    paper = nlp.add_pipe("sif_vectorizer", name="paper", config=settings).fit(corpus)
    reference = score(fit_plain_sif(nlp.vocab, corpus))
    yield Row(f"STS-B, the paper's SIF on {WORD_VECTORS}", score(paper.encode), "NumPy", reference)
    default = nlp.add_pipe("sif_vectorizer", config={"table": "vocab", "key": "default"})
    plain_mean = score(lambda texts: _to_units([nlp.make_doc(text).vector for text in texts]))
    yield Row(
        f"STS-B, defaults on {WORD_VECTORS}", score(default.encode), "`Doc.vector`", plain_mean
    )


def fit_plain_sif(vocab, corpus, smoothing=1e-3):
    """The paper's formulas, with nothing from the package."""
    counts = Counter()
    for entry, frequency in wordfreq.get_frequency_dict("en").items():
        for word in re.findall(r"[^\W_]+", entry):
            counts[word] += frequency

    def average(text):
        words = [word for word in re.findall(r"[^\W_]+", text.lower()) if vocab.has_vector(word)]
        rows = [smoothing / (smoothing + counts[word]) * vocab.get_vector(word) for word in words]
        return np.mean(rows, axis=0) if rows else np.zeros(vocab.vectors_length)

    common = np.linalg.svd(np.array(list(map(average, corpus))), full_matrices=False).Vh[0]
    return lambda texts: _to_units([mean - mean @ common * common for mean in map(average, texts)])


def _to_units(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
