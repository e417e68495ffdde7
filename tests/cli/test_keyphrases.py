import json
from pathlib import Path

import pytest

from spacy_textsim import TextsimError

TICKETS = (
    "shop,text\n<i>North</i>,The heat pump and the boiler\n<i>North</i>,My Heat Pumps\n"
    "South,The boiler\nSouth,The heat pump needs x < 5 & <img src=x\n"
)


def read_lines(text):
    return list(map(json.loads, text.splitlines()))


def test_keyphrases_are_added_to_every_row(textsim):
    Path("in.csv").write_text("id,text\n007,UNESCO listed it.\n008,\n")
    textsim("keyphrases", "in.csv", "-o", "out.jsonl")
    assert read_lines(Path("out.jsonl").read_text()) == [
        {"id": "007", "text": "UNESCO listed it.", "keyphrases": ["UNESCO"]},
        {"id": "008", "text": "", "keyphrases": []},
    ]


def test_the_options_choose_the_phrases(textsim):
    text = "The boiler, the tap and pay as you go\n\nSent from my iPhone"
    Path("in.jsonl").write_text(json.dumps({"text": text}))
    Path("stop.txt").write_text("tap\n\nboiler\n")

    def run(*options):
        [row] = read_lines(textsim("keyphrases", "in.jsonl", *options))
        assert row["text"] == text
        return row["keyphrases"]

    assert run("--top", 1) == run()[:1]
    assert run("--stop-words", "stop.txt", "--keep", "pay as you go, tea") == ["pay as you go"]
    assert "iPhone" in set(run("--raw")) - set(run())


def test_the_summary_is_a_table_and_a_page(textsim):
    Path("in.csv").write_text(TICKETS)
    assert textsim("keyphrases", "in.csv", "--summary", "--top", 2).splitlines() == [
        "phrase,rows,share,variants",
        'heat pump,3,0.75,"[""Heat Pumps""]"',
        "boiler,2,0.5,[]",
    ]
    textsim(
        "keyphrases",
        *["in.csv", "--summary", "--by", "shop", "-o", "out.jsonl", "--report", "p.html"],
    )
    rows, page = read_lines(Path("out.jsonl").read_text()), Path("p.html").read_text()
    counts = {(row["group"], row["phrase"]): row["rows"] for row in rows}
    assert (counts["<i>North</i>", "heat pump"], counts["South", "heat pump"]) == (2, 1)
    assert "<mark>heat pump</mark>" in page and "&lt;i&gt;North" in page
    assert "<i>" not in page and "<img" not in page


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--by shop", "needs --summary"),
        ("--summary --by town", "town"),
        ("--stop-words missing.txt", "no such file"),
        ("--summary --workers 1", "--summary does not work on a cluster"),
    ],
)
def test_bad_options_are_named(textsim, options, cause):
    Path("in.csv").write_text(TICKETS)
    with pytest.raises(TextsimError, match=cause):
        textsim("keyphrases", "in.csv", "-o", "out.csv", *options.split())
    assert not Path("out.csv").exists()
