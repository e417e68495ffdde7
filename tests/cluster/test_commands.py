import datetime
import gzip
import logging
import os
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import spacy

from spacy_textsim import Index, TextsimError, compare, find_duplicates
from spacy_textsim.phrases.extractor import list_keyphrases
from spacy_textsim.text.cleaning.cleaner import clean
from tests.class_answers import classify_texts

distributed = pytest.importorskip("distributed")

from spacy_textsim.cluster import dataset, duplicates, jobs, memory, neighbours  # noqa: E402


@pytest.fixture
def rows(corpus, write, monkeypatch):
    """The corpus, in three files of three formats. Their pieces are not joined."""
    monkeypatch.setattr(memory, "PARTITION_GROWTH", 1)
    rows = [{"id": f"{row:05}", "text": text} for row, text in enumerate(corpus)]
    write("in/10.parquet", rows[:90])
    write("in/2.jsonl", rows[90:400])
    plain = write("in/3.jsonl", rows[400:])
    plain.with_suffix(".jsonl.gz").write_bytes(gzip.compress(plain.read_bytes()))
    plain.unlink()
    write("in/_notes.jsonl", [{"text": "not data"}])
    return rows


def list_pointers(marked):
    return [(row["duplicate_of"] or 0) - 1 for row in marked]


def fail(*arguments):
    raise TextsimError("The power is off.")


def check_complete():
    names = {name for name in os.listdir("out") if not name.endswith(".parquet")}  # noqa: PTH208
    assert names == {"_SUCCESS", "_textsim.json"}


def test_a_rerun_skips_finished_stages_and_gives_one_machines_answer(
    nlp, textsim, rows, corpus, monkeypatch, caplog
):
    with monkeypatch.context() as patch, pytest.raises(TextsimError, match="power"):
        patch.setattr(duplicates, "settle_likely", fail)
        textsim("dedupe", "in", "--id-column", "id")
    assert all(path.name.startswith("_") for path in Path("out").iterdir())
    assert not Path("out/_SUCCESS").exists()

    monkeypatch.setattr(dataset, "_copy", fail)
    for finished in (
        "link_repeats",
        "count_frequencies",
        "cut_shards",
        "link_neighbours",
        "weigh_pairs",
    ):
        monkeypatch.setattr(duplicates, finished, fail)
    with caplog.at_level(logging.INFO, "spacy_textsim"):
        marked = textsim("dedupe", "in", "--id-column", "id")
    check_complete()
    expected = find_duplicates(nlp, corpus)
    assert [{"id": row["id"], "text": row["text"]} for row in marked] == rows
    assert list_pointers(marked) == expected.duplicate_of.tolist()
    assert [row["duplicate_score"] or 0 for row in marked] == pytest.approx(
        expected.scores, abs=1e-4
    )
    assert [row["duplicate_of_id"] for row in marked] == [
        None if kept < 0 else rows[kept]["id"] for kept in expected.duplicate_of
    ]
    assert [(row["likely_duplicate_of"] or 0) - 1 for row in marked] == expected.likely_of.tolist()
    assert "Kept 4 empty texts." in caplog.text


def test_against_within_and_drop(nlp, textsim, write, corpus):
    shops = [7, 7, 8, None]
    rows = [{"n": row, "body": text, "shop": shops[row % 4]} for row, text in enumerate(corpus)]
    other, own = rows[:300], rows[300:]
    write("other/a.jsonl", [{**row, "shop": row["shop"] and str(row["shop"])} for row in other])
    write("own/a.parquet", own)
    kept = textsim("dedupe", "own", "--against", "other/*", "--within", "shop", "--drop")
    found = find_duplicates(
        nlp,
        corpus[300:],
        against=corpus[:300],
        within=[row["shop"] for row in own],
        against_within=[row["shop"] for row in other],
    )
    assert 50 < len(own) - len(kept) < len(own)
    assert kept == [row for row, to in zip(own, found.duplicate_of, strict=True) if to < 0]


def die_once(work, flag):
    def run(*arguments):
        try:
            flag.touch(exist_ok=False)
        except FileExistsError:
            return work(*arguments)
        os._exit(1)

    return run


