import re
from collections import Counter
from itertools import product

import numpy as np
import pytest

from spacy_textsim.phrases.tagger.span_labels import (
    label_tokens,
    list_likely_spans,
    weigh_valid_labels,
)

NAMES = "NSBME"


def test_spans_become_labels_and_the_longest_wins():
    labels = label_tokens([(0, 1), (3, 5), (2, 5), (5, 7)], 8)
    assert "".join(NAMES[label] for label in labels) == "SNBMEBEN"


def test_span_probabilities_match_enumeration():
    logits = np.random.default_rng(0).normal(size=(6, 5)).astype(np.float32)
    expected = Counter()
    for first, rows in ((0, logits[:4]), (4, logits[4:])):
        weights = {
            "".join(NAMES[label] for label in labels): np.exp(rows[range(len(rows)), labels].sum())
            for labels in product(range(5), repeat=len(rows))
        }
        valid = {text: w for text, w in weights.items() if re.fullmatch("(N|S|BM*E)*", text)}
        for text, weight in valid.items():
            for span in re.finditer("S|BM*E", text):
                expected[first + span.start(), first + span.end()] += weight / sum(valid.values())
    bounds, chances = list_likely_spans(weigh_valid_labels(logits, np.array([4, 0, 2])), 0.0)
    assert dict(zip(map(tuple, bounds), chances, strict=True)) == pytest.approx(expected, abs=1e-6)


def test_logits_that_insist_on_invalid_labels_stay_finite():
    logits = np.tile(np.float32([0, 0, 900, 0, 0]), (5000, 1))
    assert weigh_valid_labels(logits, np.array([5000])).sum(axis=1) == pytest.approx(1)
