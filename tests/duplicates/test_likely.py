import random
from dataclasses import replace

import numpy as np
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import roc_auc_score

import spacy_textsim as textsim
from benchmarks.likely_files import decide, from_entities, join_tiers
from benchmarks.planted import Planter
from scripts.fit_likely import fit_model, open_file
from spacy_textsim import TextsimError, find_duplicates
from spacy_textsim.duplicates.groups import mark_new
from spacy_textsim.pairs.likely import evidence
from spacy_textsim.pairs.likely.model import load_likely_model
from spacy_textsim.pairs.likely.spelling import Frequencies
from spacy_textsim.pairs.training.tiers import choose_sure_threshold
from tests.encoders import Letters

PRODUCTS = [
    "Norvik KX200 kettle, black, 1.7 l",
    "Orla toaster TS-410 silver",
    "Black kettle Norvik KX-200",
    "Norvik KX300 kettle, black, 1.7 l",
    "norvik kx200 kettle black 1.7 l",
    "Silver 2-slice toaster TS410 by Orla",
    "Pine shelf 80x20 cm",
]


def test_the_same_product_is_likely_and_another_model_is_not(nlp):
    found = find_duplicates(nlp, PRODUCTS)
    assert found.groups == [[0, 4]]
    assert found.likely_of.tolist() == [-1, -1, 0, -1, -1, 1, -1]
    assert (found.likely_scores >= found.likely_threshold).tolist() == (
        found.likely_of >= 0
    ).tolist()


def test_a_long_text_with_a_sentence_added_is_likely(nlp, tickets):
    texts = [
        " ".join(tickets[:25]),
        " ".join(tickets[25:50]),
        " ".join([*tickets[:25], tickets[99]]),
    ]
    found = find_duplicates(nlp, texts)
    assert (found.groups, found.likely_groups) == ([], [[0, 2]])


def test_reversed_prose_ranks_below_a_true_repeat(nlp):
    text = "Please switch my coffee subscription from monthly to yearly"
    reverse = "Please switch my coffee subscription from yearly to monthly"
    repeat = "Please switch my coffee subscription from monthly to yearly soon"
    reversed_score, score = textsim.compare(nlp, [(text, reverse), (text, repeat)], strict=False)
    assert reversed_score < 0.6 < 0.8 < score


def test_prose_about_another_order_is_not_likely(nlp, tickets):
    text = "My order {} came without the charger that the listing {}promised"
    added = [text.format(70412, ""), text.format(70955, ""), text.format(70412, "clearly ")]
    found = find_duplicates(nlp, [*added, *tickets[:40]])
    assert found.likely_of[:3].tolist() == [-1, -1, 0]


def test_a_repost_with_another_link_is_likely(nlp):
    texts = [f"The pool reopens in June https://t.example/{code}" for code in ("Qw7aZ1", "m4Kx9P")]
    found = find_duplicates(nlp, texts)
    assert (found.groups, found.likely_groups) == ([], [[0, 1]])


def test_the_likely_score_is_symmetric_and_follows_the_corpus(nlp):
    pair = ("Zentrix cable red", "Zentrix adapter blue")
    flooded = [f"Zentrix {word} {number}" for word in ("lamp", "desk") for number in range(200)]
    varied = [text.replace("Zentrix", f"Maker{at}") for at, text in enumerate(flooded)]
    scores = textsim.compare(
        nlp, [pair, pair[::-1], (pair[0],) * 2, ("", "")], strict=False, corpus=varied
    )
    assert scores.tolist() == [scores[0], scores[0], 1, 0]
    assert textsim.compare(nlp, [pair], strict=False, corpus=flooded)[0] < scores[0] / 2
    assert textsim.compare(nlp, [], strict=False).shape == (0,)
    with pytest.raises(TextsimError, match="strict=False"):
        textsim.compare(nlp, [pair], corpus=varied)


