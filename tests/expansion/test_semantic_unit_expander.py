import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_textsim import TextsimError
from spacy_textsim.expansion.semantic_unit_expander import expand_query
from spacy_textsim.tables.word_vectors import build_word_table
from tests.expansion.test_units import CHINESE, RUSSIAN
from tests.parsed_samples import make_expanding, parse

BOATS = {"boat": [1, 0, 0], "ship": [4, 3, 0], "car": [0, 0, 1]}


def list_words(expansion):
    return [word for word, _ in expansion]


def list_units(doc):
    return [unit.text for unit in doc.spans["semantic_units"]]


def test_each_unit_gets_its_nearest_words_and_the_text_stays():
    nlp, expander = make_expanding(k=8)
    doc = nlp("The  boats and the allergy")
    assert doc.text == "The  boats and the allergy" and list_units(doc) == ["boats", "allergy"]
    for unit, expansion in zip(list_units(doc), doc._.expansions, strict=True):
        words, weights = zip(*expansion, strict=True)
        cosines = expander.table.encode(words) @ expander.table.encode([unit])[0]
        assert len(set(words)) == 8 and all(map(str.isalpha, words))
        assert list(weights) == sorted(weights, reverse=True)
        assert np.allclose(weights, cosines, atol=0.01)


@pytest.mark.parametrize(
    ("word", "forms"),
    [
        ("Boats", {"boat", "boats", "boating"}),
        ("cancel", {"cancel", "cancelled", "cancelling", "canceled"}),
        ("carbonara", {"carbon"}),
        ("paid", {"pay", "pays", "paying", "paid"}),
    ],
)
def test_no_form_of_the_unit_comes_back(word, forms):
    words = set(list_words(make_expanding()[1].expand(word)))
    assert len(words) > 10 and not words & forms


def test_a_table_of_three_words_gives_the_other_two():
    (expansion,) = make_expanding(BOATS, k=5)[0]("boat")._.expansions
    assert expansion == [("ship", pytest.approx(0.8, abs=0.02)), ("car", 0)]
    assert list_words(make_expanding(BOATS, min_similarity=0.5)[1].expand("boat")) == ["ship"]
    assert list_words(make_expanding(BOATS, k=1, vocabulary_size=1)[1].expand("boat")) == ["car"]


def test_phrases_are_offered_and_a_word_only_in_one_form():
    vectors = {**BOATS, "Ships": [3, 3, 0], "Sailing_Vessel": [9, 1, 0], "Boat": [1, 0, 0]}
    expander = make_expanding(vectors)[1]
    assert list_words(expander.expand("boat")) == ["sailing vessel", "ship", "car"]


def test_neighbours_do_not_depend_on_what_ran_before(tickets, monkeypatch):
    monkeypatch.setattr("spacy_textsim.expansion.thesaurus.CACHED_UNITS", 20)
    first = make_expanding()[0]("boat")._.expansions
    nlp, expander = make_expanding()
    docs = list(nlp.pipe([*tickets[:100], "boat"], batch_size=7))
    assert docs[-1]._.expansions == first and len(expander.thesaurus.cache) <= 40


def test_russian_and_chinese_are_expanded():
    vectors = {"счет": [1, 0], "счета": [1, 0.1], "квитанция": [1, 0.2], "воду": [0, 1]}
    nlp, expander = make_expanding(vectors, "ru", min_unit_weight=0.0)
    doc = expander(parse(nlp.vocab, RUSSIAN))
    assert list_units(doc) == ["счёт", "воду"]
    assert list_words(doc._.expansions[0]) == ["квитанция", "воду"]
    nlp, expander = make_expanding(dict(zip("公司企业", np.eye(4) + 1, strict=True)), "zh")
    words = list_words(expander(parse(nlp.vocab, CHINESE))._.expansions[0])
    assert "企业" in words and "公司" not in words and min(map(len, words)) > 1


