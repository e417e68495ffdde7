import pytest

pytest.importorskip("distributed")

from spacy_textsim.cluster import pieces  # noqa: E402


@pytest.mark.parametrize("name", ["rows.jsonl", "rows.parquet"])
@pytest.mark.parametrize("piece_bytes", [7, 16, 17, 1000, 10**6])
def test_pieces_hold_every_row_once(write, monkeypatch, name, piece_bytes):
    monkeypatch.setattr(pieces, "BATCH_ROWS", 30)
    texts = [str(number) for number in range(250)]
    cut = pieces.cut_file(write(name, [{"text": text} for text in texts]), piece_bytes)
    assert [cell for piece in cut for rows in piece.read() for cell in rows.texts()] == texts
    assert (len(cut) > 1) == (piece_bytes < 10**6)
