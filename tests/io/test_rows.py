import numpy as np
import pytest

from spacy_textsim.core.errors import TextsimError
from spacy_textsim.io.rows import Rows

TICKETS = Rows.from_columns(
    {
        "id": [1, 2],
        "sent": ["2024-01-02 10:00", "2024-01-03 11:00"],
        " Subject": ["Late card", None],
        "body": ["It has not come", "我的卡还没有到"],
    }
)


def test_columns_are_joined_and_matched_in_any_case():
    assert TICKETS.texts(["subject", "BODY"]) == ["Late card\nIt has not come", "我的卡还没有到"]
    assert TICKETS.values("subject") == ["Late card", None]
    assert TICKETS.has_column("ID") and not TICKETS.has_column("text")


def test_two_obvious_columns_are_a_pair_and_not_a_text():
    assert TICKETS.text_pairs() == [("Late card", "It has not come"), ("", "我的卡还没有到")]
    with pytest.raises(TextsimError, match="--column.*'id', 'sent', ' Subject', 'body'"):
        TICKETS.texts()


def test_default_names_come_first():
    rows = TICKETS.with_columns(TEXT2="bd", text1="ac", Text="xy")
    assert (rows.texts(), rows.text_pairs()) == (["x", "y"], [("a", "b"), ("c", "d")])


def test_unusable_columns(read):
    with pytest.raises(TextsimError, match="no columns are named 'label'"):
        TICKETS.values("label")
    with pytest.raises(TextsimError, match="--column twice"):
        TICKETS.text_pairs(["body"])
    with pytest.raises(TextsimError, match="2 columns are named 'text'"):
        read("a.csv", "text,text\na,b\n").texts()
    with pytest.raises(TextsimError, match="row 2: 'text' holds list"):
        read("a.json", '[{"text": "a"}, {"text": ["b"]}]').texts()


def test_an_added_column_never_replaces_one(caplog):
    rows = TICKETS.with_columns(id=np.array([8, 9])).take(np.array([1]))
    assert (len(rows), rows.values("id"), rows.values("id_2")) == (1, [2], [9])
    assert "id_2" in caplog.text


def test_an_added_column_has_a_cell_for_each_row():
    with pytest.raises(ValueError, match="differ in length"):
        TICKETS.with_columns(score=[1])