def test_a_typo_is_expanded_as_the_word_meant():
    assert make_expanding()[1].expand("pasword")[0][0] == "password"
    assert dict(make_expanding(correct_spelling=False)[1].expand("alelrgy")).get("allergy") is None


def test_a_name_that_the_table_lacks_adds_nothing():
    nlp, expander = make_expanding()
    assert not any(map(expander.expand, ["Revolut", "Vinted", "Kubernetes", "XERO"]))
    assert expander.expand("Revolut card") == expander.expand("card")
    assert list_units(nlp("Wix and Netflix")) == ["Netflix"]


def test_a_common_word_is_left_out_beside_a_rare_one():
    nlp, text = make_expanding()[0], "kids with salmonella"
    assert list_units(nlp(text)) == ["salmonella"] and list_units(nlp("kids")) == ["kids"]
    assert list_units(make_expanding(min_unit_weight=0.0)[0](text)) == ["kids", "salmonella"]


def test_a_filter_chooses_the_units_unless_it_cuts_them_all():
    nlp, expander = make_expanding()
    kept = expander.table.look_up(["kids"]).words.hashes

    class OnlyKids:
        def weigh(self, words):
            return np.isin(words.hashes, kept).astype(np.float32)

    expander.word_filter = OnlyKids()
    assert list_units(nlp("kids with salmonella")) == ["kids"]
    assert list_units(nlp("salmonella")) == ["salmonella"]


@pytest.mark.parametrize("text", ["", " ", "and so on ?!", "zorblat"])
def test_no_unit_or_no_known_word_gives_an_empty_result(text):
    doc = make_expanding(BOATS)[0](text)
    assert doc._.expansions == [] and list_units(doc) == []


def test_what_is_missing_is_named():
    nlp, _ = make_expanding(BOATS, word_filter="variance_word_filter")
    with pytest.raises(TextsimError, match="needs a variance_word_filter"):
        nlp("boat")
    with pytest.raises(TextsimError, match="a parser or a tagger"):
        nlp("boat", disable=["toy_tagger"])
    bare = spacy.blank("en")
    bare.add_pipe("semantic_unit_expander")
    with pytest.raises(TextsimError, match="needs a sif_vectorizer"):
        bare("boat")


@pytest.mark.parametrize(
    "settings",
    [{"k": 0}, {"min_similarity": 2.0}, {"min_unit_weight": -1.0}, {"vocabulary_size": 3}],
)
def test_bad_settings_are_named(settings):
    with pytest.raises(TextsimError, match=next(iter(settings))):
        make_expanding(**settings)


def test_a_new_table_is_followed():
    nlp, expander = make_expanding(BOATS)
    nlp("boat")
    nlp.get_pipe("sif_vectorizer").table = build_word_table(["boat", "raft"], np.ones((2, 2)), "en")
    assert list_words(expander.expand("boat")) == ["raft"]


def test_expansions_can_be_set_and_survive_saving():
    nlp, _ = make_expanding(BOATS)
    doc, written = nlp("boat or car"), Doc(nlp.vocab, ["raft"])
    written._.expansions = [[("log raft", 0.5)], []]
    stored = DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc, written]).to_bytes())
    copies = [copy._.expansions for copy in stored.get_docs(nlp.vocab)]
    assert copies == [doc._.expansions, [[("log raft", 0.5)], []]]


def test_a_query_holds_the_own_words_and_lighter_expansions():
    nlp, _ = make_expanding(BOATS)
    wanted = {"boat": 1, "zorblat": 1, "ship": pytest.approx(0.4, abs=0.01)}
    for text in ("Is the Boat a zorblat?", nlp.make_doc("Is the Boat a zorblat?")):
        assert list(expand_query(nlp, text).items()) == list(wanted.items())
    assert expand_query(nlp, "boat", k=0) == {"boat": 1} and expand_query(nlp, "") == {}
    with pytest.raises(TextsimError, match="no expander"):
        expand_query(spacy.blank("en"), "boat")
