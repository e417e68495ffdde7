import numpy as np
import pytest

from spacy_textsim.expansion.nearest import build_clusters, find_nearest
from spacy_textsim.expansion.speller import get_speller, respell
from spacy_textsim.expansion.vectors import encode_expansions


def draw(count, rng, centres):
    vectors = centres[rng.integers(len(centres), size=count)] + rng.normal(size=(count, 32))
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


@pytest.mark.parametrize("exact", [True, False])
def test_neighbours_are_those_of_brute_force(exact):
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(200, 32))
    words, queries = draw(6000, rng, centres), draw(40, rng, centres)
    families = np.arange(6000) // 3
    barred = [[families[row.argmax()]] for row in queries @ words.T]
    clusters = build_clusters(words, exact)
    found, cosines, counts = find_nearest(clusters, queries, families, barred, 10, -1.0)
    best = (queries @ words.T).reshape(40, -1, 3).max(axis=2)
    np.put_along_axis(best, np.array(barred), -1, axis=1)
    assert (len(clusters.centres) == 1) == exact and (counts == 10).all()
    assert np.mean(np.abs(cosines + np.sort(-best)[:, :10]) < 0.01) >= (1 if exact else 0.9)
    assert np.allclose(cosines, np.einsum("qd,qkd->qk", queries, words[found]), atol=0.01)
    assert all(len(set(families[row])) == 10 for row in found)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *((typo, "password") for typo in ("pasword", "passwrod", "passworxd", "passwurd")),
        ("Tranfser", "Transfer"),
        *((name, name) for name in ("Revolut", "Wix", "Xero", "pasWord")),
        *((word, word) for word in ("cart", "Zorblat", "quokka", "PASWORD", "a1b2", "水", "")),
    ],
)
def test_only_typos_are_mended(table, written, meant):
    assert get_speller(table.splitter, "en").correct(written, True) == meant


def test_a_capital_marks_a_name_inside_a_sentence(nlp, table):
    [doc] = respell(
        [nlp.make_doc("Waht is Vinted? Tranfser it")], get_speller(table.splitter, "en")
    )
    assert doc.text == "What is Vinted? Transfer it"


def test_expansions_are_encoded_as_weighted_means(table):
    units = [[("ship", 0.75), ("yacht", 0.5), ("soup", 0.25)], [("tea", 0.5)]]
    ship, yacht, tea = table.encode(["ship", "yacht", "tea"])
    first = 0.75 * ship + 0.5 * yacht
    both = first / np.linalg.norm(first) + tea
    vectors = encode_expansions(table, [[], units, [[]]], 2)
    assert np.allclose(vectors[1], both / np.linalg.norm(both), atol=1e-6)
    assert not vectors[[0, 2]].any() and encode_expansions(table, [], 2).shape == (0, table.width)
