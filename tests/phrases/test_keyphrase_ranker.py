import tracemalloc

import numpy as np
import pytest
import spacy
from hypothesis import example, given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_textsim import TextsimError
from spacy_textsim.phrases.extractor import list_keyphrases
from spacy_textsim.tables.word_vectors import build_word_table

ARTICLE = (
    "The city council approved a new tram line on Monday. The tram line links the airport with "
    "the old harbour, and replaces two crowded bus routes. Local shop owners fear long road "
    "closures, but the mayor promised cheap tickets, quiet electric trams and a tram depot."
)


def make_ranker(lang="en", **config):
    return spacy.blank(lang).add_pipe("keyphrase_ranker", config=config)


@pytest.fixture(scope="module")
def ranker():
    return make_ranker()


def list_texts(ranker, text):
    return [phrase.text for phrase in ranker.extract([text])[0]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("This is the bike I repair", {"bike"}),
        ("UNESCO listed Lake Ohrid.", {"UNESCO", "Lake Ohrid"}),
        (
            "We sell heat pumps, boilers (gas) and solar panels.",
            {"heat pumps", "boilers", "gas", "solar panels"},
        ),
        ("and so on", set()),
        ("?!", set()),
        ("The heat pump is loud. Are Heat Pumps loud? My heat pump is.", {"heat pump"}),
        ("I love the 🙂pizza🙂 at https://example.com/menu &amp; so does @ann", {"pizza"}),
        ("Broken screen\nBattery life is fine", {"Broken screen", "Battery life"}),
        ("We need real-time alerts for Moore's law", {"real-time alerts", "Moore's law"}),
        ("It has not arrived", {"not arrived"}),
        ("2024 15", set()),
        ("a C++ developer and a C# tutor", {"C++ developer", "C# tutor"}),
        ("The .NET runtime and ASP.NET on Disney+", {".NET runtime", "ASP.NET", "Disney+"}),
        ("the tax + the card.The fee", {"tax", "card", "fee"}),
        ("error 404 on iPhone 15", {"error 404", "iPhone 15"}),
        ("I paid the bank 20 euros and the shop 5%", {"bank", "euros", "shop"}),
    ],
)
def test_phrases_are_clean_spans_listed_once(text, expected):
    nlp = spacy.blank("en")
    nlp.add_pipe("keyphrase_ranker")
    doc = nlp(text)
    group = doc.spans["keyphrases"]
    assert sorted(span.text for span in group) == sorted(expected)
    assert group.attrs["scores"] == sorted(group.attrs["scores"], reverse=True)
    assert len(group.attrs["scores"]) == len(group)


@given(
    st.lists(st.sampled_from([*" Z9-.'(\n🙂é\u0301世İ", " card ", "pump"])).map("".join) | st.text()
)
@example("Ä\xa0\x80¹")
def test_any_text_gives_slices_that_do_not_overlap(ranker, text):
    phrases = sorted(ranker.extract([text])[0], key=lambda phrase: phrase.start)
    assert all(text[one.start : one.end] == one.text for one in phrases)
    assert all(one.text == one.text.lstrip(" -'(").rstrip(" -.'(") for one in phrases)
    assert all(one.end <= after.start for one, after in zip(phrases, phrases[1:], strict=False))
    assert np.isfinite([one.score for one in phrases]).all()


def test_a_score_alone_is_the_cosine_with_the_text(table):
    [[phrase]] = make_ranker(position=0, rarity=0).extract(["Where is my parcel?"])
    vectors = table.encode(["parcel", "Where is my parcel?"])
    assert phrase.score == pytest.approx(vectors[0] @ vectors[1], abs=1e-5)


def test_models_that_differ_in_a_number_are_both_listed(ranker):
    assert {"QX-4471", "QX-4472"} <= set(list_texts(ranker, "Is the QX-4471 like the QX-4472?"))


@pytest.mark.parametrize(
    "setting",
    [
        {"max_phrases": 3},
        {"max_words": 1},
        {"position": 5},
        {"rarity": -2},
        {"diversity": 0},
        {"verbs": True, "max_phrases": 30},
    ],
    ids=str,
)
def test_each_setting_takes_effect(setting):
    baseline = make_ranker(max_phrases=30 if "verbs" in setting else 10)
    assert list_texts(make_ranker(**setting), ARTICLE) != list_texts(baseline, ARTICLE)


