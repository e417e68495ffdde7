import numpy as np

from spacy_textsim.pairs.likely import likeness
from spacy_textsim.pairs.likely.spelling import Frequencies
from spacy_textsim.pairs.pipelines import load_embedded_pipeline, make_likeness
from spacy_textsim.tables import weighted


def test_evidence_does_not_depend_on_the_steps_in_which_texts_are_read(tickets, monkeypatch):
    texts = list(dict.fromkeys(tickets))[:100]
    pairs = np.random.default_rng(0).integers(len(texts), size=(300, 2))

    def measure(*readings):
        judged = make_likeness(load_embedded_pipeline(), None, Frequencies.count(texts), texts)
        for rows in readings:
            judged.read(rows)
        assert judged.mark_read().all()
        return judged.measure(pairs)[0]

    expected = measure(np.arange(len(texts)))
    monkeypatch.setattr(likeness, "TEXTS_PER_STEP", 7)
    monkeypatch.setattr(weighted, "_PAIRS_AT_ONCE", 16)
    np.testing.assert_allclose(measure(pairs[:20, 0], np.arange(len(texts))), expected, atol=1e-5)
