import re
from itertools import combinations, product

import numpy as np
import pandas as pd
import polars as pl
import pytest
import spacy
from sklearn.metrics import adjusted_rand_score

from spacy_textsim import TextsimError
from spacy_textsim.tables.weighted import normalize
from spacy_textsim.topics.communities import find_communities
from spacy_textsim.topics.finder import find_topics
from spacy_textsim.topics.links import link_neighbours
from spacy_textsim.topics.names import Namer, make_labels
from spacy_textsim.topics.view import View, strip_details
from tests.topic_samples import MISFIT, PRINTERS, TEXTS, THEME_OF, THEMES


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
    [
        ({"count": 0}, "1 to 500"),
        ({"count": 46}, "45 distinct"),
        ({"min_fit": 2}, "0 to 1"),
        ({"count": 1, "seeds": "a,b"}, "2 seeds"),
        ({"seeds": "Other"}, "cannot be a seed"),
        ({"by": ["a"]}, "each of the 45"),
    ],
)
def test_impossible_settings_are_refused(nlp, settings, message):
    with pytest.raises(TextsimError, match=message):
        find_topics(nlp, TEXTS, **settings)


def test_a_name_does_not_repeat_a_word_as_its_plural(nlp, table):
    namer = Namer(nlp, View(table, None), np.zeros(table.width))
    merits = {"late flights": 1.0, "flight": 0.01, "hotel": 0.01}
    assert namer._choose(merits, table.encode(["late flights"])[0]) == ["late flights", "hotel"]


def test_labels_are_distinct_and_never_other():
    labels = make_labels([["card"], ["Card"], [], [], ["other"]])
    assert labels == ["card", "Card (topic 1)", "(topic 2)", "(topic 3)", "other (topic 4)"]


def test_blobs_are_recovered_through_cells():
    rng, blobs = np.random.default_rng(0), np.repeat(range(12), 100)
    vectors = rng.standard_normal((12, 32))[blobs] + 0.6 * rng.standard_normal((1200, 32))
    vectors = normalize(vectors.astype(np.float32))
    found = find_communities(vectors, link_neighbours(vectors), None, seed=0)
    assert adjusted_rand_score(blobs, found) > 0.99


@pytest.fixture(scope="module")
def inbox(nlp, tickets):
    return find_topics(nlp, tickets)


def test_names_hold_phrases_of_a_tenth_of_the_rows_and_give_their_shares(inbox, tickets):
    for number, topic in enumerate(inbox.topics):
        own = [tickets[row] for row in np.flatnonzero(inbox.topic_of == number)]
        patterns = [re.compile(rf"\b{re.escape(one)}\b", re.I) for one in topic.keyphrases]
        shares = [np.mean([bool(one.search(text)) for text in own]) for one in patterns]
        assert topic.shares == pytest.approx(shares) and min(shares) >= 0.1
        assert topic.label.split(", ") == topic.keyphrases[: topic.label.count(", ") + 1]
        assert any(topic.typical_sentence in text for text in own)


def test_a_striking_word_of_few_rows_names_nothing(nlp):
    frames = [f"{{}}, {word}" for word in ("ok", "then", "now", "soon", "again", "first")]
    texts = [frame.format(text) for text in TEXTS[:15] for frame in frames]
    texts += [f"An assault made me {wish}" for wish in THEMES["password"]]
    assert "assault" not in find_topics(nlp, texts, count=1).topics[0].keyphrases


def test_fit_and_cohesion_are_the_cosines_that_they_are_said_to_be(nlp, table):
    found = find_topics(nlp, TEXTS, encoder="none")
    vectors = table.encode(list(map(strip_details, TEXTS)))
    for number, topic in enumerate(found.topics):
        own = vectors[found.topic_of == number]
        nearest = np.sort(own @ own.T)[:, -4:-1].mean(axis=1)
        assert found.fits[found.topic_of == number] == pytest.approx(nearest, abs=0.005)
        pairs = [one @ other for one, other in combinations(own, 2)]
        assert topic.cohesion == pytest.approx(np.mean(pairs), abs=0.005)


