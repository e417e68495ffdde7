import numpy as np
import pytest

from spacy_textsim.classes.labels import read_classes
from spacy_textsim.classes.training import train_classes
from spacy_textsim.nn.configs import choose_config
from spacy_textsim.phrases.extractor import list_keyphrases
from spacy_textsim.text.cleaning.cleaner import clean
from spacy_textsim.vectors.job_encoder import choose_encoder
from tests.class_answers import classify_texts
from tests.encoders import CATS, TEAS, Letters

pytest.importorskip("onnxruntime")


def test_another_encoder_does_not_resume_the_tables_job(textsim, write, nlp, table, tickets):
    file = write("rows.jsonl", [{"text": text} for text in tickets])
    for options, encoder in (((), table), (("--encoder", "embedded"), choose_encoder(nlp))):
        vectors = [row["vector"] for row in textsim("embed", file, *options)]
        assert np.allclose(vectors, encoder.encode(clean(tickets)), atol=1e-6)


def test_an_object_travels_to_the_workers(client, nlp, tickets):
    import dask.dataframe as dd

    from spacy_textsim import cluster

    texts, letters = [*CATS, *TEAS, *tickets[:9]], Letters("ктae")
    frame = dd.from_dict({"text": texts}, npartitions=3)
    data = read_classes(CATS + TEAS, [text[0] for text in CATS + TEAS])
    trained, _ = train_classes(choose_config(None, "classes.cfg", None), data, None, None, letters)

    def compute(work, pipeline, column, encoder=letters):
        return work(pipeline, frame, encoder=encoder).compute()[column].tolist()

    assert np.allclose(
        compute(cluster.embed, nlp, "vector"), choose_encoder(nlp, letters).encode(texts)
    )
    assert compute(cluster.list_keyphrases, nlp, "keyphrases") == list_keyphrases(
        nlp, texts, letters
    )
    for encoder in (letters, "none"):
        expected = classify_texts(trained, texts, encoder=encoder)["confidence"]
        assert compute(cluster.classify, trained, "confidence", encoder) == expected
