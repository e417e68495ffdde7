import numpy as np
import pandas as pd
import pytest
import spacy

from spacy_textsim import SifTransformer, TextsimError

FRAME = pd.DataFrame({"text": ["green tea", "late card"], "note": ["a", "b"]})


def test_one_column_is_read_by_its_rows(table):
    for texts in (FRAME[["text"]], FRAME[["text"]].to_numpy(), FRAME["text"]):
        assert np.array_equal(SifTransformer().fit_transform(texts), table.encode([*FRAME["text"]]))


@pytest.mark.parametrize("texts", [FRAME, FRAME.to_numpy(), {"id": "green tea"}])
def test_tables_and_mappings_are_refused(texts):
    with pytest.raises(TextsimError, match="Expected"):
        SifTransformer().fit(texts)


def test_a_model_keeps_its_table_or_the_conflict_is_named(table, tmp_path):
    nlp, flipped = spacy.blank("en"), table.replace(table.rows, -table.weights)
    nlp.add_pipe("sif_vectorizer").table = flipped
    nlp.to_disk(model := str(tmp_path))
    transformer = SifTransformer(model, lang="en", vectorizer_config={"key": "sif"})
    assert np.array_equal(transformer.fit_transform(["tea"]), flipped.encode(["tea"]))
    with pytest.raises(TextsimError, match="`lang`.*`model`"):
        SifTransformer(model, lang="ru").fit(["tea"])
    with pytest.raises(TextsimError, match="`model`.*`vectorizer_config`"):
        SifTransformer(model, vectorizer_config={"smoothing": 0.01}).fit(["tea"])