def test_a_worker_killed_in_the_search_changes_nothing(
    nlp, client, textsim, rows, corpus, tmp_path, monkeypatch
):
    arguments = ["dedupe", "in", "--shard-rows", 200]
    undisturbed, workers = textsim(*arguments), set(client.nthreads())
    monkeypatch.setattr(neighbours, "_search", die_once(neighbours._search, tmp_path / "died"))
    assert textsim(*arguments) == undisturbed
    client.wait_for_workers(2)
    assert len(workers - set(client.nthreads())) == 1
    check_complete()

    expected, found = (
        find_duplicates(nlp, corpus).duplicate_of,
        np.array(list_pointers(undisturbed)),
    )
    assert np.sum(found != expected) <= 0.02 * np.sum(expected >= 0)
    duplicates = np.flatnonzero(found >= 0)
    assert (found[found[duplicates]] == -1).all()
    texts = np.array(corpus, object)
    differ = duplicates[texts[duplicates] != texts[found[duplicates]]]
    assert compare(nlp, zip(texts[differ], texts[found[differ]], strict=True)).min() >= 0.92


def test_embed_and_keyphrases(nlp, table, textsim, rows, corpus, monkeypatch):
    monkeypatch.setattr(jobs, "BATCH_ROWS", 1)
    monkeypatch.setattr(dataset, "PIECE_BYTES", 5000)
    embedded = textsim("embed", "in")
    assert np.array_equal([row["vector"] for row in embedded], table.encode(clean(corpus)))
    # Fewer parts replace the earlier output.
    phrases = textsim("keyphrases", "in/1*")
    assert [row["keyphrases"] for row in phrases] == list_keyphrases(nlp, corpus[:90])
    check_complete()


def test_keyphrases_learn_what_recurs_and_take_options(nlp, textsim, write, tickets):
    write("in/a.jsonl", [{"text": f"{text}\nProud sponsor of the choir"} for text in tickets])
    phrases = [row["keyphrases"] for row in textsim("keyphrases", "in", "--top", 2)]
    assert phrases == list_keyphrases(nlp, tickets, top=2)
    assert "choir" in str(textsim("keyphrases", "in", "--raw"))


def test_classify_writes_only_the_parts_that_a_failed_run_left_out(
    textsim, rows, corpus, monkeypatch
):
    nlp = spacy.blank("en")
    nlp.add_pipe("sif_vectorizer")
    texts = ["Refund my order", "I want my money back", "The parcel is late", "No delivery yet"]
    nlp.add_pipe("sif_classifier").fit(texts, [1, 1, 2, 2])
    nlp.to_disk("model")
    monkeypatch.setattr(jobs, "BATCH_ROWS", 1)
    arguments = ["classify", "in", "--model", "model", "--top", 2]
    with monkeypatch.context() as patch, pytest.raises(TextsimError, match="power"):
        patch.setattr(jobs, "publish", fail)
        textsim(*arguments)
    (stages,) = Path("out/_stages").iterdir()
    (stages / "output.json").unlink()
    (stages / "output/1-of-3.parquet").unlink()
    finished = (stages / "output/0-of-3.parquet").stat().st_mtime_ns
    labelled = textsim(*arguments)
    assert Path("out/part-00000.parquet").stat().st_mtime_ns == finished
    for name, cells in classify_texts(nlp, corpus, top=2).items():
        assert [row[name] for row in labelled] == cells


def test_files_with_different_columns_give_parts_of_one_schema(textsim, write, caplog):
    write("in/a.jsonl", [{"text": "a b", "n": 1, "id": 2**60 + 1, "tag": None, "vector": 1}, {}])
    write("in/b.jsonl", [{"TEXT": "", "n": 0.5, "id": 0.5, "tag": ["x"], "more": {"k": 1}}])
    write("in/c.jsonl", [])
    first, second = textsim("embed", "in")
    assert "out: 'vector' is kept; the new column is 'vector_2'." in caplog.text
    assert len(first.pop("vector_2")) == len(second.pop("vector_2"))
    assert list(first.values()) == ["a b", 1, str(2**60 + 1), None, 1, None]
    assert list(second.values()) == ["", 0.5, "0.5", ["x"], None, '{"k": 1}']


def test_nested_fields_are_read_and_not_written_twice(textsim, write):
    write("in/a.parquet", [{"m": {"text": "Late card", "id": 7}, "ok": 0.5}])
    write("in/b.jsonl", [{"m": {"text": "Late card", "id": 8}, "ok": True}, {"m": {"id": 9}}])
    first, second, third = textsim("dedupe", "in", "--column", "m.text", "--id-column", "m.id")
    assert [name for name in first if not name.startswith(("duplicate", "likely"))] == ["m", "ok"]
    assert (second["m"], second["ok"]) == ('{"text": "Late card", "id": 8}', "true")
    assert (second["duplicate_of_id"], third["duplicate_of_id"]) == (7, None)


