import numpy as np
import pytest
import spacy
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from spacy_textsim import SifTransformer, TextsimError
from spacy_textsim.classes.deciding_words import find_deciding_words
from spacy_textsim.classes.heads import fitter
from spacy_textsim.classes.verdicts import Verdicts
from spacy_textsim.vectors.replacement import replace_table
from tests.class_answers import classify_texts


def build(texts, labels, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("sif_vectorizer")
    return nlp, nlp.add_pipe("sif_classifier", config=config).fit(texts, labels)


@pytest.fixture(scope="module")
def fitted(tickets, ticket_labels):
    return build(tickets, ticket_labels)


@pytest.mark.parametrize("head", ["linear", "rbf"])
def test_it_learns_the_sample_and_docs_agree_with_the_bulk_call(head, tickets, ticket_labels):
    nlp, classifier = build(tickets, ticket_labels, head=head)
    assert classifier.classify(tickets) == ticket_labels
    doc = nlp("Give me my money back")
    assert doc._.predicted_label == "refund" == classifier.classify([doc.text])[0]
    assert sum(doc.cats.values()) == pytest.approx(1)
    assert classifier.classify([]) == []


def test_it_abstains_on_blank_texts_and_on_those_of_no_class(fitted):
    _, classifier = fitted
    others = ["Owls hunt voles at dusk", "Beethoven wrote nine symphonies", "Jupiter has moons"]
    assert classifier.classify(["", " ", "\U0001fae8"], abstention=0) == [None] * 3
    assert None not in classifier.classify(others, abstention=0)
    *refused, kept = classifier.classify([*others, "Refund me"], abstention=0.1)
    assert refused.count(None) >= 2 and kept == "refund"


def test_a_misspelt_word_counts_by_its_characters():
    _, classifier = build(["qwzrtplk one", "xvbnmghj one"], ["1", "2"])
    assert classifier.classify(["QWZRTPLKK", "xvbnmgh"]) == ["1", "2"]


def test_several_labels_a_text():
    things = {
        "fruit": ["apples", "pears", "plums"],
        "tools": ["hammers", "saws", "drills"],
        "pets": ["cats", "dogs"],
    }
    named = [(word, label) for label, words in things.items() for word in words]
    pairs = [(f"{a} and {b}", [x, y]) for a, x in named for b, y in named if a < b]
    nlp, _ = build(*zip(*pairs, strict=True))
    columns = classify_texts(nlp, ["dogs and saws", "pears and plums"])
    assert columns["predicted_labels"] == [["pets", "tools"], ["fruit"]]
    assert sum(nlp("dogs and saws").cats.values()) > 1.5


def test_the_words_that_decided_and_the_runners_up(fitted):
    texts = ["Hello, my Password does not work", ""]
    columns = classify_texts(fitted[0], texts, explain=True, top=2)
    assert [words[:1] for words in columns["deciding_words"]] == [["Password"], []]
    assert columns["top_labels"][0][0] == columns["predicted_label"][0] == "account"
    assert columns["top_confidences"][0][0] == columns["confidence"][0]


def test_explaining_a_long_text_reads_one_variant_at_a_time(fitted, tickets, monkeypatch):
    classifier, text, sizes = fitted[1], " ".join(tickets * 30), []

    def score_texts(texts, additions, score=classifier.score_texts):
        sizes.append(sum(map(len, texts)))
        return score(texts, additions)

    monkeypatch.setattr(classifier, "score_texts", score_texts)
    long, short = find_deciding_words(classifier, [text, "Hello, my Password does not work"])
    assert long and short[0] == "Password"
    assert max(sizes) < 3 * len(text)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([10, 10, 0, 0], [10, 0]),
        (np.array([True, True, False, False]), [True, False]),
        (np.array([3, np.nan, -1, -1], np.float32), [3, -1]),
        (["1", "1", 0.5, 0.5], ["1", 0.5]),
    ],
)
def test_labels_come_back_in_their_type_also_once_saved(labels, expected):
    nlp, classifier = build(["Refund me", "My money back", "Late parcel", "No delivery"], labels)
    classifier.from_bytes(classifier.to_bytes())
    found = classifier.classify(["Refund me", "Late parcel"])
    assert list(map(repr, found)) == list(map(repr, expected))
    assert set(nlp("Refund me").cats) == set(map(str, expected))
    assert nlp("Late parcel")._.predicted_label == expected[1]


