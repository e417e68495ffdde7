import numpy as np
import pytest

from spacy_textsim.search import exact
from spacy_textsim.search.approximate import Shortlister, fit_layout
from spacy_textsim.search.exact import NO_ROW, search_exactly


@pytest.mark.parametrize("k", [1, 3, 50])
@pytest.mark.parametrize("queries_per_block, scores_per_block", [(1, 1), (5, 35), (256, 1 << 19)])
def test_exact_search_equals_brute_force(monkeypatch, k, queries_per_block, scores_per_block):
    monkeypatch.setattr(exact, "QUERY_BLOCK", queries_per_block)
    monkeypatch.setattr(exact, "SCORES_PER_BLOCK", scores_per_block)
    vectors = np.random.default_rng(0).integers(-2, 3, (12, 4)).astype(np.float32)  # with ties
    rows = search_exactly(vectors, vectors, k).rows
    assert np.array_equal(rows[:, :12], np.argsort(-vectors @ vectors.T, kind="stable")[:, :k])
    assert (rows[:, 12:] == NO_ROW).all()


@pytest.mark.parametrize("width", [256, 67])
def test_approximate_search_finds_nearly_all_neighbours(table, many_texts, width):
    vectors = table.encode(many_texts)[:, :width].copy()
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    shortlister = Shortlister(fit_layout(vectors[:3000]), vectors)
    found = shortlister.search(vectors, vectors, 5, probes=24)
    assert np.mean(found.scores >= search_exactly(vectors, vectors, 5).scores - 1e-5) > 0.97
