import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from spacy_textsim import TextsimError
from spacy_textsim.io import pieces
from spacy_textsim.io.readers import read_rows

TEXTS = [str(number) for number in range(250)]
LINES = "".join(json.dumps({"text": text}) + "\n" for text in TEXTS)


def read_in_pieces(path, piece_bytes):
    texts = []
    for piece in pieces.cut_file(path, piece_bytes):
        with piece.naming_faults():
            texts += [text for rows in piece.read() for text in rows.texts()]
    return texts


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.parquet"])
@pytest.mark.parametrize("piece_bytes", [7, 16, 17, 1000, 10**6])
def test_pieces_hold_every_row_once(tmp_path, monkeypatch, name, piece_bytes):
    monkeypatch.setattr(pieces, "BATCH_ROWS", 30)
    (tmp_path / "rows.jsonl").write_text(LINES)
    pq.write_table(pa.table({"text": TEXTS}), tmp_path / "rows.parquet", row_group_size=100)
    assert read_in_pieces(tmp_path / name, piece_bytes) == TEXTS
    assert (len(pieces.cut_file(tmp_path / name, piece_bytes)) > 1) == (piece_bytes < 10**6)


@pytest.mark.parametrize(
    "last, message",
    [
        ('{"text": "a" 1}', "line 251: is not valid JSON"),
        ('{"text": "a", "row 1": 1, "row 1": 2}', "line 251: .* repeats the key 'row 1'"),
        ('{"text": [1]}', "row 251: 'text' holds list data"),
        ("7", "row 251: is neither"),
    ],
)
def test_a_fault_is_placed_as_in_the_whole_file(tmp_path, monkeypatch, last, message):
    monkeypatch.setattr(pieces, "BATCH_ROWS", 30)
    (path := tmp_path / "rows.jsonl").write_text(LINES + last)
    for read in (lambda: read_in_pieces(path, 1000), lambda: read_rows(path).texts()):
        with pytest.raises(TextsimError, match=f"rows.jsonl: {message}"):
            read()


def test_parquet_texts_that_are_not_utf8_are_named(tmp_path):
    cells = pa.array([b"caf\xe9"]).view(pa.string())
    pq.write_table(pa.table({"text": cells}), path := tmp_path / "rows.parquet")
    for read in (lambda: read_in_pieces(path, 1000), lambda: read_rows(path).texts()):
        with pytest.raises(TextsimError, match="rows.parquet: the column 'text' cannot be read"):
            read()
