"""What every component keeps. A new one adds a line to CASES, in cases.py."""

import gc
import json
import multiprocessing
import pickle
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import safetensors.numpy
import spacy
from spacy.cli.package import package
from spacy.tokens import Doc, DocBin

from spacy_textsim import TextsimError
from spacy_textsim.expansion.speller import get_speller
from spacy_textsim.text.words import find_lemma
from tests.components.cases import CASES, TEXTS, add, build, run

ODD_TEXTS = [
    "",
    " \n",
    "?!",
    "🙂",
    "Привет 世界",
    "␞",
    "a ␞ b",
    "\x00",
    "word " * 20_000,
    "x" * 5000,
]


@pytest.fixture(params=CASES, ids=lambda case: case.factory)
def case(request):
    return request.param


def run_python(code, *arguments):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def test_is_found_by_spacy_alone(case, tmp_path):
    nlp = build(case)
    nlp.to_disk(tmp_path)
    code = "import spacy, sys\nnlp = spacy.load(sys.argv[1])\n"
    code += "print(nlp.pipe_names[-1], len(nlp('a b')))"
    assert run_python(code, tmp_path).split() == [case.factory, "2"]


def test_a_blank_pipeline_imports_nothing_heavy():
    code = "import spacy, sys\nfrom importlib.metadata import distribution\n"
    code += "before = set(sys.modules)\n"
    code += "for point in distribution('spacy-textsim').entry_points:\n"
    code += "    if point.group.startswith('spacy'): point.load()\n"
    loaded = set(run_python(code + "print(*set(sys.modules) - before)").split())
    assert "spacy_textsim.core.links" in loaded
    assert not loaded & {"numba", "gensim", "sklearn", "torch", "scipy", "faiss", "tokenizers"}


def test_odd_texts_give_finite_results(case):
    assert np.isfinite(run(case, build(case), ODD_TEXTS)).all()


def test_results_do_not_depend_on_the_batch(case, tickets):
    nlp = build(case)
    alone = [case.read(nlp(case.prepare(text))) for text in TEXTS]
    assert np.array_equal(run(case, nlp, tickets + TEXTS)[-len(TEXTS) :], alone)
    assert np.any(alone)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_results_do_not_depend_on_processes(case, method, monkeypatch):
    monkeypatch.setattr("spacy.language.mp", multiprocessing.get_context(method))
    nlp = build(case)
    assert np.array_equal(run(case, nlp), run(case, nlp, n_process=2, batch_size=1))


def test_copies_give_the_same_results(case, tmp_path):
    nlp = build(case)
    nlp.to_disk(tmp_path)
    copies = (
        spacy.load(tmp_path),
        build(case).from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
    )
    for copy in copies:
        assert np.array_equal(run(case, copy), run(case, nlp))


def test_a_package_gives_the_same_results_and_requires_ours(case, tmp_path):
    nlp = build(case)
    nlp.to_disk(tmp_path / "model")
    package(tmp_path / "model", tmp_path, name="sample", version="1.0.0", create_sdist=False)
    loaded = spacy.load(tmp_path / "en_sample-1.0.0/en_sample/en_sample-1.0.0")
    assert np.array_equal(run(case, loaded), run(case, nlp))
    assert "textsim" in (tmp_path / "en_sample-1.0.0/meta.json").read_text()


def test_results_survive_in_saved_docs(case):
    nlp = build(case)
    docs = list(nlp.pipe(map(case.prepare, TEXTS)))
    stored = DocBin().from_bytes(DocBin(store_user_data=True, docs=docs).to_bytes())
    for copies in (
        stored.get_docs(nlp.vocab),
        [Doc(nlp.vocab).from_bytes(doc.to_bytes()) for doc in docs],
    ):
        assert np.array_equal(list(map(case.read, copies)), list(map(case.read, docs)))


def test_what_is_saved_is_arrays_and_versioned_json(case, tmp_path):
    build(case).to_disk(tmp_path)
    (path,) = (tmp_path / case.factory).iterdir()
    assert json.loads(safetensors.numpy.load_file(path)["header"].tobytes())["format_version"] == 2


def test_two_instances_need_two_keys(case):
    nlp = build(case)
    add(case, nlp, "second", key=case.other_key)
    doc = nlp(case.prepare(TEXTS[0]))
    assert np.array_equal(case.read(doc), case.read(doc, case.other_key))
    with pytest.raises(TextsimError, match="both write"):
        nlp.add_pipe(case.factory, name="third")
    assert "third" not in nlp.pipe_names


def test_other_components_are_left_alone(case):
    nlp = spacy.blank("en")
    classifier = nlp.add_pipe("textcat_multilabel")
    classifier.add_label("URGENT")
    nlp.initialize()
    text, weights = case.prepare(TEXTS[0]), classifier.to_bytes(exclude=["vocab"])
    before = nlp(text).cats["URGENT"]
    assert build(case, nlp)(text).cats["URGENT"] == before
    assert classifier.to_bytes(exclude=["vocab"]) == weights


def test_memory_stays_flat_over_new_words(case, monkeypatch, table):
    monkeypatch.setattr("spacy_textsim.pairs.alignment.rewriter.CACHED_PHRASES", 100)
    monkeypatch.setattr("spacy_textsim.expansion.thesaurus.CACHED_UNITS", 100)
    nlp, sizes = build(case), []
    run(case, nlp)
    speller = get_speller(table.splitter, "en")
    # spaCy's own tables grow in steps, even inside a zone.
    not_the_tokenizer = tracemalloc.Filter(False, spacy.language.__file__)
    tracemalloc.start()
    for step in range(6):
        with nlp.memory_zone():
            run(case, nlp, [f"ticket w{step}x{number}" for number in range(1000)])
        if step % 3 < 2:
            continue
        # functools bounds these two, at more words than a quick test can make.
        find_lemma.cache_clear()
        speller.correct.cache_clear()
        gc.collect()
        traces = tracemalloc.take_snapshot().filter_traces([not_the_tokenizer]).traces
        sizes.append(sum(trace.size for trace in traces))
    tracemalloc.stop()
    assert sizes[1] - sizes[0] < 100_000


def test_threads_get_the_same_results(case, tickets):
    nlp = build(case)
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda _: run(case, nlp, tickets), range(4)))
    assert np.array_equal(results, [run(case, nlp, tickets)] * 4)
