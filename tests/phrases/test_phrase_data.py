import pytest
import spacy

from spacy_textsim import TextsimError
from spacy_textsim.phrases.training.hashtags import read_hashtags
from spacy_textsim.phrases.training.labelled_phrases import make_phrase_docs
from spacy_textsim.phrases.training.rows import parse_phrases
from spacy_textsim.phrases.training.tagger import hold_out


@pytest.mark.parametrize(
    ("lang", "post", "text", "tags"),
    [
        ("en", "Ran the  #NYCMarathon2024!", "ran the nyc marathon 2024!", ["nyc marathon 2024"]),
        (
            "en",
            "Wow#heat_pump#ilovemydog",
            "wow heat pump i love my dog",
            ["heat pump", "i love my dog"],
        ),
        ("en", "On #YouTube (#zorblat)", "on youtube (zorblat)", ["youtube", "zorblat"]),
        ("en", "We&#39;re #1 http://a.io/#top", "we're #1 http://a.io/#top", []),
        (
            "ru",
            "Ура, #первыйснег #НижнийНовгород",
            "ура, первый снег нижний новгород",
            ["первый снег", "нижний новгород"],
        ),
        ("zh", "我们 #环保出行# 很好", "我们环保出行很好", ["环保出行"]),
        ("zh", "#NBA#湖人队赢了#NBA总决赛#MVP", "nba湖人队赢了nba总决赛mvp", ["nba", "nba总决赛"]),
        ("zh", "#你好，李焕英#太好看了", "你好，李焕英太好看了", ["你好，李焕英"]),
        ("zh", "#iPhone 15发布#Pro很贵", "iphone 15发布pro很贵", ["iphone 15发布"]),
        ("zh", "#美食 今天很好#旅行 #摄影", "美食今天很好旅行摄影", ["美食", "旅行", "摄影"]),
    ],
)
def test_hashtags_leave_no_sign_case_or_spacing(lang, post, text, tags):
    assert read_hashtags([post], lang) == ([text], [tags])


def test_a_tag_is_spelled_as_the_posts_spell_the_plain_word():
    assert read_hashtags(["#SunDrop"], "en")[1] == [["sun drop"]]
    assert read_hashtags(["#SunDrop", "Sundrop", "my sundrop"], "en")[1][0] == ["sundrop"]


@pytest.mark.parametrize(
    ("lang", "text", "phrases", "found"),
    [
        ("en", "Heat pumps: a heat  pump", ["heat pump", "eat"], ["Heat pumps", "heat  pump"]),
        ("ru", "Оплата банковскими картами", ["банковская карта", "ата"], ["банковскими картами"]),
        ("zh", "我想申请信用卡", ["信用卡", "贷款"], ["信用卡"]),
    ],
)
def test_phrases_are_found_by_form_or_lemma_or_counted(lang, text, phrases, found, caplog):
    (doc,) = make_phrase_docs([text], [phrases], spacy.blank(lang), "a.csv")
    assert [span.text for span in doc.spans["keyphrases"]] == found
    assert "a.csv: 1 of 2 phrases" in caplog.text


@pytest.mark.parametrize(
    "cell", [["a, b", "c"], '["a, b", "c"]', "['a, b', 'c']", "a, b; c;", "a, b|c"]
)
def test_a_cell_lists_phrases_in_any_usual_way(cell):
    assert parse_phrases([cell, None, "", 7], "a.csv") == [["a, b", "c"], [], [], ["7"]]


def test_a_nested_cell_is_refused():
    with pytest.raises(TextsimError, match=r"a\.json: row 2"):
        parse_phrases([[], [{"text": "a"}]], "a.json")


def test_retweets_stay_on_one_side(nlp, tickets):
    texts = [f"{text} @user{number}" for number in range(3) for text in tickets[:30]]
    docs = make_phrase_docs(texts, [text.split()[:1] for text in texts], nlp, "a")
    training, dev = ({doc.text[:-1] for doc in part} for part in hold_out(docs, "en", "a"))
    assert dev
    assert not training & dev


def test_a_stray_sign_does_not_change_the_separator():
    cells = ["heat pump, boiler", "tax, refund", "AT&amp;T, bill"]
    assert parse_phrases(cells, "a.csv")[::2] == [["heat pump", "boiler"], ["AT&amp;T", "bill"]]
