import json
import logging
import random
from pathlib import Path

import pytest
from typer.testing import CliRunner

from benchmarks.planted import Planter
from spacy_textsim import find_duplicates
from spacy_textsim.cli import app
from spacy_textsim.duplicates.output import list_columns
from spacy_textsim.pairs.likely.model import load_likely_model
from tests.encoders import Letters

dd = pytest.importorskip("dask.dataframe")

import pandas as pd  # noqa: E402

from spacy_textsim import cluster  # noqa: E402
from spacy_textsim.cluster import memory  # noqa: E402


@pytest.fixture(scope="module")
def products():
    texts = [text for text, _ in Planter(0).make_products(200)]
    return random.Random(0).sample([*texts, *texts[:40], "", *["Привет"] * 5], len(texts) + 46)


@pytest.fixture
def compare(textsim, write, monkeypatch, caplog):
    """Checks that the cluster, with three partitions, writes what one machine does."""
    monkeypatch.setattr(memory, "PARTITION_GROWTH", 1)

    def run(rows, *options):
        write("all.jsonl", rows)
        for part in range(3):
            write(f"in/{part}.jsonl", rows[part * len(rows) // 3 : (part + 1) * len(rows) // 3])
        with caplog.at_level(logging.INFO, "spacy_textsim"):
            arguments = ["dedupe", "all.jsonl", "-o", "one.jsonl", *options]
            assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0
            marked = textsim("dedupe", "in", *options)
        expected = list(map(json.loads, Path("one.jsonl").read_text("utf-8").splitlines()))
        assert list(marked[0]) == list(expected[0])
        assert marked == [pytest.approx(row, abs=2e-4) for row in expected]
        notes, own_notes = (line.split(" kept.")[1] for line in caplog.messages if " kept." in line)
        assert own_notes == notes
        return marked

    return run


def count_likely(marked):
    return sum(row["likely_duplicate_of"] is not None for row in marked)


def test_prose_has_one_machines_tiers_and_summary(nlp, compare, corpus, many_texts):
    texts = [*corpus[:150], *many_texts[:700], *corpus[-120:], *corpus[-5:]]
    assert find_duplicates(nlp, texts).likely_threshold > load_likely_model().threshold
    rows = [{"id": f"t{row}", "text": text} for row, text in enumerate(texts)]
    assert count_likely(compare(rows, "--id-column", "id")) > 10


def test_wrapping_is_read_as_on_one_machine(compare, tickets, many_texts, caplog):
    wrappings = ["<p>{}</p>", "{}\nThanks,\nAda", "{}\nThanks,\nBo", "{}\nNorvik Ltd | Follow us"]
    german = "Ich habe meine Karte verloren und möchte eine neue bestellen."
    texts = [*tickets[:41] * 5, german, *many_texts[:900], german, f"{german} Bitte."]
    marked = compare([{"text": wrappings[at % 4].format(text)} for at, text in enumerate(texts)])
    assert marked[4 * 41]["duplicate_of"] == marked[41]["likely_duplicate_of"] == 1
    assert marked[41]["likely_differences"] == "wrapping: nothing / 'Ada'"
    for word in "Set aside", "German":
        note, own_note = (line.split(":")[0] for line in caplog.messages if word in line)
        assert own_note == note


def test_the_survivors_are_one_machines(compare, products):
    stocks = [3, 12, None, 3, 7.5]
    rows = [
        {"text": text, "stock": stocks[row % 5], "shop": row % 7 > 0}
        for row, text in enumerate(products)
    ]
    marked = compare(rows, "--keep-max", "stock", "--keep", "longest", "--within", "shop")
    assert count_likely(marked) > 10
    assert any((row["likely_duplicate_of"] or 0) > at for at, row in enumerate(marked, 1))


def test_drop_likely_against_another_file(compare, write, products):
    write("other.jsonl", [{"text": text} for text in products[:120]])
    rows = [{"n": row, "text": text} for row, text in enumerate(products[120:] * 2)]
    kept = compare(rows, "--against", "other.jsonl", "--drop-likely", "--encoder", "none")
    assert 20 < len(kept) < len(rows) - 40


def test_a_frame_is_read_by_a_named_encoder(nlp, client, products):
    frame, encoder = pd.DataFrame({"text": products}), Letters("abcdefghijklmnopqrstuvwxyz")
    settings = {"encoder": encoder, "keep": "last"}
    marked = cluster.find_duplicates(nlp, dd.from_pandas(frame, 2), **settings).compute()
    expected = list_columns(find_duplicates(nlp, products, **settings))
    assert expected != list_columns(find_duplicates(nlp, products, keep="last"))
    for name, cells in expected.items():
        found = [None if cell is pd.NA else cell for cell in marked[name]]
        assert found == pytest.approx(cells, abs=2e-4)


def test_shards_give_one_answer_however_the_rows_are_cut(nlp, client, products):
    frame = pd.DataFrame({"text": products * 2})
    frame.loc[len(products) :, "text"] += " new"
    one, other = (
        cluster.find_duplicates(nlp, dd.from_pandas(frame, count), shard_rows=100).compute()
        for count in (1, 3)
    )
    pd.testing.assert_frame_equal(one, other)
    found = one["likely_duplicate_of"].fillna(0).to_numpy(int) - 1
    kept = one.iloc[found[found >= 0]]
    assert kept["duplicate_of"].isna().all() and kept["likely_duplicate_of"].isna().all()
    expected = find_duplicates(nlp, frame["text"]).likely_of
    assert (found != expected).sum() < 0.05 * (expected >= 0).sum()
