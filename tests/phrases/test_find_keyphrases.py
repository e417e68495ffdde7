import unicodedata

import pytest
import spacy

from spacy_textsim import TextsimError
from spacy_textsim.phrases.extractor import find_keyphrases, list_keyphrases

WRAPPED = (
    '<div style="font-family: Arial"><p>Hi team,</p><p>My caf&eacute; card is <b>not</b> working '
    "at the airport</p></div>\n\nSent from my iPhone"
)
GERMAN = "Meine Karte funktioniert seit gestern nicht mehr und ich weiß nicht warum"


@pytest.fixture(scope="module")
def blank():
    return spacy.blank("en")


def list_rows(found):
    return found.list_columns()["keyphrases"]


def test_phrases_are_what_the_text_says_and_point_into_the_original(blank):
    [phrases] = find_keyphrases(blank, [WRAPPED]).phrases
    assert {(one.text, WRAPPED[one.start : one.end]) for one in phrases} == {
        ("café card is not working", "caf&eacute; card is <b>not</b> working"),
        ("airport", "airport"),
    }
    assert "iPhone" in list_rows(find_keyphrases(blank, [WRAPPED], raw=True))[0]
    assert blank.pipe_names == []


@pytest.mark.parametrize("raw", [False, True])
def test_the_component_cleans_unless_it_is_raw_also_once_saved(raw):
    nlp = spacy.blank("en")
    ranker = nlp.add_pipe("keyphrase_ranker", config={"raw": raw})
    ranker.from_bytes(ranker.to_bytes())
    doc = nlp(WRAPPED)
    assert doc.text == WRAPPED
    assert ("iPhone" in [span.text for span in doc.spans["keyphrases"]]) == raw
    assert all(WRAPPED[one.start : one.end] == one.text for one in ranker.extract([WRAPPED])[0])


def test_no_phrase_joins_the_two_sides_of_a_link(blank):
    [phrases] = list_keyphrases(blank, ["Heat pump http://t.co/a1B2c3 solar panels"])
    assert set(phrases) == {"Heat pump", "solar panels"}


def test_only_the_whole_file_job_learns_what_recurs(blank, tickets):
    texts = [f"{text}\n\nOakfield Garden Centre, growing with you since 1982" for text in tickets]
    assert "Oakfield" not in str(list_rows(find_keyphrases(blank, texts)))
    assert list_keyphrases(blank, texts)[:1] == list_keyphrases(blank, texts[:1])


def test_foreign_rows_get_no_phrases_and_a_foreign_file_is_refused(blank, tickets):
    found = find_keyphrases(blank, [GERMAN, *tickets[:9]])
    assert found.phrases[0] == [] != found.phrases[1]
    assert "German" in found.content.notes[0]
    with pytest.raises(TextsimError, match="German.*--encoder"):
        find_keyphrases(blank, [GERMAN] * 9)


def test_stop_words_and_phrases_to_keep(blank):
    text = "Acme's heat pump and the Acme boiler use pay as you go. Thank you, customer service"
    lists = {"stop_words": ["ACME", "customer service"], "keep": ["Pay as you go", "pay"]}
    [phrases] = list_keyphrases(blank, [text], **lists)
    assert phrases[0] == "pay as you go"
    assert {"heat pump"} < set(phrases)
    assert not any(word in str(phrases) for word in ("Acme", "service"))
    assert list_keyphrases(blank, [text], top=1, **lists) == [phrases[:1]]
    doc = spacy.blank("en").add_pipe("keyphrase_ranker", config=lists)(blank(text))
    assert [span.text for span in doc.spans["keyphrases"]] == phrases
    with pytest.raises(TextsimError, match="`keep` takes a list"):
        list_keyphrases(blank, [text], keep="pay")


def test_a_pandas_column_keeps_its_index(blank):
    pd = pytest.importorskip("pandas")
    found = find_keyphrases(blank, pd.Series(["Where is my parcel?", None], index=["a", "b"]))
    assert found.to_frame()["keyphrases"].to_dict() == {"a": ["parcel"], "b": []}
    assert repr(found) == "<Keyphrases: 1 of 2 rows have key phrases.>"
    assert "Where is my parcel?" in found._repr_html_()


@pytest.mark.parametrize(
    "texts",
    [
        ["The heat pump", "My Heat Pumps", "a heat-pump"],
        ["The Wi-Fi", "Our wifi"],
        ["card not working", "My cards don't work", "The card is still not working"],
        ["The ATM", "The ATMs"],
    ],
)
def test_variants_are_joined(blank, texts):
    [count] = find_keyphrases(blank, texts).to_summary().counts
    assert (count.rows, len(count.variants)) == (list(range(len(texts))), len(texts) - 1)


@pytest.mark.parametrize(
    "texts",
    [
        ["My card", "My card is not working"],
        ["The booking", "The book"],
        ["In C++", "In C#"],
        ["type 1 diabetes", "type 2 diabetes"],
        ["It is on Windows", "It is in Windows", "A window"],
    ],
)
def test_other_phrases_stay_apart(blank, texts):
    assert len(find_keyphrases(blank, texts).to_summary().counts) == 2


def test_the_summary_counts_rows_for_each_value(blank):
    found = find_keyphrases(blank, ["A fee and fees", "The fee", "The seat", "The fee"])
    assert found.to_summary(by=[7, 7, 7, None], top=1).list_columns() == {
        "group": [7, None],
        "phrase": ["fee", "fee"],
        "rows": [2, 1],
        "share": [0.666667, 1],
        "variants": [found.to_summary().counts[0].variants] * 2,
    }
    with pytest.raises(TextsimError, match="each of the 4 texts"):
        found.to_summary(by=[1])
    assert find_keyphrases(blank, []).to_summary(by=[]).list_columns()["rows"] == []


def test_accents_that_stand_apart_and_groups_in_another_case_count_alike(blank):
    text = "José García ordered the soufflé"
    found = find_keyphrases(blank, [text, unicodedata.normalize("NFD", text)])
    (group,) = found.to_summary(by=["Front desk", "front  desk "]).groups
    counted = {count.phrase: count.rows for count in group.counts}
    assert counted == {"José García": [0, 1], "soufflé": [0, 1]}
