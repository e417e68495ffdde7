import numpy as np
import pytest

from spacy_textsim.pairs.alignment.reader import load_reader
from spacy_textsim.tables.table import Table
from spacy_textsim.tables.word_vectors import make_splitter


def read_keys(table, text, lang="en"):
    return load_reader(lang, table).read([text]).terms["key"].tolist()


@pytest.mark.parametrize(
    "spellings",
    [
        ["$1,000", "1000 dollars", "one thousand dollars", "USD 1000", "$1k", "$1,000.00"],
        ["3 May 2024", "May 3, 2024", "2024-05-03", "3rd of May 2024", "03.05.2024"],
        ["5pm", "5 p.m.", "17:00", "5:00 PM"],
        ["20kg", "20 kilos", "twenty kilograms"],
        ["2.5 million", "2,500,000"],
        ["twenty-one", "21"],
        ["twenty-first", "21st"],
        ["two hundred and five thousand three hundred", "205,300"],
        ["one thousand and two thousand", "1000 2000"],
        ["one hundred two hundred", "100 200"],
        ["a thirty second delay", "a 30 sec delay"],
        [".5 mg", "0.50 mg"],
        ["$-50", "-$50", "–50 dollars"],
        ["6' long", "6 feet long"],
        ["QX-4471", "qx4471"],
        ["wasn't", "wasn’t", "was not", "wasnt"],
        ["U.S.A.", "USA"],
    ],
)
def test_spellings_of_one_thing_give_the_same_terms(table, spellings):
    assert len({tuple(read_keys(table, text)) for text in spellings}) == 1


@pytest.mark.parametrize(
    "one, other",
    [
        ("version 3.10", "version 3.1"),
        ("-5 degrees", "5 degrees"),
        ("1.5", "15"),
        (".5 mg", "5 mg"),
        ("(-3%)", "(3%)"),
        ("offset=-5", "offset=5"),
        ("€5.000", "€5"),
        ("rows 1,2", "rows 1.2"),
        ("my 2nd order", "my 2 order"),
        ("two of three", "two and three"),
        ("20 lbs", "£20"),
        ("x != 5", "x = 5"),
        ("6 * 3", "6 / 3"),
        ("type O-", "type O"),
        ("6' long", '6" long'),
        ("Great :)", "Great :("),
        ("I rate it ***", "I rate it *****"),
        ("bit.ly/3xYzAb", "bit.ly/3XyZaB"),
        ("john-1@x.com", "john1@x.com"),
        ("007", "7"),
        ("03/05/2024", "05/03/2024"),
        ("one two", "three"),
        ("$5m", "5m"),
        ("C++", "C"),
        ("a@b.com", "a@b.org"),
    ],
)
def test_other_things_give_other_terms(table, one, other):
    assert read_keys(table, one) != read_keys(table, other)


def test_a_long_run_of_number_words_stays_small(table):
    assert len(read_keys(table, "hundred " * 2200)) == 2200


def test_russian_amounts():
    table = Table(make_splitter([], "ru"), np.ones((1, 1)), np.ones(1))
    assert read_keys(table, "5 млн рублей", "ru") == read_keys(table, "5 000 000 руб", "ru")
