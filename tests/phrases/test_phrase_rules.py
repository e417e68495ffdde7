"""The words that taggers and the role model lose: names, letters, numbers and negations."""

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_textsim.phrases.extractor import make_ranker


@pytest.fixture(scope="module")
def ranker():
    return make_ranker(spacy.blank("en"))


def list_texts(ranker, text):
    return {phrase.text for phrase in ranker.extract([text])[0]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The WHO issued new guidance", {"WHO", "new guidance"}),
        ("WHO warns of measles", {"WHO", "measles"}),
        ("WHO HIV guidelines are out", {"WHO HIV guidelines"}),
        ("Who is the manager?", {"manager"}),
        ("Ask the IT team about the printer", {"IT team", "printer"}),
        ("IT IS ABOUT MY CARD", {"CARD"}),
        ("Vitamin A deficiency causes blindness", {"Vitamin A deficiency", "blindness"}),
        ("The plan I chose was a class A share", {"plan", "class A share"}),
        ("How To Fix A Broken Screen", {"Broken Screen"}),
        ("Omega-3 reduces IL-6 in type 2 diabetes", {"Omega-3", "IL-6", "type 2 diabetes"}),
        ("How do I install Qt on Ubuntu?", {"Qt", "Ubuntu"}),
        ("The Windows 10 update broke my printer", {"Windows 10 update", "printer"}),
        ("the windows 10 update is slow", {"windows 10 update"}),
        ("I bought Windows 10 years ago", {"Windows", "years"}),
        ("Apple iPhone 15 Pro Max 256 GB case", {"Apple iPhone 15 Pro Max", "256 GB case"}),
        ("We paid for parking at the hotel", {"parking", "hotel"}),
        ("We had trouble parking the car", {"trouble", "car"}),
        ("I've lost a card and I'll need a PIN", {"card", "PIN"}),
    ],
)
def test_names_stay_whole(ranker, text, expected):
    assert list_texts(ranker, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("card not working", {"card not working"}),
        ("MY CARD IS NOT WORKING", {"CARD IS NOT WORKING"}),
        ("My card doesn’t work in Spain", {"card doesn’t work", "Spain"}),
        ("Card no longer works", {"Card no longer works"}),
        ("The card stopped working", {"card stopped working"}),
        ("Why hasn't my refund arrived yet?", {"hasn't my refund arrived"}),
        ("I can't log in to my account", {"can't log in", "account"}),
        ("I didn't receive my refund", {"didn't receive my refund"}),
        ("Unable to reset password", {"Unable to reset password"}),
        ("The printer does not print or scan", {"printer does not print or scan"}),
        ("No wifi on the flight", {"No wifi", "flight"}),
        ("Item not in stock", {"Item not in stock"}),
        ("I am not sure about the fee", {"fee"}),
        ("No, the card is fine", {"card"}),
    ],
)
def test_a_negation_stays_with_what_it_denies(ranker, text, expected):
    assert list_texts(ranker, text) == expected


def test_the_rules_also_mend_tags(ranker):
    words = ["The", "IT", "team", "does", "not", "reply"]
    tags = ["DET", "PRON", "NOUN", "AUX", "PART", "VERB"]
    doc = Doc(spacy.blank("en").vocab, words, pos=tags)
    assert list_texts(ranker, doc) == {"IT team does not reply"}


WORDS = [
    "card",
    "not",
    "no",
    "working",
    "to",
    "or",
    "in",
    "up",
    "the",
    "fails",
    "can't",
    "vitamin",
    "A",
    "10",
    "IT",
    ",",
    "\n",
    "🙂",
]


@given(st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join), st.integers(1, 6))
def test_phrases_never_overlap_or_pass_the_limit(nlp, text, max_words):
    [phrases] = make_ranker(nlp, max_words=max_words, verbs=True).extract([text])
    phrases.sort(key=lambda phrase: phrase.start)
    assert all(one.end <= after.start for one, after in zip(phrases, phrases[1:], strict=False))
    assert all(len(one.text.split(" ")) <= max_words for one in phrases)
    assert not any(set(one.text) & set(",\n🙂") for one in phrases)