def test_runs_in_common_are_the_cosine_of_weighted_letter_runs(tickets):
    squeezed = ["".join(filter(str.isalnum, t.lower())) for t in tickets if t.isascii()]
    counts = CountVectorizer(analyzer="char", ngram_range=(3, 4)).fit_transform(squeezed).toarray()
    total = len(squeezed) + 100
    vectors = (counts > 0) * np.log(total / counts.sum(axis=0)).clip(0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    rows = evidence.compare_spellings(Frequencies.count(squeezed), squeezed[:-1], squeezed[1:])
    assert rows[:, 0] == pytest.approx((vectors[:-1] * vectors[1:]).sum(axis=1), abs=0.01)


def test_the_frequencies_of_parts_add_up(tickets):
    whole, parts = (
        Frequencies.count(tickets),
        Frequencies.count(tickets[:50]) + Frequencies.count(tickets[50:]),
    )
    assert np.array_equal(whole.rarities, parts.rarities)
    assert (whole.chunk_count, whole.numbered_count) == (parts.chunk_count, parts.numbered_count)


def test_a_named_encoder_reads_a_script_that_the_table_lacks(nlp):
    texts = ["Посылка до сих пор не пришла", "Верните деньги", "Моя посылка до сих пор не пришла"]
    assert find_duplicates(nlp, texts, encoder=Letters("аеиоыпдс")).likely_groups == [[0, 2]]


@pytest.mark.parametrize(
    "options, survivor",
    [
        ({"keep": "last"}, 2),
        ({"keep": "longest"}, 1),
        ({"keep_max": ["9", "10", ""]}, 1),
        ({"keep_max": ["2026-01-05", None, "2026-02-01 08:00"]}, 2),
        ({"keep_max": [3, 3, 1], "keep": "last"}, 1),
    ],
)
def test_the_survivor_is_chosen(nlp, options, survivor):
    texts = ["My lamp buzzes", "Hello, my lamp buzzes!", "My lamp buzzes"]
    found = find_duplicates(nlp, texts, **options)
    assert found.duplicate_of.tolist() == [-1 if row == survivor else survivor for row in range(3)]


def test_a_value_that_cannot_be_ordered_is_named(nlp):
    with pytest.raises(TextsimError, match="row 2: .* '01/02/2026'"):
        find_duplicates(nlp, ["a", "b"], keep_max=["1", "01/02/2026"])


POOL = [*PRODUCTS, "My lamp buzzes", "my lamp buzzes!", "MY LAMP BUZZES", ""]


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(POOL), max_size=14),
    st.lists(st.integers(0, 4), min_size=len(POOL), max_size=len(POOL)),
    st.lists(st.tuples(st.integers(0, len(POOL) - 2), st.integers(0, len(POOL) - 2)), max_size=5),
    st.sampled_from(["first", "last", "longest"]),
)
def test_decisions_are_obeyed_and_groups_never_chain(nlp, texts, truth, asked, keep):
    decisions = [(POOL[a], POOL[b], truth[a] == truth[b]) for a, b in asked]
    found = find_duplicates(nlp, texts, decisions=decisions, keep=keep, encoder="none")
    sure, likely, rows = found.duplicate_of, found.likely_of, np.arange(len(texts))
    for pointers in (sure, likely):
        assert (sure[pointers[pointers >= 0]] == -1).all()
    assert (likely[likely[likely >= 0]] == -1).all() and (likely[sure >= 0] == -1).all()
    roots = [np.where(p < 0, rows, p) for p in (sure, join_tiers(found))]
    for one, other, is_same in decisions:
        if one in texts and other in texts:
            a, b = texts.index(one), texts.index(other)
            assert [tier[a] == tier[b] for tier in roots] == [is_same] * 2


def test_contradicting_decisions_name_their_rows(nlp):
    one, two, three = PRODUCTS[:3]
    with pytest.raises(TextsimError, match="row 1 .* and input row 3 .* through input row 2"):
        find_duplicates(
            nlp, PRODUCTS, decisions=[(one, two, True), (two, three, True), (one, three, False)]
        )


def test_decisions_teach_the_model_about_other_pairs(nlp):
    file = from_entities(*zip(*Planter(5).make_addresses(800), strict=True))
    before = find_duplicates(nlp, file.texts)
    decisions = decide(file, before, 60)
    after = find_duplicates(nlp, file.texts, decisions=random.Random(0).sample(decisions, 60))
    decided = {text for decision in decisions for text in decision[:2]}
    others = [row for row, text in enumerate(file.texts) if text not in decided]

    def count_errors(found):
        pointers = np.full(len(file.texts), -1)
        pointers[others] = join_tiers(found)[others]
        return sum(file.count(pointers)[1:])

    assert count_errors(after) < count_errors(before)
    asked = {frozenset(file.texts[row] for row in pair) for pair in after.questions.tolist()}
    assert asked.isdisjoint(frozenset(decision[:2]) for decision in decisions)


