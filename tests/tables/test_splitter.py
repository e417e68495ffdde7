import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from spacy_textsim.tables.splitter import Splitter
from spacy_textsim.tables.word_vectors import list_words, make_splitter

PIECES = [*"abeйие中文é!'İßσς", "ab", "##b", "##ab", "##e", "##й", "мой", "##́", "i", "한"]
TRICKY = (
    "abeAÉéİßΣẞǅ й и\u0306Ёё中文한\u1112\u1161\u11ab!'’.\t\n\x00\xad\u200b\u0301\u0323\ufe0f🙂≠[]"
    "\u20e3\u093e\u094d\U0001fae9"
)
PHRASES = st.sampled_from(["[UNK]", "[CLS]", "ab" * 50, "a" + "b" * 100, "##b"])
TEXTS = st.lists(st.text(TRICKY) | st.text(max_size=3) | PHRASES, max_size=4).map("".join)


def make_bert_splitter(lowercase):
    vocabulary = {piece: row for row, piece in enumerate(["[UNK]", "[CLS]", *PIECES])}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=lowercase)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.add_special_tokens(["[UNK]", "[CLS]"])
    return Splitter(tokenizer.to_str())


SPLITTERS = {
    "en": make_splitter(PIECES, "en"),
    "ru": make_splitter(PIECES, "ru"),
    "whole words": make_splitter(["ab", "мой", "中"], "zh"),
    "BERT": make_bert_splitter(True),
    "cased BERT": make_bert_splitter(False),
}


def check_ids(splitter, texts):
    assert splitter.characters is not None
    words = splitter.split(texts)
    expected = splitter.tokenizer.encode_batch(texts, add_special_tokens=False)
    assert [words.get_ids(at).tolist() for at in range(len(texts))] == [one.ids for one in expected]


@pytest.mark.parametrize("name", SPLITTERS)
@settings(max_examples=200)
@given(st.lists(TEXTS, max_size=4))
def test_ids_equal_the_librarys(name, texts):
    check_ids(SPLITTERS[name], texts)


def test_ids_equal_the_librarys_for_code_points_all_over_unicode(table):
    codes = [*range(0x3400), *range(0x3400, 0xD800, 37), *range(0xE000, sys.maxunicode, 211)]
    check_ids(table.splitter, [f"re{chr(code)}d {chr(code)}" for code in codes])


def test_ids_equal_the_librarys_on_real_texts(table, tickets):
    check_ids(table.splitter, tickets)


@pytest.mark.parametrize("text", ["  Hello, wörld!", "  Hello, wo\u0308rld!"])
def test_offsets_point_into_the_users_text(table, text):
    words = table.splitter.split([text])
    assert [text[start:end] for start, end in words.offsets[slice(*words.ranges[0])]] == [
        "Hello",
        ",",
        text[9:-1],
        "!",
    ]


def test_stress_marks_need_no_library(monkeypatch):
    splitter = make_splitter(["дорога", "ѓ"], "ru")
    assert splitter.split(["г\u0301"]).ids.tolist() == [2]
    monkeypatch.setattr(splitter, "tokenizer", None)
    assert splitter.split(["Доро\u0301га дорога\u0301"]).ids.tolist() == [1, 1]


@pytest.mark.parametrize(
    "word", ["한국어", "Vie\u0323\u0302t", "भाई", "नमस्कार", "1\ufe0f\u20e3", "x\U0001fae9"]
)
def test_no_script_sends_a_whole_text_to_the_library(monkeypatch, word):
    splitter, texts = make_splitter(PIECES, "en"), ["e", f"\u0301 ab ({word}) 中 {word}"]
    expected = splitter._find_words_with_library(texts)
    monkeypatch.setattr(splitter, "tokenizer", None)
    words = splitter.split(texts)
    assert [part.tolist() for part in words] == [part.tolist() for part in expected]


def test_half_an_emoji_is_read(table):
    assert table.encode(["card \ud83d", "ca\u0301rd \ud83d"]) == pytest.approx(
        table.encode(["card"] * 2)
    )


def test_russian_keeps_short_i_and_reads_yo_as_ye():
    assert list_words(["Мой мои ЁЖ"], "ru") == [["мой", "мои", "еж"]]
