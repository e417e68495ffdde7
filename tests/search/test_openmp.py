import importlib
import os
import sys

from spacy_textsim.search import openmp


def test_faiss_keeps_the_callers_number_of_threads_but_has_one_on_macos(monkeypatch):
    count_threads = openmp.on_own_thread(openmp.faiss.omp_get_max_threads)

    @openmp.on_own_thread
    def count_with_three():
        openmp.faiss.omp_set_num_threads(3)
        return count_threads()

    assert count_with_three() == 3
    monkeypatch.setattr(sys, "platform", "darwin")
    assert count_with_three() == 1


def test_a_second_runtime_is_allowed_on_macos(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(sys, "platform", "darwin")
    importlib.reload(openmp)
    assert os.environ["KMP_DUPLICATE_LIB_OK"] == "True"
