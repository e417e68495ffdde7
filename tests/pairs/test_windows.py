import numpy as np
import pytest
from tokenizers import processors

from spacy_textsim.pairs.layers.windows import (
    FIRST,
    PIECE,
    SECOND,
    SHARED,
    SIDE,
    SPECIAL,
    cut_windows,
    group_by_length,
)
from spacy_textsim.tables.tokenizer import build_tokenizer

WORDS = [f"w{number}" for number in range(100)]
TOKENIZER = build_tokenizer(["[CLS]", "[SEP]", *WORDS], "en")
TOKENIZER.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))


@pytest.mark.parametrize("sizes", [(0, 0), (6, 7), (7, 7), (100, 0), (1, 100), (43, 56)])
def test_windows_fit_and_hold_every_piece_in_order(sizes):
    texts = [" ".join(WORDS[:size]) for size in sizes]
    windows = cut_windows(TOKENIZER.encode(*texts), 16)
    assert max(map(len, windows)) <= 16
    assert (len(windows) == 1) == (sum(sizes) <= 13)
    assert all(
        window[window[:, SIDE] == SPECIAL, PIECE].tolist() == [1, 2, 2] for window in windows
    )
    pieces = np.concatenate(windows)
    for side, text in zip((FIRST, SECOND), texts, strict=True):
        expected = TOKENIZER.encode(text, add_special_tokens=False).ids
        assert pieces[pieces[:, SIDE] == side, PIECE].tolist() == expected


def test_pieces_in_both_texts_are_marked():
    (window,) = cut_windows(TOKENIZER.encode("w1 w2", "w2 w3"), 16)
    assert window[:, SHARED].tolist() == [0, 0, 1, 0, 1, 0, 0]


def test_groups_are_of_like_length_and_bounded():
    assert group_by_length(np.array([9, 3, 30, 4, 10]), 20) == [[1, 3], [0, 4], [2]]
