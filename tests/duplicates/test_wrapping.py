import json
import re

import pandas as pd
import pytest
import spacy

from spacy_textsim import find_duplicates
from spacy_textsim.duplicates.output import list_columns

SAID = "The printer on the second floor is jammed."
FOOTER = "\nNorvik Ltd | Follow us for news and offers from all our shops and warehouses"
GERMAN = [
    "Ich habe meine Karte verloren und möchte eine neue bestellen.",
    "Ich habe meine Karte verloren und ich möchte gern eine neue bestellen.",
]


@pytest.mark.parametrize(
    "wrapped",
    [
        "<p>The printer on the <b>second</b> floor&nbsp;is jammed.</p>",
        f'{SAID}<img width=1 src="https://px.example/7.gif">',
        f"Hi team,\n{SAID.lower()}\n\nKind regards\n\nSent from my Galaxy S21",
        f"{SAID}\n\nThis email is confidential and intended only for the named recipient.",
    ],
)
def test_wrapping_that_carries_nothing_may_differ_in_a_sure_duplicate(nlp, wrapped):
    assert find_duplicates(nlp, [SAID, wrapped]).groups == [[0, 1]]
    assert find_duplicates(nlp, [wrapped], against=["Fine", SAID]).duplicate_of.tolist() == [1]
    assert find_duplicates(nlp, [SAID, wrapped], raw=True).groups == []


@pytest.mark.parametrize(
    "one, other",
    [
        ("{}\nThanks,\nAda Lark", "{}\nThanks,\nBo Lind"),
        ("{} https://t.co/Ab3xK9", "{} https://t.co/aB3xK9"),
        ('<a href="https://a.example/1">{}</a>', '<a href="https://a.example/2">{}</a>'),
        ("{}", "RT @citydesk: {}"),
        ("{}", "<s>{}</s>"),
        (f"{{}}\n> {SAID * 3} One", f"{{}}\n> {SAID * 3} Two"),
    ],
)
@pytest.mark.parametrize("said", [SAID, "Any news?"])
def test_wrapping_that_tells_something_makes_a_likely_one(nlp, one, other, said):
    found = find_duplicates(nlp, [one.format(said), other.format(said), f"<p>{other.format(said)}"])
    assert (found.groups, found.likely_groups) == ([[1, 2]], [[0, 1]])
    assert list_columns(found)["likely_differences"][1].startswith("wrapping: ")


def test_one_complaint_from_many_senders_is_one_likely_group(nlp, tickets):
    texts = [f"{SAID}\n\nRegards,\nAda\n+44 20 7946 {number:04}" for number in range(150)]
    found = find_duplicates(nlp, texts + tickets[:50])
    assert list(range(150)) in found.likely_groups and (found.duplicate_of[:150] == -1).all()


def test_a_shared_footer_changes_no_answer(nlp, tickets):
    plain = find_duplicates(nlp, tickets)
    found = find_duplicates(nlp, [text + FOOTER for text in tickets])
    assert (found.groups, found.likely_groups) == (plain.groups, plain.likely_groups)
    assert "Set aside wrapping in 150 texts: footers" in repr(found)


def test_a_decision_names_texts_with_their_wrapping(nlp):
    texts = [SAID, f"<p>{SAID}</p>", "<b>Paper jam</b> upstairs", SAID]
    decisions = [(texts[0], texts[1], False), (texts[1], texts[2], True)]
    assert find_duplicates(nlp, texts, decisions=decisions).groups == [[0, 3], [1, 2]]


def test_the_page_marks_differences_in_the_originals(nlp):
    texts = [f"<div><b>{SAID}</b></div>", SAID.replace("jammed", "still jammed") + "<br>"]
    page = find_duplicates(nlp, texts).render_page()
    data = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])
    (((_, _, _, _, ((start, end, _),)),),) = (card[1] for card in data["lists"]["likely"])
    assert set(texts) == set(data["texts"]) and texts[1][start:end] == "still"
    assert "Examples of what was set aside" in page


def test_an_unknown_language_is_named_and_only_its_repeats_merge(nlp):
    found = find_duplicates(nlp, [*GERMAN, f"<p>{GERMAN[0]}</p>", SAID])
    assert (found.groups, found.likely_groups) == ([[0, 2]], [])
    assert "3 German" in repr(found)


def test_a_column_of_a_notebook():
    nlp, texts = spacy.blank("en"), pd.Series([SAID, None, SAID.upper()], index=list("abc"))
    found = find_duplicates(nlp, texts, ids=pd.Series([7, 8, 9]), labels=["it", None, "post"])
    frame = found.to_frame()
    assert frame.loc["c", ["duplicate_of", "duplicate_of_id"]].tolist() == [1, 7]
    assert found.list_kept().tolist() == [0, 1] and nlp.pipe_names == []
    assert repr(found).startswith("<Duplicates: 3 rows: 1 duplicate in 1 group")
    assert "Labels conflict in 1 sure" in found._repr_html_()