def test_strays_do_not_vouch_for_each_other(nlp):
    strays = [
        MISFIT,
        "The cathedral was rebuilt in the Gothic style",
        "Basalt is a common volcanic rock",
        "She won two medals at the Winter Olympics",
        "The river flows north through the province",
        "His second symphony was first played in Vienna",
    ]
    found = find_topics(nlp, TEXTS + strays)
    assert (found.topic_of == -1).tolist() == [False] * 45 + [True] * 6
    assert found.fits[45:].max() < found.fits[:45].min()


def test_each_topic_lies_in_one_of_fewer_groups(nlp, many_texts):
    found = find_topics(nlp, many_texts[:300], count=30, encoder="none")
    assert len({topic.group for topic in found.topics}) == 10
    groups = [*(topic.group for topic in found.topics), "other"]
    assert found.groups == [groups[topic] for topic in found.topic_of]


def test_a_long_text_lists_its_second_subject(nlp):
    mixed = "I want to reset my forgotten password. Also, please track my lost parcel."
    single = "I want to reset my forgotten password. Please help me change the password."
    found = find_topics(nlp, [*TEXTS, mixed, single], count=3)
    assert {found.topic_of[-2], found.second_of[-2]} == set(found.topic_of[[0, 15]])
    assert np.flatnonzero(found.second_of >= 0).tolist() == [45]


@pytest.mark.parametrize("count", [None, 2, 3])
def test_seeds_name_their_topics_and_the_rest_is_found(nlp, count):
    found = find_topics(nlp, TEXTS + PRINTERS, seeds="Refunds, parcels,refunds", count=count)
    assert found.labels[15:45] == ["parcels"] * 15 + ["Refunds"] * 15
    assert len(found.topics) == (count or 4)


def test_a_seed_that_no_row_is_about_is_named(nlp):
    found = find_topics(nlp, TEXTS, seeds=["volcanoes"])
    assert adjusted_rand_score(THEME_OF, found.topic_of) == 1
    assert found.notes == ["No rows make a topic of 'volcanoes'."]


def test_wrapping_is_set_aside_unless_raw(nlp):
    footers = ["Sent from my iPhone", "Kind regards,\nAda Lovelace\nHead of Analytical Engines"]
    texts = [f"{text}\n\n{footers[row % 2]}" for row, text in enumerate(TEXTS)]
    found, raw = find_topics(nlp, texts), find_topics(nlp, texts, raw=True)
    assert found.labels == find_topics(nlp, TEXTS).labels != raw.labels
    assert "wrapping in 45" in found.notes[0] and not raw.notes


def test_rows_in_another_language_get_no_topic(nlp):
    german = [f"Ich habe mein Passwort {word} und kann mich nicht anmelden" for word in ("a", "b")]
    found = find_topics(nlp, TEXTS + german * 5, min_fit=0)
    assert found.labels[45:] == ["other"] * 10 and "10 German" in found.notes[0]
    with pytest.raises(TextsimError, match="German"):
        find_topics(nlp, german * 5)


def test_columns_of_a_data_frame():
    nlp, texts = spacy.blank("en"), pd.Series([*TEXTS, np.nan], index=range(100, 146))
    days = pd.Series(pd.date_range("2026-01-01", periods=46))
    found = find_topics(nlp, texts, times=days, by=pl.Series(["a", None] * 23))
    frame = found.to_frame()
    assert frame.index.equals(texts.index) and frame.topic_label.tolist() == found.labels
    assert frame.loc[145, :"topic_group"].tolist() == [-1, "other", 0, "other"]
    assert (found.timeline.totals.sum(), found.comparison.parts) == (46, ["a", "(blank)"])
    assert repr(found).startswith("<Topics: Rows: 46. Topics: 3.")
    assert found.topics[0].label in found._repr_html_()
    assert found.to_pipeline().pipe_names and not nlp.pipe_names


def test_a_seed_takes_no_unrelated_text_along_with_its_group(nlp, tickets):
    labels = find_topics(nlp, tickets, seeds="billing,delivery").labels
    assert "tracking page" in tickets[0] and "charged twice" in tickets[1]
    assert labels[0] != "billing" == labels[1]