def test_many_classes_choose_their_settings_on_some(tickets, ticket_labels, monkeypatch):
    monkeypatch.setattr(fitter, "MAX_TUNING_CLASSES", 3)
    _, classifier = build(tickets, ticket_labels, choices={"cost": [1e-4, 1.0]})
    assert classifier.cfg["cost"] == 1
    assert classifier.classify(tickets, abstention=0) == ticket_labels


def calibrate(scores, targets):
    verdicts = Verdicts.calibrate(scores, targets, targets.sum(axis=0), is_multilabel=False)
    return verdicts.add_thresholds(scores, targets)


def test_a_small_class_that_the_svm_undersells_is_lifted():
    rng, is_rare = np.random.default_rng(0), np.arange(1000) < 20
    margins = np.where(is_rare, -0.3, -1) + rng.normal(0, 0.1, 1000)
    scores, targets = np.stack([margins, -margins], axis=1), np.stack([is_rare, ~is_rare], axis=1)
    is_chosen = calibrate(scores, targets).to_probabilities(scores)[:, 0] > 0.5
    assert (scores[:, 0] < 0).all() and (is_chosen != is_rare).sum() <= 2


def test_one_row_with_two_labels_does_not_make_it_abstain_more(fitted, tickets, ticket_labels):
    _, classifier = build(tickets, [["delivery", "app"], *ticket_labels[1:]])
    likeliest = classifier.labels[classifier.predict(["Owls hunt voles"])[0].argmax()]
    assert classifier.classify(["Owls hunt voles"], abstention=0) == [likeliest]


def test_calibration_finds_the_true_temperature_and_a_precise_threshold():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(5000, 4))
    targets = np.eye(4, dtype=bool)[(2 * scores + rng.gumbel(size=scores.shape)).argmax(axis=1)]
    verdicts = calibrate(scores, targets)
    assert verdicts.slope == pytest.approx(2, abs=0.1)
    is_answered = verdicts.to_probabilities(scores).max(axis=1) >= verdicts.find_confidence(0.9)
    assert 0.9 <= targets[np.arange(5000), scores.argmax(axis=1)][is_answered].mean() < 0.91
    with pytest.raises(TextsimError, match="The best was"):
        calibrate(-scores, targets).find_confidence(0.9)


def test_an_unfitted_classifier_names_the_command():
    nlp = spacy.blank("en")
    nlp.add_pipe("sif_vectorizer")
    nlp.add_pipe("sif_classifier")
    for use in (lambda: nlp("text"), nlp.initialize, nlp.to_bytes):
        with pytest.raises(TextsimError, match="train classes"):
            use()


def test_a_changed_filter_or_table_is_noticed(tickets, ticket_labels, table):
    nlp = spacy.blank("en")
    vectorizer = nlp.add_pipe("sif_vectorizer")
    word_filter = nlp.add_pipe("variance_word_filter").fit(tickets, ticket_labels)
    classifier = nlp.add_pipe("sif_classifier", config={"word_filter": "variance_word_filter"})
    classifier.fit(tickets, ticket_labels)
    word_filter.fit(tickets[:50], ticket_labels[:50])
    with pytest.raises(TextsimError, match="another word filter"):
        classifier.classify(["text"])
    vectorizer.table = table.replace(table.rows, table.weights / 2)
    with pytest.raises(TextsimError, match="another table"):
        classifier.classify(["text"])
    replace_table(nlp, table)
    assert nlp.pipe_names == ["sif_vectorizer"]


@pytest.mark.parametrize(
    "config", [{"head": "tree"}, {"choices": {"gamma": [1.0]}}, {"abstention": 1.0}]
)
def test_bad_settings_are_named(config):
    with pytest.raises(TextsimError, match=next(iter(config))):
        build(["a", "b"], ["x", "y"], **config)


def test_the_transformer_works_in_a_grid_search(tickets, ticket_labels, table):
    pipeline = make_pipeline(SifTransformer(), LogisticRegression(C=30))
    search = GridSearchCV(pipeline, {"siftransformer__word_filter": [False, True]}, cv=2)
    assert search.fit(np.array(tickets), ticket_labels).cv_results_["mean_test_score"].min() > 0.6
    assert np.array_equal(SifTransformer(raw=True).fit_transform(tickets), table.encode(tickets))
    cutting = SifTransformer(word_filter=True, filter_config={"cut_rates": [0.5]})
    assert not np.allclose(cutting.fit_transform(tickets, ticket_labels), table.encode(tickets))
