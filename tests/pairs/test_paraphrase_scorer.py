import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

import spacy_textsim as textsim
from spacy_textsim import TextsimError
from spacy_textsim.core.calibration import fit_platt_scaling, sigmoid
from spacy_textsim.pairs.metrics import measure_calibration_error

SAME = [
    ("The parcel was not delivered", "The parcel wasn’t delivered"),
    ("It costs $1,000", "It costs 1000 dollars"),
    ("3 May 2024", "May 3, 2024"),
    ("two", "2"),
    ("How do I reset my password?", "how can i reset my pasword"),
]
DIFFERENT = [
    ("The parcel was delivered", "The parcel was not delivered", "negation"),
    ("The parcel was delivered", "The parcel wasn’t delivered", "negation"),
    ("Refund 20 euros to my card", "Refund 200 euros to my card", "number"),
    ("Refund 20 euros to my card", "Refund 20 dollars to my card", "unit"),
    ("Flights from Oslo to Rome", "Flights from Rome to Oslo", "order"),
    ("How do I enable notifications?", "How do I disable notifications?", "opposite"),
    ("Cancel order QX-4471", "Cancel order QX-4417", "identifier"),
    ("How do I sort a list in C#?", "How do I sort a list in C?", "identifier"),
    ("Book it for Monday", "Book it for Tuesday", "date"),
]
WORDS = ["the", "card", "not", "20", "$5", "may 3", "log in", "login", "␞", "é", "Rome", ".", "\n"]
TEXTS = st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=30).map(" ".join)


@pytest.mark.parametrize("pair", SAME)
def test_rewordings_are_accepted(nlp, pair):
    assert textsim.compare(nlp, [pair])[0] > 0.5


@pytest.mark.parametrize("one, other, kind", DIFFERENT)
def test_lookalikes_are_rejected_with_the_reason(nlp, one, other, kind):
    explanation = textsim.explain(nlp, one, other)
    assert explanation.score < 0.5
    assert explanation.differences[0].kind == kind


def test_unlike_courtesies_differ_and_like_ones_do_not(nlp):
    unlike = [("Thanks", "Hello"), ("Good morning", "Thanks a lot"), ("Kind regards", "Dear team")]
    assert (textsim.compare(nlp, unlike) < 0.5).all()
    assert (textsim.compare(nlp, [("Hello", "Hi"), ("Thanks", "Thank you")]) > 0.5).all()


def test_shared_boilerplate_hides_no_difference(nlp, tickets):
    def wrap(text):
        return f"Dear team,\n{' '.join(tickets[:8])}\n{text}\nRegards\n> {' '.join(tickets[8:30])}"

    scores = textsim.compare(nlp, [(wrap(one), wrap(other)) for one, other, *_ in SAME + DIFFERENT])
    assert (scores > 0.5).tolist() == [True] * len(SAME) + [False] * len(DIFFERENT)


@pytest.mark.parametrize(
    "layout",
    ["Expected:\n{}\nActual:\n{}", "{}\n-----Original Message-----\n{}", "{} No. {} Yes."],
)
def test_sentences_that_trade_roles_differ(nlp, layout):
    sentences = ["The file is saved to disk.", "The app shows an error message."]
    pair = layout.format(*sentences), layout.format(*reversed(sentences))
    assert textsim.compare(nlp, [pair])[0] < 0.5


def test_a_compound_is_its_parts_unless_it_negates(nlp):
    assert not textsim.explain(nlp, "I cannot log in", "I cannot login").differences
    assert textsim.explain(nlp, "It is in valid state", "It is invalid state").differences


def test_texts_of_ten_thousand_words_are_compared(nlp, tickets):
    words = (" ".join(tickets) * 6).split()[:10_000]
    changed = [*words[:5000], "not", "4471", *words[5000:]]
    text = " ".join(words)
    pairs = [(text, text.upper()), (text, " ".join(changed)), (text, " ".join(reversed(words)))]
    assert (textsim.compare(nlp, pairs) > 0.5).tolist() == [True, False, False]


def test_words_that_the_table_lacks_still_differ(nlp):
    pairs = [
        ("Заказ пришёл", "Заказ потерян"),
        ("👍", "👎"),
        ("!!!", "???"),
        ("Send it to 北京", "Send it to 上海"),
    ]
    assert textsim.compare(nlp, pairs).max() < 0.5


@given(TEXTS, TEXTS)
def test_scores_are_symmetric_and_offsets_hold_the_parts(nlp, one, other):
    scores = textsim.compare(nlp, [(one, other), (other, one), (one, one)])
    assert 0 <= scores[0] == scores[1] <= scores[2] == 1
    explanation = textsim.explain(nlp, one, other)
    assert explanation.score == scores[0]
    for part in explanation.agreements + explanation.differences:
        assert part.text1 == (one[slice(*part.offsets1)] if part.offsets1 else "")
        assert part.text2 == (other[slice(*part.offsets2)] if part.offsets2 else "")


def test_a_blank_text_repeats_nothing(nlp):
    assert textsim.compare(nlp, [("Total", ""), (" ", "Thanks")]).tolist() == [0, 0]


def test_only_pair_docs_get_a_label(nlp):
    pair = ("A ␞ sign in my text", "A ␞ sign in the text ␞")
    assert nlp(textsim.join_pair(*pair)).cats == {"PARAPHRASE": textsim.compare(nlp, [pair])[0]}
    assert nlp("An ordinary text").cats == {}


def test_a_missing_or_other_table_names_the_cure(table):
    nlp = spacy.blank("en")
    nlp.add_pipe("paraphrase_scorer")
    with pytest.raises(TextsimError, match="add_pipe\\('sif_vectorizer'"):
        textsim.compare(nlp, [("a", "b")])
    vectorizer = nlp.add_pipe("sif_vectorizer", first=True)
    assert textsim.compare(nlp, []).shape == (0,)
    vectorizer.table = table.replace(table.rows, table.weights**2)
    with pytest.raises(TextsimError, match="another table.*textsim train pairs"):
        textsim.compare(nlp, [("a", "b")])


@pytest.mark.parametrize(
    "pairs, message",
    [
        (["ab", "cd"], "Pair 0"),
        ([("a", 3)], "not a string"),
        ([("a", "b" * 1_000_001)], "1,000,000"),
    ],
)
def test_wrong_input_is_named(nlp, pairs, message):
    with pytest.raises(TextsimError, match=message):
        textsim.compare(nlp, pairs)


def test_platt_scaling_undoes_a_known_distortion():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 2, 20_000)
    outcomes = (rng.random(len(logits)) < sigmoid(logits)).astype(float)
    assert fit_platt_scaling(2 * logits + 1, outcomes) == pytest.approx((0.5, -0.5), abs=0.05)
    assert measure_calibration_error(outcomes, sigmoid(logits)) < 0.01
    assert measure_calibration_error(outcomes, sigmoid(2 * logits + 1)) > 0.1
