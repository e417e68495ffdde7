import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

import spacy_textsim as textsim
from spacy_textsim import TextsimError, find_duplicates
from spacy_textsim.core import limits
from spacy_textsim.duplicates import candidates, verifier
from spacy_textsim.duplicates.groups import Verdicts

LATE, REWORDED = "My parcel has not arrived.", "my parcel hasn't arrived"
POOL = [
    LATE,
    REWORDED,
    LATE.upper(),
    "My parcel has arrived.",
    "Refund 20 euros",
    "refund €20",
    "",
    "🙂",
]


@pytest.mark.parametrize(
    "texts, groups",
    [
        ([], []),
        (["one line"], []),
        (["same line", "same line"], [[0, 1]]),
        (["The printer jams", "I want a refund", "Nice weather today"], []),
        (["out of stock"] * 6, [[0, 1, 2, 3, 4, 5]]),
        ([LATE, "Refund 20 euros", REWORDED, "Refund 200 euros", REWORDED], [[0, 2, 4]]),
        (["Flights from Oslo to Rome", "Flights from Rome to Oslo"], []),
        (["It is -5 outside", "It is 5 outside", "it is 5 outside!"], [[1, 2]]),
        (["Привет", "До свидания", "🙂", "🙁", "???", "!!!", "🙂"], [[2, 6]]),
    ],
)
def test_groups(nlp, texts, groups):
    assert find_duplicates(nlp, texts).groups == groups


def test_codes_and_empty_texts_are_never_merged(nlp):
    found = find_duplicates(nlp, [f"QX-{4400 + number}" for number in range(300)] + ["", " "] * 10)
    assert (found.groups, found.blank_count) == ([], 20)


def test_boilerplate_makes_no_duplicate(nlp, tickets):
    bodies = ["The lamp buzzes.", "The lamp flickers.", "Close my account.", "the lamp buzzes"]
    texts = [f"Dear team,\n{body}\n{' '.join(tickets[:20])}" for body in bodies]
    assert find_duplicates(nlp, texts).groups == [[0, 3]]


def test_a_pair_that_cannot_be_verified_is_kept_apart_and_counted(nlp, monkeypatch):
    found = find_duplicates(nlp, ["Order 58213 🙂", "Order 58213 🙁"], verify=False)
    assert (found.groups, found.unverified_count) == ([], 1)
    monkeypatch.setattr(verifier, "MAX_CHARACTERS", 10)
    found = find_duplicates(nlp, [LATE, REWORDED])
    assert (found.groups, found.unverified_count) == ([], 1)


def judge(alike, row_count):
    def score(pairs):
        return np.array([alike(*pair) for pair in pairs], np.float32)

    verdicts = Verdicts(score, 0.5, row_count)
    verdicts.add(np.column_stack([np.arange(row_count - 1), np.arange(1, row_count)]))
    verdicts.follow_chains()
    return verdicts.assign()[0].tolist()


def test_a_chain_does_not_join_unlike_rows():
    assert judge(lambda later, earlier: later - earlier == 1, 3) == [-1, 0, -1]


def test_a_chain_of_like_rows_becomes_one_group():
    assert judge(lambda later, earlier: True, 100) == [-1] + [0] * 99


@given(st.lists(st.tuples(st.sampled_from(POOL), st.sampled_from(["a", "b", None])), max_size=25))
def test_each_duplicate_is_verified_against_a_kept_earlier_row_of_its_customer(nlp, rows):
    texts, customers = [text for text, _ in rows], [customer for _, customer in rows]
    found = find_duplicates(nlp, texts, within=customers)
    for row, kept in enumerate(found.duplicate_of):
        if kept >= 0:
            assert kept < row and found.duplicate_of[kept] == -1
            assert customers[row] == customers[kept] is not None
            score = textsim.compare(nlp, [(texts[row], texts[kept])])[0]
            assert found.scores[row] == score >= found.threshold
        elif texts[row] and customers[row]:
            assert rows[row] not in rows[:row]


def test_against_points_only_into_the_other_texts(nlp):
    texts = ["New text", "New text", LATE, REWORDED, REWORDED, ""]
    found = find_duplicates(nlp, texts, against=["", "Other", LATE, LATE])
    assert found.duplicate_of.tolist() == [-1, -1, 2, 2, 2, -1]
    assert found.scores[2] == 1
    assert find_duplicates(nlp, texts, against=[]).groups == []
    ids = {"within": [7, 8, float("nan")], "against_within": ["8", "7.5", float("nan")]}
    assert find_duplicates(nlp, [LATE] * 3, against=[REWORDED] * 3, **ids).groups == [[0, 1]]


@pytest.mark.parametrize("mode", ["alone", "against", "within"])
def test_approximate_search_finds_what_exact_search_does(nlp, many_texts, monkeypatch, mode):
    reworded = [f"Hello, {text}" for text in many_texts[:1500]]
    texts, options = many_texts[:1500] + reworded, {}
    if mode == "against":
        texts, options = reworded, {"against": many_texts}
    elif mode == "within":
        options = {"within": [min(row % 1500, 300) for row in range(3000)]}
    expected = find_duplicates(nlp, texts, **options).duplicate_of
    monkeypatch.setattr(candidates, "MAX_EXACT_COMPARISONS", 600)
    found, again = (find_duplicates(nlp, texts, **options).duplicate_of for _ in range(2))
    assert np.sum(expected >= 0) > 1000
    assert np.mean((found >= 0) == (expected >= 0)) > 0.98
    assert np.array_equal(found, again)


def test_a_template_costs_a_few_pairs_a_row(nlp):
    texts = [f"Order {number} is late" for number in range(3000)]
    found = find_duplicates(nlp, [*texts, "ORDER 1234 IS LATE!"])
    assert found.groups == [[1234, 3000]]
    assert len(found.rejected) <= 2 * candidates.NEIGHBOURS * len(texts)


def test_a_templates_rows_do_not_crowd_out_their_duplicates(nlp):
    layouts = ("My order {} has not arrived yet", "My order {} hasn't arrived yet, thanks")
    texts = [layout.format(number) for layout in layouts for number in range(58_000, 58_500)]
    found = find_duplicates(nlp, texts, threshold=0.5)
    assert found.groups == [[row, row + 500] for row in range(500)]


def test_a_vectorizer_alone_borrows_the_embedded_scorer():
    nlp = spacy.blank("en")
    nlp.add_pipe("sif_vectorizer")
    texts = ["Flights from Oslo to Rome", "Flights from Rome to Oslo"]
    assert find_duplicates(nlp, texts).groups == []
    assert find_duplicates(nlp, texts, verify=False).groups == [[0, 1]]


@pytest.mark.parametrize(
    "options, message",
    [
        ({"threshold": 90}, "at most 1"),
        ({"within": [1]}, "`within` needs a value for each of 2"),
        ({"within": [1, 2], "against": ["a"]}, "`against_within`"),
        ({"against": "a text"}, "a list of texts"),
        ({"against": ["a", "b"]}, "up to 3"),
    ],
)
def test_wrong_input_is_named(nlp, monkeypatch, options, message):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    with pytest.raises(TextsimError, match=message):
        find_duplicates(nlp, ["a", "b"], **options)
