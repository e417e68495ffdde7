import numpy as np

from spacy_textsim.classes.labels import read_classes
from spacy_textsim.classes.validation import make_splits
from spacy_textsim.core.splits import assign_folds, choose_dev_rows
from spacy_textsim.tables.near_copies import group_near_duplicates


def test_near_duplicates_share_a_group():
    texts = [
        "Order 12 has not come and the tracking page shows nothing new",
        "@shop order 99 has not come, and the tracking page shows nothing new! https://t.example/a",
        "Order 7 has still not come and the tracking page shows nothing new",
        "The tracking page is down",
    ]
    assert group_near_duplicates(texts, "en").tolist() == [0, 0, 0, 1]


def test_folds_share_out_each_label_and_keep_groups_whole():
    groups, labels = np.arange(120) // 2, np.arange(120) // 40
    folds = assign_folds(groups, 4, labels=labels, seed=1)
    assert (folds[::2] == folds[1::2]).all()
    assert np.bincount(folds * 3 + labels).tolist() == [10] * 12
    assert (folds != assign_folds(groups, 4, labels=labels, seed=2)).any()


def test_a_lone_example_is_never_held_out_and_copies_never_straddle(tickets, ticket_labels):
    data = read_classes([*tickets, *tickets, "Lone"], [*ticket_labels * 2, "lone"])
    splits = make_splits(data, None, "en", 0)
    assert sum(len(split.held_out) for split in splits) == 2 * len(tickets)
    for training, held_out in splits:
        assert "Lone" in training.texts
        assert not set(training.texts) & set(held_out.texts)


def test_a_label_that_opens_no_group_is_held_out_too():
    groups, labels = np.arange(200) // 2, np.isin(np.arange(200), [1, 3, 5])
    for seed in range(10):
        is_dev = choose_dev_rows(groups, labels, seed)
        assert (is_dev[::2] == is_dev[1::2]).all() and is_dev.sum() in (20, 22)
        assert labels[is_dev].any() and labels[~is_dev].any()
