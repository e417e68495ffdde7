"""The likely tier, decisions and survivors, through the command."""

import csv
import io
import json
import logging
import pickle
from pathlib import Path

import pytest
import srsly

from spacy_textsim import Index, TextsimError, compare, find_duplicates
from spacy_textsim.duplicates.summary import describe_precision
from tests.encoders import Letters

KETTLE, KETTLE_AGAIN = "Brewix KT-4410 kettle, steel, 1.7 litres", "brewix steel kettle KT4410 1.7L"
LAMP = "My lamp buzzes"
TEXTS = [KETTLE, LAMP, KETTLE_AGAIN, "my lamp buzzes!", KETTLE_AGAIN, "Owls hunt at night"]
ROWS = [
    {"id": id, "text": text, "votes": votes, "label": label}
    for id, text, votes, label in zip("abcdef", TEXTS, [1, 2, 3, 4, 10, 6], "xxyXyx", strict=True)
]


@pytest.fixture
def dedupe(textsim, caplog):
    srsly.write_jsonl("rows.jsonl", ROWS)
    caplog.set_level(logging.INFO, "spacy_textsim")

    def run(options="", file="rows.jsonl"):
        printed = textsim("dedupe", file, "--encoder", "none", *options.split())
        rows = list(map(json.loads, printed.splitlines()))
        return {name: [row[name] for row in rows] for name in rows[0]}

    return run


def test_likely_duplicates_get_their_own_columns(dedupe, nlp, caplog):
    columns = dedupe("--id-column id")
    assert columns["duplicate_of"] == [None, None, None, 2, 3, None]
    assert columns["likely_duplicate_of"] == [None, None, 1, None, None, None]
    assert columns["likely_duplicate_of_id"] == [None, None, "a", None, None, None]
    assert [bool(cell) for cell in columns["likely_differences"]] == [0, 0, 1, 0, 0, 0]
    assert "4 kept. The kept rows include 1 likely duplicate." in caplog.text
    frame = find_duplicates(nlp, TEXTS, encoder="none").to_frame().set_index("row")
    assert frame.loc[frame["likely_duplicate_of"].dropna(), "text"].tolist() == [KETTLE]
    for name in frame:
        assert frame[name].dropna().tolist() == list(filter(None, columns[name]))


@pytest.mark.parametrize(
    "options, kept",
    [
        ("--drop", "abcf"),
        ("--drop-likely", "abf"),
        ("--drop --drop-likely", "abf"),
        ("--drop --keep last", "adef"),
        ("--drop-likely --keep longest", "adf"),
        ("--drop-likely --keep-max votes", "def"),
    ],
)
def test_each_group_keeps_one_row(dedupe, caplog, options, kept):
    columns = dedupe(options)
    assert (list(columns), columns["id"]) == (list(ROWS[0]), list(kept))
    assert f", {len(kept)} kept." in caplog.text


def test_decisions_and_the_chosen_row_outrank_the_models_and_the_rule(dedupe, caplog):
    with Path("decided.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [
                ["text1", "text2", "label", "keep"],
                [KETTLE, KETTLE_AGAIN, "Yes", "text2"],
                [LAMP, "my lamp buzzes!", "no", ""],
                [LAMP, "A row that is gone", "no", ""],
            ]
        )
    assert dedupe("--decisions decided.csv --keep longest --drop")["id"] == list("bcdf")
    assert (
        "Read 3 decisions. In 1 of them, a text is in no row, such as 'A row that is gone'."
        in caplog.text
    )


@pytest.mark.parametrize("step", [1, -1])
def test_a_text_that_was_preferred_to_a_chosen_one_is_kept(nlp, step):
    decisions = [("tea", "rain", True, "rain"), ("rain", "owl", True, "owl")][::step]
    found = find_duplicates(nlp, ["tea", "rain", "owl"], decisions=decisions, encoder="none")
    assert (found.groups, found.decisions) == ([[2, 0, 1]], decisions)


def test_a_result_can_be_pickled_and_still_gives_its_columns(nlp):
    found = find_duplicates(nlp, TEXTS, encoder="none")
    assert pickle.loads(pickle.dumps(found)).to_frame().equals(found.to_frame())


def test_an_index_lends_its_named_encoder(nlp):
    (index := Index(nlp, encoder=Letters())).add(TEXTS[:2])
    settings = {"against": index, "verify": False, "threshold": 0.7}
    lent, named, plain = (
        find_duplicates(nlp, TEXTS[2:], encoder=encoder, **settings).scores.tolist()
        for encoder in (None, Letters(), "none")
    )
    assert lent == named != plain


def test_precision_has_wilsons_interval():
    # Newcombe's worked example, 81 of 263: 0.2553 to 0.3662.
    assert "precision of 31% (95% interval 26% to 37%)" in describe_precision(81, 263)[0]


def test_an_index_is_searched_like_its_file_and_gives_its_ids(textsim, dedupe, caplog):
    srsly.write_jsonl("old.jsonl", ROWS[:2])
    srsly.write_jsonl("new.jsonl", ROWS[2:])
    textsim("index", "old.jsonl", "--id-column", "id", "-o", "index")
    columns = dedupe("--against index", "new.jsonl")
    assert columns["duplicate_of_id"] == [None, "b", None, None]
    assert columns["likely_duplicate_of_id"] == ["a", None, "a", None]
    assert columns == dedupe("--against old.jsonl --id-column id --label-column label", "new.jsonl")
    assert "Labels conflict in 0 sure and 2 likely matches." in caplog.text


@pytest.mark.parametrize(
    "options, lines, message",
    [
        ("", "a,b,yes,|c,d,no,|b,a,no,", "d.csv: the decisions in rows 1, 3 contradict"),
        ("", "a,b,yes,text1|b,a,yes,text1", "d.csv: .* rows 1, 2 .* the text to keep"),
        ("", "a,b,yes,|c,d,maybe,", "d.csv: row 2: the label 'maybe'"),
        ("", "a,b,1,|c,,0,", "d.csv: row 2: a text is missing"),
        ("", "a,b,1,|c,d,4,", "d.csv: row 2: the label is 4"),
        ("", "a,b,yes,left", "d.csv: row 1: keep is 'left'"),
        ("", "a,b,no,text1", "d.csv: row 1: keep is filled"),
        ("-o d.csv", "a,b,no,", "would replace an input"),
        ("--keep-max label", "a,b,no,", "rows.jsonl: row 1: cannot choose the kept row by 'x'"),
        ("--against . --within id", "a,b,no,", "an index holds only texts and ids"),
        ("--against . --keep last", "a,b,no,", "conflict with --against"),
    ],
)
def test_bad_decisions_and_options_are_named(dedupe, options, lines, message):
    Path("d.csv").write_text("text1,text2,label,keep\n" + lines.replace("|", "\n"))
    with pytest.raises(TextsimError, match=message):
        dedupe(f"--decisions d.csv {options}")


def test_compare_gives_the_likely_score_on_request(textsim, nlp):
    (score,) = compare(nlp, [(KETTLE, KETTLE_AGAIN)], strict=False, encoder="none").tolist()
    options = "--likely", "--encoder", "none"
    assert f"{score:.3f}  likely score" in textsim("compare", KETTLE, KETTLE_AGAIN, *options)
    Path("pairs.csv").write_text(f'text1,text2\n"{KETTLE}",{KETTLE_AGAIN}\n')
    (row,) = csv.DictReader(io.StringIO(textsim("compare", "pairs.csv", *options)))
    assert float(row["likely_score"]) == pytest.approx(score, abs=1e-4)