def test_parquet_keeps_its_far_dates_and_its_index(textsim):
    import pandas as pd

    never = datetime.datetime(9999, 12, 31)
    columns = {"text": ["Late card", "Refund"], "n": pd.array([2**62 + 1, None]), "until": never}
    frame = pd.DataFrame(columns, pd.RangeIndex(5, 7, name="id"))
    table = pa.Table.from_pandas(frame)
    pq.write_table(table, "in.parquet", row_group_size=1, use_deprecated_int96_timestamps=True)
    textsim("embed", "in.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet("out").drop(columns="vector"), frame)


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("5.parquet", b"PAR1 cut short", "5.parquet: is not readable as Parquet"),
        (
            "5.jsonl",
            b'{"text": "a"}\n' * 700 + b'{"text"\n',
            "5.jsonl: line 702: is not valid JSON",
        ),
        ("5.jsonl", b'{"text": "a"}\n' * 700 + b'{"text": [1]}', "5.jsonl: row 701: 'text' holds"),
        ("5.jsonl", b'{"body": "a"}', "5.jsonl: no columns are named 'text'"),
        (
            "5.jsonl",
            b'{"text": "a"}\n{"text": "\xe9"}',
            "5.jsonl: line 2: is not UTF-8. Save",
        ),
        ("5.jsonl.gz", gzip.compress(b'{"text": "a"}')[:-9], "5.jsonl.gz: is a damaged gzip"),
        ("5.jsonl", b'{"text": "a", "n": "\\ud83d"}', "5.jsonl: the cell .* half a character"),
    ],
    ids=["parquet", "json", "list", "column", "encoding", "gzip", "surrogate"],
)
def test_one_bad_file_is_named(textsim, rows, monkeypatch, name, content, message):
    monkeypatch.setattr(dataset, "PIECE_BYTES", 7000)
    Path("in", name).write_bytes(content)
    with pytest.raises(TextsimError, match=message):
        textsim("dedupe", "in")
    assert not list(Path("out").glob("[!_]*")) and not Path("out/_SUCCESS").exists()
    with pytest.raises(TextsimError, match="out: "):
        textsim("embed", "out")


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["dedupe", "in", "--report", "page.html"], "--report does not work on a cluster"),
        (["dedupe", "in", "--decisions", "d.csv"], "--decisions does not work on a cluster"),
        (["dedupe", "in", "--label-column", "id"], "--label-column does not work on a cluster"),
        (["dedupe", "in/1*", "--against", "in/2*", "--keep", "last"], "conflict with --against"),
        (["dedupe", "in", "--keep-max", "text"], "in: row [0-9]+: cannot choose the kept row"),
        (["embed", "in", "--header-row", 0], "--header-row does not work"),
        (["embed", "in", "--workers", 2], "either --scheduler"),
        (["embed", "in", "--memory-limit", "2GB"], "goes with --workers"),
        (["embed", "in/*.csv"], "no Parquet or JSON Lines file"),
        (["dedupe", "in", "--against", "in/2.jsonl"], "2.jsonl: --against names this input"),
        (["dedupe", "in", "--threshold", 92], "at most 1"),
        (["dedupe", "in", "--within", "shop"], "10.parquet: no columns are named 'shop'"),
        (["classify", "in"], "no classifier"),
    ],
)
def test_wrong_options_are_named(textsim, rows, arguments, message):
    with pytest.raises(TextsimError, match=message):
        textsim(*arguments)


def test_an_index_is_refused(nlp, textsim, rows):
    index = Index(nlp)
    index.add(["Late card"])
    index.to_disk("backlog")
    with pytest.raises(TextsimError, match="backlog: --against an index does not work"):
        textsim("dedupe", "in", "--against", "backlog")


def test_texts_that_the_table_cannot_read_are_refused(textsim, write):
    write("in/ru.jsonl", [{"text": "Верните деньги"}, {"text": "Где посылка?"}])
    with pytest.raises(TextsimError, match="knows no word"):
        textsim("embed", "in")


def test_a_folder_of_other_files_is_not_replaced(textsim, rows, write):
    mine = write("out/part-00000.parquet", rows)
    with pytest.raises(TextsimError, match="not an earlier output"):
        textsim("embed", "in")
    assert pq.read_table(mine).to_pylist() == rows
