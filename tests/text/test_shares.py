import tracemalloc

import pytest
import wordfreq

from spacy_textsim.text.shares import UNLISTED_SHARE, load_shares, read_shares


@pytest.mark.parametrize("lang, name", [("de", "de"), ("ru", "ru"), ("no", "nb")])
def test_every_share_is_wordfreqs(lang, name):
    expected, shares = wordfreq.get_frequency_dict(name, "small"), load_shares(lang)
    assert list(read_shares(lang).items()) == list(expected.items())
    assert list(map(shares.get, expected)) == list(expected.values())
    assert {shares.get(f"{word}§") for word in expected} == {UNLISTED_SHARE}


def test_a_language_without_a_list_has_no_words():
    assert not load_shares("hy") and load_shares("hy").get("և") == UNLISTED_SHARE


def test_a_loaded_list_keeps_no_strings():
    tracemalloc.start()
    shares = load_shares.__wrapped__("lv")
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 30 * len(shares)
