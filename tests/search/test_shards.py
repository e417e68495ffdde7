import numpy as np
import pytest

from spacy_textsim.search.shards import OVERSIZED, Sharding


def scatter(centres, spread, seed=0):
    vectors = centres + spread * np.random.default_rng(seed).standard_normal(centres.shape)
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def place(vectors, groups, room):
    """Learns from every fourth row."""
    sharding = Sharding(vectors[::4], groups[::4], room / 4)
    places = sharding.place(vectors, np.arange(len(vectors)), groups)
    assert sorted(places.positions[places.is_home]) == list(range(len(vectors)))
    assert places.shards.max() < sharding.count
    return places


@pytest.mark.parametrize("spread", [0, 0.01, 1])
def test_an_oversized_shard_is_split_even_if_its_rows_are_equal(spread):
    crowd = scatter(np.ones((12_000, 16)), spread)
    vectors = np.concatenate([crowd, scatter(np.zeros((4000, 16)), 1)])
    places = place(vectors, np.zeros(len(vectors), np.int64), 1000)
    assert np.bincount(places.shards).max() < 1.25 * OVERSIZED * 1000
    assert len(places.shards) < 4 * len(vectors)


def test_copies_at_the_borders_keep_close_rows_together():
    originals = scatter(np.zeros((4000, 32)), 1)
    vectors = np.concatenate([originals, scatter(originals, 0.04, 1)])
    positions, shards, is_home = place(vectors, np.zeros(8000, np.int64), 2000)
    holds = np.zeros((8000, shards.max() + 1), bool)
    holds[positions, shards] = True
    homes = shards[is_home][np.argsort(positions[is_home])]
    assert np.mean(homes[:4000] == homes[4000:]) < 0.9
    assert np.mean(holds[range(4000), homes[4000:]] | holds[range(4000, 8000), homes[:4000]]) > 0.99


def test_a_small_group_stays_whole_and_a_large_one_is_spread():
    groups = np.concatenate([np.full(4000, 999), np.arange(4000) // 50])
    positions, shards, _ = place(scatter(np.zeros((8000, 16)), 1), groups, 500)
    counts = {group: len(set(shards[groups[positions] == group])) for group in set(groups)}
    assert counts.pop(999) > 8 and set(counts.values()) == {1}
