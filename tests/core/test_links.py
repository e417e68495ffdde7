import pickle

import numpy as np
import pytest
import spacy

from spacy_textsim import TextsimError
from spacy_textsim.tables.word_vectors import build_word_table
from tests.components.cases import CASES, add, add_needs, build, run
from tests.stored.answers import roughly
from tests.stored.test_samples import ANSWERS, SAMPLES, answer

LINKED = [case for case in CASES if case.factory not in ("sif_vectorizer", "sentence_encoder")]
USERS = pytest.mark.parametrize("case", LINKED, ids=lambda case: case.factory)


def make_other_table():
    nlp = spacy.blank("en")
    words = ["card", "refund", "order", "euros"]
    nlp.add_pipe("sif_vectorizer").table = build_word_table(words, np.eye(4), "en")
    return nlp


def rank(nlp):
    return nlp("Refund my order in euros, not to the card").spans["keyphrases"].attrs["scores"]


@USERS
def test_sourcing_leaves_the_source_as_it_was(case):
    source, nlp = build(case), make_other_table()
    expected = run(case, source)
    added = nlp.add_pipe(case.factory, "renamed", source=source)
    assert np.array_equal(run(case, source), expected)
    assert source.get_pipe(case.factory).name == case.factory
    assert added is nlp.get_pipe("renamed")


@pytest.mark.filterwarnings(r"ignore:\[W113\]")
def test_sourcing_a_whole_chain_leaves_both_pipelines_working():
    source, nlp = (spacy.load(SAMPLES / "english") for _ in range(2))
    names = nlp.pipe_names[nlp.pipe_names.index("sif_vectorizer") + 1 :]
    for name in names:
        nlp.remove_pipe(name)
    for name in names:
        nlp.add_pipe(name, source=source)
    assert answer(nlp, "english") == roughly(ANSWERS["english"])
    nlp.get_pipe("sif_vectorizer").table = make_other_table().get_pipe("sif_vectorizer").table
    assert answer(source, "english") == roughly(ANSWERS["english"])


def test_a_sourced_ranker_reads_the_table_of_each_pipeline():
    source, nlp, reference = spacy.blank("en"), make_other_table(), make_other_table()
    source.add_pipe("keyphrase_ranker")
    reference.add_pipe("keyphrase_ranker")
    before = rank(source)
    nlp.add_pipe("keyphrase_ranker", source=source)
    assert rank(source) == before != rank(nlp) == rank(reference)


@USERS
def test_a_component_added_under_select_pipes_is_linked(case):
    nlp = add_needs(case, spacy.blank("en"))
    with nlp.select_pipes(disable="sif_vectorizer"):
        add(case, nlp)
    assert np.array_equal(run(case, nlp), run(case, build(case)))


def test_a_ranker_added_under_select_pipes_reads_the_pipelines_table():
    nlp, reference = make_other_table(), make_other_table()
    reference.add_pipe("keyphrase_ranker")
    with nlp.select_pipes(disable="sif_vectorizer"):
        nlp.add_pipe("keyphrase_ranker")
    assert rank(pickle.loads(pickle.dumps(nlp))) == rank(nlp) == rank(reference)


def test_a_textcat_added_under_select_pipes_is_linked():
    nlp = make_other_table()
    with nlp.select_pipes(disable="sif_vectorizer"):
        model = {"@architectures": "spacy-textsim.SEAN.v1", "expander": None, "syntax": False}
        textcat = nlp.add_pipe("textcat", config={"model": model})
        for label in "ab":
            textcat.add_label(label)
        nlp.initialize()
    assert sum(nlp("card").cats.values()) == pytest.approx(1)


def test_the_embedded_table_does_not_stand_in_for_an_excluded_one(tmp_path):
    nlp = make_other_table()
    nlp.add_pipe("keyphrase_ranker")
    nlp.to_disk(tmp_path)
    for folder in (tmp_path, SAMPLES / "transformer"):
        with pytest.raises(TextsimError, match="needs a sif_vectorizer"):
            rank(spacy.load(folder, exclude=["sif_vectorizer", "paraphrase_scorer"]))

    nlp.replace_pipe("sif_vectorizer", "sif_vectorizer")
    nlp.to_disk(tmp_path)
    assert rank(spacy.load(tmp_path, exclude=["sif_vectorizer"])) == pytest.approx(rank(nlp))


def test_a_renamed_provider_is_not_saved_while_its_old_name_is_in_use(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sif_vectorizer")
    nlp.add_pipe("keyphrase_ranker")
    nlp.rename_pipe("sif_vectorizer", "table")
    with pytest.raises(TextsimError, match=r"rename_pipe\('table', 'sif_vectorizer'\)"):
        nlp.to_disk(tmp_path)
    nlp.remove_pipe("keyphrase_ranker")
    nlp.to_disk(tmp_path)
