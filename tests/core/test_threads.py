import multiprocessing
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from spacy_textsim.core import threads
from spacy_textsim.core.blas import ONE_BLAS_THREAD
from spacy_textsim.core.threads import map_in_threads


@pytest.fixture(autouse=True)
def two_threads(monkeypatch):
    monkeypatch.setattr(threads, "count_threads", lambda: 2)
    threads._close_pool()
    yield
    threads._close_pool()


def name_two_threads():
    """It ends only if two threads work at once."""
    barrier = threading.Barrier(2, timeout=20)
    return map_in_threads(lambda _: (barrier.wait(), threading.get_ident())[1], [0, 1])


def test_work_may_itself_use_threads_and_results_keep_their_order():
    def multiply(row):
        return map_in_threads(lambda column: row * column, range(30))

    with ThreadPoolExecutor(3) as callers:
        tables = callers.map(lambda _: map_in_threads(multiply, range(30), "Rows"), range(3))
    assert list(tables) == 3 * [[[row * column for column in range(30)] for row in range(30)]]


@pytest.mark.parametrize("in_caller", [True, False])
def test_an_error_in_either_thread_is_raised_and_ends_the_work(in_caller):
    barrier, caller, begun = threading.Barrier(2, timeout=20), threading.get_ident(), []

    def work(item):
        begun.append(item)
        if item < 2:
            barrier.wait()
        if (threading.get_ident() == caller) == in_caller:
            raise KeyError(item)
        threading.Event().wait(0.01)

    with pytest.raises(KeyError):
        map_in_threads(work, range(1000))
    assert len(begun) < 1000


def test_a_busy_pool_keeps_no_finished_calls_results_alive():
    barrier = threading.Barrier(2, timeout=20)

    def work(_):
        barrier.wait()
        is_freed = weakref.ref(map_in_threads(np.zeros, [1, 2])[0])() is None
        barrier.wait()
        return is_freed

    assert map_in_threads(work, [0, 1]) == [True, True]


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork")
def test_both_sides_of_a_fork_have_threads():
    name_two_threads()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert len(set(pool.apply_async(name_two_threads).get(30))) == 2
    assert len(set(name_two_threads())) == 2


def test_the_limit_on_blas_lasts_until_its_last_user_leaves():
    def count():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before = count()
        with ONE_BLAS_THREAD:
            with ONE_BLAS_THREAD:
                pass
            assert count() <= {1}
        assert count() == before
