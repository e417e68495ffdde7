from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csr_array

from spacy_textsim.classes.filter.cut_search import drop_words
from spacy_textsim.classes.filter.variance import measure_variance
from spacy_textsim.classes.filter.word_counts import WordScorer
from spacy_textsim.classes.labels import read_classes
from spacy_textsim.tables.hashes import hash_strings


@pytest.mark.parametrize("classes", [2, 3, 40])
def test_variance_is_the_papers_largest_value_over_pairs_of_classes(classes):
    rng = np.random.default_rng(classes)
    sizes = rng.integers(20, 60, classes)
    counts = rng.integers(1, 20, (classes, 12))
    shares = counts / sizes[:, None]
    pairs = [np.stack(pair) for pair in combinations(shares, 2)]
    expected = np.max([pair.var(axis=0, ddof=1) / pair.mean(axis=0) ** 2 for pair in pairs], axis=0)
    assert measure_variance(csr_array(counts), sizes, 0) == pytest.approx(expected)


def test_smoothing_trusts_a_common_word_more_than_a_rare_one():
    counts, sizes = csr_array([[1, 60], [0, 0]]), np.array([100, 100])
    assert measure_variance(counts, sizes, 0).tolist() == [2, 2]
    rare, common = measure_variance(counts, sizes, 5)
    assert rare < 0.1 < 1.3 < common


def test_variance_weight_counts_a_word_once_a_text(table):
    data = read_classes(["sale sale cat", "sale dog", "sale cat", "dog"], list("aabb"))
    scorer = WordScorer(table.splitter, {"sale": 0.1, "other": 0.9}, smoothing=0.1, pseudo_count=0)
    scores = scorer.score(data.texts, data.targets, 0, 0)
    # Shares of 1 and 0.5 give Var = 0.125 / 0.75^2, and p = a halves it.
    assert scores.hashes[-1] == hash_strings(["sale"])[0]
    assert scores.variance_weights == pytest.approx([0, 0, 1 / 9])


def test_updated_sums_equal_encoding_without_the_cut_words(table, tickets, ticket_labels):
    data = read_classes(tickets, ticket_labels)
    scores = WordScorer(table.splitter, {"the": 1}, 0.01, 1).score(data.texts, data.targets, 0, 0)
    cuts, words = [0, 100, 400], table.splitter.split(tickets)
    ranks = scores.rank(words)
    for cut, vectors in zip(cuts, drop_words(table, tickets, scores, 0, cuts), strict=True):
        rest = [
            " ".join(
                text[slice(*words.offsets[word])] for word in range(*span) if ranks[word] >= cut
            )
            for text, span in zip(tickets, words.ranges, strict=True)
        ]
        expected = table.encode([left or text for left, text in zip(rest, tickets, strict=True)])
        assert vectors == pytest.approx(expected, abs=1e-5)
