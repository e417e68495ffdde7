from types import SimpleNamespace

import numpy as np
import pytest
import spacy
from spacy.vectors import Vectors

from spacy_textsim import TextsimError
from spacy_textsim.text.shares import read_shares
from spacy_textsim.vectors.foreign import find_foreign
from spacy_textsim.vectors.pretrained.folder import ModelFolder

GERMAN = [f"Ich warte seit {days} Tagen auf mein Paket und es kommt nicht" for days in range(2, 9)]
TERSE = (
    "Passwort vergessen|Karte gesperrt|Rechnung fehlt|Paket beschädigt|Konto löschen|Ware kaputt"
)


def test_a_mostly_foreign_file_is_refused_by_name_with_both_cures(nlp, tickets):
    for texts in GERMAN + tickets[:3] + [""] * 20, TERSE.split("|"):
        with pytest.raises(TextsimError, match="a.csv: most .* German.*--encoder.*--model"):
            find_foreign(nlp, None, texts).check("a.csv")


def test_foreign_rows_of_a_mixed_file_are_counted_and_named(nlp, tickets):
    foreign = find_foreign(nlp, None, [*tickets, *GERMAN[:2], "Где моя посылка?"])
    foreign.check("a.csv")
    assert foreign.summary == (
        "3 rows are in a language that the model does not know (2 German, 1 Russian): "
        "rows 151, 152, 153."
    )


@pytest.mark.parametrize(
    "card, foreign",
    [
        ("No metadata", []),
        ("---\nlanguage: multilingual\n---\n", []),
        ("---\nlanguage: [multilingual, en, deu, no]\n---\n", []),
        ("---\nlanguage: en\nlanguage_bcp47: [de-AT]\n---\n", []),
        ("---\nlanguage: en\n---\n", ["de"]),
        ("---\nlanguage: [de]\n---\n", ["en"]),
    ],
)
def test_a_named_encoder_knows_what_its_card_lists(nlp, tmp_path, card, foreign):
    (tmp_path / "README.md").write_text(card)
    encoder = SimpleNamespace(is_named=True, languages=ModelFolder(str(tmp_path)).list_languages())
    texts = [GERMAN[0], "I have been waiting for my parcel since Monday"]
    assert list(filter(None, find_foreign(nlp, encoder, texts).languages)) == foreign


def test_a_table_with_a_languages_words_knows_that_language():
    nlp, words = spacy.blank("en"), list(read_shares("de"))[:1000]
    rows = np.random.default_rng(0).normal(size=(len(words), 8)).astype(np.float32)
    nlp.vocab.vectors = Vectors(data=rows, keys=list(map(nlp.vocab.strings.add, words)))
    nlp.add_pipe("sif_vectorizer", config={"table": "vocab"})
    foreign = find_foreign(nlp, None, GERMAN)
    foreign.check("a.csv")
    assert not foreign.summary