def test_new_rows_are_checked_against_an_index(nlp):
    index = textsim.Index(nlp)
    index.add(["gone", *PRODUCTS[:2]], ["x", "kettle", "toaster"])
    index.remove(["x"])
    decisions = [(PRODUCTS[6], PRODUCTS[1], True), (PRODUCTS[5], PRODUCTS[1], False)]
    found = find_duplicates(nlp, PRODUCTS[2:], against=index)
    assert (found.duplicate_of.tolist(), found.likely_of.tolist()) == (
        [-1, -1, 0, -1, -1],
        [0, -1, -1, 1, -1],
    )
    found = find_duplicates(nlp, PRODUCTS[2:], against=index, decisions=decisions)
    assert [index.ids[found.duplicate_of[4]], found.likely_of[3]] == ["toaster", -1]


def test_a_scorer_keeps_its_own_thresholds(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    trained = spacy.load(tmp_path)
    cfg = trained.get_pipe("paraphrase_scorer").cfg
    model = load_likely_model().to_json()
    cfg |= {"threshold": 0.6, "likely": model | {"threshold": 0.9999}}
    trained.to_disk(tmp_path)
    found = find_duplicates(spacy.load(tmp_path), PRODUCTS)
    assert (found.threshold, found.likely_groups) == (0.6, [])


def test_a_trained_threshold_floods_no_file_on_another_subject(nlp, tickets, tmp_path):
    things = ("lamp", "desk", "sofa", "rug", "bed", "shelf", "chair", "mirror", "table", "clock")
    faults = ("wobbles", "smells", "is scratched", "came late", "is too dark", "has a crack")
    backlog = [f"The {thing} that I bought {fault}" for thing in things for fault in faults]
    nlp.to_disk(tmp_path)
    trained = spacy.load(tmp_path)

    def find_threshold(labelled):
        profile = Frequencies.count(labelled).take_profile()
        model = replace(load_likely_model(), threshold=0.02, profile=profile)
        trained.get_pipe("paraphrase_scorer").cfg["likely"] = model.to_json()
        return find_duplicates(trained, backlog).likely_threshold

    assert find_threshold(backlog[::2]) == 0.02
    assert find_threshold(tickets) > 0.2


@given(*[st.lists(st.tuples(*[st.integers(0, 5)] * 2))] * 2)
def test_new_pairs_are_those_that_a_set_lacks(pairs, known):
    arrays = (np.array(given, int).reshape(-1, 2) for given in (pairs, known))
    assert mark_new(*arrays, 6).tolist() == [pair not in known for pair in pairs]


def test_the_sure_threshold_is_the_lowest_that_is_precise():
    scores = np.repeat([0.555, 0.705, 0.9], 30)
    assert choose_sure_threshold(scores, scores > 0.6) == 0.56
    assert choose_sure_threshold(scores[-10:], np.ones(10, bool)) == 0.92
    assert choose_sure_threshold(scores, scores < 0.6) == 0.92


def test_references_are_not_likely_duplicates_of_each_other(nlp):
    against = [PRODUCTS[0], PRODUCTS[2]]
    texts = [PRODUCTS[4], "Black kettle Norvik KX-200, boxed"]
    together = find_duplicates(nlp, texts, against=against)
    assert together.duplicate_of.tolist() == [0, -1]
    assert together.likely_of.tolist() == [-1, 1]


def test_frequencies_of_billions_of_texts_add_up():
    part = Frequencies(np.array([0, 1, 50_000, 3e9], np.uint32), 3_000_000_000, 0, 0)
    assert (part + part).counts.tolist() == [0, 2, 100_000, 2**32 - 1]
    assert (part + part).rarities.tolist() == [255, 247, 124, 3]


def test_the_fitting_script_learns_to_rank_another_file():
    def plant(seed):
        texts, entities = zip(*Planter(seed).make_products(300), strict=True)
        return open_file("model numbers", list(texts), entities=entities)

    model, other = fit_model([plant(1)]), plant(2)
    assert roc_auc_score(other.labels, model.rank(other.rows, other.kinds)) > 0.99
