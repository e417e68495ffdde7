import datetime

import numpy as np
import pytest
import spacy
from spacy.training import Example

from spacy_textsim import TextsimError, find_duplicates
from tests.class_answers import classify_texts

dd = pytest.importorskip("dask.dataframe")

import dask  # noqa: E402
import pandas as pd  # noqa: E402

from spacy_textsim import cluster  # noqa: E402
from spacy_textsim.cluster.frames import _ship  # noqa: E402


def make_frame(npartitions=2, **columns):
    return dd.from_pandas(pd.DataFrame(columns), npartitions)


def test_embed_joins_columns_and_keeps_the_index(nlp, table, client):
    frame = make_frame(
        subject=["Late", None, "Refund"], body=["<b>My parcel</b>", None, None], vector=1
    )
    embedded = cluster.embed(nlp, frame, ["subject", "body"]).compute()
    assert embedded.index.tolist() == [0, 1, 2]
    expected = table.encode(["Late\nMy parcel", "", "Refund"])
    assert np.array_equal(embedded["vector_2"].tolist(), expected)


def test_a_trained_pipeline_travels_and_each_worker_loads_it_once(client, tickets):
    nlp = spacy.blank("en")
    nlp.add_pipe("textcat")
    cats = [{"late": 1, "paid": 0}, {"late": 0, "paid": 1}]
    nlp.initialize(lambda: [Example.from_dict(nlp.make_doc("a"), {"cats": one}) for one in cats])
    frame = make_frame(6, text=tickets[:30])
    labelled = cluster.classify(nlp, frame, top=2).compute()
    expected = classify_texts(nlp, tickets[:30], top=2)
    assert labelled["predicted_label"].tolist() == expected["predicted_label"]
    assert labelled["top_labels"].tolist() == expected["top_labels"]
    loads = client.map(lambda _, model: id(model.load()), range(8), model=_ship(nlp))
    assert len(set(client.gather(loads))) <= 2
    plugins = client.run(lambda dask_worker: set(dask_worker.plugins))
    cluster.classify(nlp, frame)
    assert client.run(lambda dask_worker: set(dask_worker.plugins)) == plugins


def test_find_duplicates_against_another_frame(nlp, client, corpus):
    other = make_frame(text=corpus[:200], id=range(2**60, 2**60 + 200))
    frame = make_frame(3, text=corpus[200:], n=range(len(corpus) - 200))
    frame = frame[(frame.n < 10) | (frame.n > 400)]  # One partition is empty.
    texts = frame["text"].compute().tolist()
    marked = cluster.find_duplicates(nlp, frame, against=other, id_column="id").compute()
    expected = find_duplicates(nlp, texts, against=corpus[:200]).duplicate_of
    assert marked["text"].tolist() == texts and (expected >= 0).sum() > 50
    assert (marked["duplicate_of"].fillna(0) - 1).tolist() == expected.tolist()
    assert (marked["duplicate_of_id"] - 2**60).fillna(-1).tolist() == expected.tolist()


def test_find_duplicates_keeps_objects_and_reads_nested_fields(nlp, client):
    messages = [{"text": "Late card", "id": 7}, {"text": "Late card", "id": 8}, None]
    columns = {"m": messages, "tags": [["a"], [], None], "day": [datetime.date(2024, 1, 2)] * 3}
    with dask.config.set({"dataframe.convert-string": False}):
        frame = make_frame(3, **columns)
    marked = cluster.find_duplicates(nlp, frame, "m.text", id_column="m.id").compute()
    assert marked[list(columns)].to_dict("list") == columns
    assert marked["duplicate_of"].fillna(0).tolist() == [0, 1, 0]
    assert marked["duplicate_of_id"][1] == 7


def test_wrong_frames_are_named(nlp, client):
    with pytest.raises(TextsimError, match="no column 'text', only .'body'"):
        cluster.embed(nlp, make_frame(body=["a"]))
    with pytest.raises(TextsimError, match="Dask DataFrame"):
        cluster.find_duplicates(nlp, pd.DataFrame({"text": ["a"]}))