def test_bad_settings_and_input_are_named(ranker):
    with pytest.raises(TextsimError, match="max_phrases"):
        make_ranker(max_phrases=0)
    with pytest.raises(TextsimError, match="list of texts"):
        ranker.extract("one text")
    with pytest.raises(TextsimError, match="Text 1 is 7"):
        ranker.extract(["a", 7])
    for unlinked in (make_ranker("de"), make_ranker(vectorizer="mine")):
        with pytest.raises(TextsimError, match="needs a sif_vectorizer"):
            unlinked.extract(["Haus"])


def test_tags_overrule_the_guess(ranker):
    words, tags = ["We", "repair", "bikes"], ["PRON", "NOUN", "VERB"]
    doc = Doc(spacy.blank("en").vocab, words, pos=tags)
    assert list_texts(ranker, doc.text) == ["bikes"]
    assert list_texts(ranker, doc) == list_texts(ranker, doc[1:]) == ["repair"]


def test_a_sign_that_is_tagged_apart_stays_with_its_name(ranker):
    words, tags = ["Bugs", "in", "C", "#"], ["NOUN", "ADP", "PROPN", "SYM"]
    doc = Doc(spacy.blank("en").vocab, words, [True, True, False, False], pos=tags)
    assert set(list_texts(ranker, doc)) == {"Bugs", "C#"}


def test_french_keeps_the_adjectives_after_a_noun():
    words = ["La", "pompe", "solaire", "thermique", "est", "bruyante"]
    doc = Doc(spacy.blank("fr").vocab, words, pos=["DET", "NOUN", "ADJ", "ADJ", "AUX", "ADJ"])
    assert list_texts(make_ranker(), doc) == ["pompe solaire thermique"]


def test_results_are_the_same_in_any_batch(ranker, tickets):
    texts = [*tickets, ARTICLE, "", "Cafe\u0301 latte"]
    assert ranker.extract(iter(texts * 30)) == [ranker.extract([text])[0] for text in texts] * 30


def test_a_long_text_takes_memory_in_proportion(ranker):
    peaks = []
    for count in (10_000, 100_000):
        text = " ".join(f"the pump{number} is" for number in range(count // 3))
        tracemalloc.start()
        assert len(list_texts(ranker, text)) == 10
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 15 * peaks[0]


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("ru", "Как оплатить счёт за горячую воду?", {"счёт", "горячую воду"}),
        ("ru", "Моя карта не работает", {"карта не работает"}),
        ("de", "Die Karte funktioniert nicht.", {"Karte funktioniert nicht"}),
        ("zh", "我的信用卡在北京丢了。", {"信用卡", "北京"}),
        ("de", "Die neue Heizung ist in dem alten Keller.", {"Heizung", "alten Keller"}),
    ],
)
def test_other_languages_use_the_linked_table(lang, text, expected):
    nlp = spacy.blank(lang)
    words = [token.text for token in nlp(text) if token.is_alpha]
    rows = np.random.default_rng(0).standard_normal((len(words), 32), np.float32)
    nlp.add_pipe("sif_vectorizer").table = build_word_table(words, rows, lang)
    assert set(list_keyphrases(nlp, [text])[0]) == expected
    assert list_keyphrases(nlp, [""]) == [[]]
    assert nlp.pipe_names == ["sif_vectorizer"]
    nlp.add_pipe("keyphrase_ranker")
    doc = nlp(text)
    assert {span.text for span in doc.spans["keyphrases"]} == expected


def test_the_listing_uses_a_pipelines_tags_and_its_ranker():
    @spacy.Language.component("last_word_is_a_noun", assigns=["token.pos"])
    def tag(doc):
        for token in doc:
            token.pos_ = "NOUN" if token.i == len(doc) - 1 else "ADP"
        return doc

    nlp = spacy.blank("en")
    nlp.add_pipe("keyphrase_ranker", config={"max_phrases": 2})
    assert len(list_keyphrases(nlp, [ARTICLE])[0]) == 2
    nlp.add_pipe("last_word_is_a_noun", first=True)
    nlp.max_length = 30
    found = list_keyphrases(nlp, ["The bike I repair", "This is the blue bike that I repair", ""])
    assert found == [["repair"], ["blue bike"], []]
