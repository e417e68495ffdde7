import random

import numpy as np
import pytest
import spacy

import spacy_textsim as textsim
from spacy_textsim import TextsimError
from spacy_textsim.classes.answers import find_deciding_words
from spacy_textsim.tables.word_vectors import build_word_table

TEXTS = [
    f"please {verb} the {thing}"
    for thing in ("invoice", "parcel")
    for verb in ("send", "find", "check")
]
LABELS = ["billing"] * 3 + ["delivery"] * 3
# Of the seven words, the five that both classes use go.
HARD_CUT = {"cut_rates": [0.72], "powers": [0.0]}


def build(config, texts=TEXTS, labels=LABELS, **vectorizer):
    nlp = spacy.blank("en")
    nlp.add_pipe("sif_vectorizer", config=vectorizer)
    nlp.add_pipe("variance_word_filter", config=config).fit(texts, labels)
    return nlp


def test_tokens_are_marked_and_the_text_is_left_alone():
    doc = build(HARD_CUT)("Please send the Invoice, the new one")
    assert [token.text for token in doc if not token._.is_filtered] == [
        "Invoice",
        ",",
        "new",
        "one",
    ]
    assert doc.text == "Please send the Invoice, the new one"


def test_keywords_count_repeats_and_class_words_mark_their_class():
    nlp = build(HARD_CUT)
    doc = nlp("The invoice, the Parcel, the parcel")
    keywords = doc.spans["keywords"]
    assert [span.text for span in keywords] == ["Parcel", "invoice"]
    assert keywords.attrs["scores"][0] == pytest.approx(2 * keywords.attrs["scores"][1])
    marks = nlp.get_pipe("variance_word_filter").class_words
    assert marks == {"billing": ["invoice"], "delivery": ["parcel"]}


def test_a_vectorizer_that_names_it_leaves_out_whole_words_of_many_pieces(table):
    texts = [f"zorblatquenx {text}" for text in TEXTS]
    nlp = build({"cut_rates": [0.75], "powers": [0.0]}, texts, word_filter="variance_word_filter")
    expected = table.encode(["invoice"])[0]
    assert len(table.splitter.split(["zorblatquenx"]).ids) > 1
    assert nlp(texts[0])._.sif_vector == pytest.approx(expected, abs=1e-6)
    assert nlp.get_pipe("sif_vectorizer").encode(texts)[0] == pytest.approx(expected, abs=1e-6)
    # A text whose words are all filtered keeps them.
    assert nlp("please send")._.sif_vector == pytest.approx(
        table.encode(["please send"])[0], abs=1e-6
    )


def test_it_shifts_neither_plain_vectors_nor_search_nor_the_scorer(nlp, table):
    assert np.array_equal(build(HARD_CUT)(TEXTS[0])._.sif_vector, table.encode(TEXTS[:1])[0])
    filtered = build(HARD_CUT, word_filter="variance_word_filter")
    filtered.add_pipe("paraphrase_scorer")
    results = []
    for pipeline in (nlp, filtered):
        index = textsim.Index(pipeline)
        index.add(TEXTS)
        results.append(
            (index.search(["send it"], k=3), textsim.compare(pipeline, [TEXTS[:2]]).tolist())
        )
    assert results[0] == results[1]


def make_noisy_texts(tickets, marks):
    """One word tells the class, among many that tell nothing."""
    rng, words = random.Random(0), " ".join(tickets).split()
    labels = [rng.choice("ab") for _ in range(400)]
    return [" ".join([marks[label], *rng.sample(words, 80)]) for label in labels], labels


def test_it_filters_only_where_held_out_texts_gain(tickets):
    helped = build({}, *make_noisy_texts(tickets, {"a": "upon", "b": "onto"}))
    cfg = helped.get_pipe("variance_word_filter").cfg
    assert cfg["accuracies"][0] > cfg["unfiltered_accuracy"] + 0.1
    # With random labels, statistics that saw the held-out texts would seem to help.
    cfg = (
        build({}, *make_noisy_texts(tickets, {"a": "", "b": ""}))
        .get_pipe("variance_word_filter")
        .cfg
    )
    assert (cfg["cut"], cfg["power"]) == (0, 0)
    assert max(cfg["accuracies"]) < 0.6


def test_one_word_under_two_labels_gives_finite_scores():
    nlp = build({}, ["sale sale sale"] * 2, ["a", "b"])
    assert np.isfinite(nlp.get_pipe("variance_word_filter").scores.variance_weights).all()
    assert not nlp("sale").spans["keywords"]


def test_the_wrong_order_is_an_error():
    nlp = spacy.blank("en")
    nlp.add_pipe("sif_vectorizer")
    classifier = nlp.add_pipe("sif_classifier", config={"word_filter": "variance_word_filter"})
    nlp.add_pipe("variance_word_filter").fit(TEXTS, LABELS)
    with pytest.raises(TextsimError, match="variance_word_filter.*before"):
        classifier.fit(TEXTS, LABELS)
    with pytest.raises(TextsimError, match="sif_vectorizer.*before"):
        nlp.add_pipe("variance_word_filter", "early", first=True, config={"key": "k"}).fit(
            TEXTS, LABELS
        )


@pytest.mark.parametrize(
    "config", [{"cut_rates": [0.5, 0.1]}, {"powers": []}, {"rbf_probe": {"cost": 1.0}}]
)
def test_bad_settings_are_named(config):
    with pytest.raises(TextsimError, match=next(iter(config))):
        build(config)


def test_chinese_is_shown_in_words():
    texts = [f"{start}{wish}" for wish in ("退款", "发货") for start in ("请", "怎么", "还没")]
    nlp, characters = spacy.blank("zh"), sorted(set("".join(texts)))
    nlp.add_pipe("sif_vectorizer").table = build_word_table(
        characters, np.eye(len(characters)), "zh"
    )
    word_filter = nlp.add_pipe("variance_word_filter").fit(texts, LABELS)
    classifier = nlp.add_pipe("sif_classifier").fit(texts, LABELS)
    assert word_filter.class_words == {"billing": ["退款"], "delivery": ["发货"]}
    docs = nlp("请发货"), nlp("")
    assert [[span.text for span in doc.spans["keywords"]] for doc in docs] == [["发货"], []]
    assert find_deciding_words(classifier, ["请发货"])[0][0] == "发货"


def test_a_small_dev_set_gives_way_to_the_folds(tickets, ticket_labels):
    def fit(dev, **config):
        own = spacy.blank("en")
        own.add_pipe("sif_vectorizer")
        word_filter = own.add_pipe("variance_word_filter", config=config)
        return word_filter.fit(tickets, ticket_labels, dev).cfg

    dev = tickets[:5], ticket_labels[:5]
    assert fit(dev) == fit(None) != fit(dev, min_dev_texts=0)
