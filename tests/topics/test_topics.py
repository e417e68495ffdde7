from itertools import product

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from spacy_textsim import TextsimError
from spacy_textsim.topics.communities import find_communities
from spacy_textsim.topics.finder import find_topics
from spacy_textsim.topics.links import link_neighbours
from spacy_textsim.topics.names import make_labels
from spacy_textsim.topics.space import normalize

THEMES = {
    "password": ["reset my password", "change my password", "recover a forgotten password"],
    "parcel": ["track my parcel", "find my lost parcel", "redirect a late parcel"],
    "refund": ["get a refund", "ask for a full refund", "claim a cash refund"],
}
FRAMES = ["How do I {}?", "I want to {}", "Please help me {}", "Can I {} today?", "Need to {}"]
TEXTS = [frame.format(wish) for own in THEMES.values() for wish, frame in product(own, FRAMES)]
THEME_OF = np.repeat(range(3), 15)
MISFIT = "Penguins waddle across Antarctic glaciers"


def test_themes_are_counted_and_named(nlp):
    found = find_topics(nlp, TEXTS)
    assert adjusted_rand_score(THEME_OF, found.topic_of) == 1
    for theme, label in zip(THEMES, found.labels[::15], strict=True):
        assert theme in label
    for number, topic in enumerate(found.topics):
        assert topic.size == 15
        assert set(found.topic_of[topic.typical]) == {number}


@pytest.mark.parametrize("count", [1, 2, 7])
def test_a_given_count_is_kept_to(nlp, count):
    found = find_topics(nlp, TEXTS, count=count)
    sizes = [topic.size for topic in found.topics]
    assert len(set(found.labels)) == len(sizes) == count
    assert sizes == sorted(sizes, reverse=True)


def test_misfits_are_other_unless_they_recur(nlp):
    assert find_topics(nlp, [*TEXTS, MISFIT, "", "?!", "12"]).labels[-4:] == ["other"] * 4
    # The encoder would give it a group of its own, too small to be a topic at any `min_fit`.
    by_table = (find_topics(nlp, [*TEXTS, MISFIT], min_fit=fit, encoder="none") for fit in (0, 0.5))
    assert [found.labels[-1] == "other" for found in by_table] == [False, True]
    found = find_topics(nlp, TEXTS + [MISFIT] * 20)
    assert (found.topic_of[-1], found.topics[0].size) == (0, 20)


def test_texts_outside_the_sample_are_assigned(nlp, monkeypatch):
    monkeypatch.setattr("spacy_textsim.topics.finder.SAMPLE_SIZE", 30)
    found = find_topics(nlp, [*TEXTS, "", "ꙮꙮ"], count=3)
    assert adjusted_rand_score([*THEME_OF, -1, -1], found.topic_of) == 1


def test_copies_of_a_template_are_one_topic(nlp):
    templates = [
        "Order {} has not arrived",
        "Reset the password of user {}",
        "Printer {} is jammed",
    ]
    texts = [template.format(number) for template in templates for number in range(800, 1100)]
    assert adjusted_rand_score(np.repeat(range(3), 300), find_topics(nlp, texts).topic_of) == 1


def test_a_collection_that_is_large_enough_for_every_view(nlp):
    openings = ["Hello.", "Hi there!", "Good morning,", "Dear team,", "Urgent:"]
    texts = [" ".join(parts) for parts in product(TEXTS, openings, ["", "Thanks", "Bye"])]
    found = find_topics(nlp, texts, count=3)
    assert adjusted_rand_score(np.repeat(THEME_OF, 15), found.topic_of) == 1
    assert np.array_equal(find_topics(nlp, texts, count=3).topic_of, found.topic_of)


@pytest.mark.parametrize("texts", [[], [""], ["One text"], ["A red car", "Green tea"]])
def test_too_few_texts_have_no_topic(nlp, texts):
    found = find_topics(nlp, texts)
    assert (found.topics, found.labels) == ([], ["other"] * len(texts))


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"count": 0}, "1 to 500"), ({"count": 46}, "45 distinct"), ({"min_fit": 2}, "0 to 1")],
)
def test_impossible_settings_are_refused(nlp, settings, message):
    with pytest.raises(TextsimError, match=message):
        find_topics(nlp, TEXTS, **settings)


def test_labels_are_distinct_and_never_other():
    labels = make_labels([["card"], ["Card"], [], [], ["other"]])
    assert labels == ["card", "Card (topic 1)", "(topic 2)", "(topic 3)", "other (topic 4)"]


def test_blobs_are_recovered_through_cells():
    rng, blobs = np.random.default_rng(0), np.repeat(range(12), 100)
    vectors = rng.standard_normal((12, 32))[blobs] + 0.6 * rng.standard_normal((1200, 32))
    vectors = normalize(vectors.astype(np.float32))
    found = find_communities(vectors, link_neighbours(vectors), None, seed=0)
    assert adjusted_rand_score(blobs, found.groups) > 0.99
