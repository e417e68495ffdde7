import pytest
import spacy

from spacy_textsim import TextsimError


def test_a_renamed_provider_is_not_saved_while_its_old_name_is_in_use(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sif_vectorizer")
    nlp.add_pipe("keyphrase_ranker")
    nlp.rename_pipe("sif_vectorizer", "table")
    with pytest.raises(TextsimError, match=r"rename_pipe\('table', 'sif_vectorizer'\)"):
        nlp.to_disk(tmp_path)
    nlp.remove_pipe("keyphrase_ranker")
    nlp.to_disk(tmp_path)
