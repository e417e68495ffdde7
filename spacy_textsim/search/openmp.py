"""faiss, kept from the two ways in which its OpenMP runtime hangs or crashes a process."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# On macOS the wheels of faiss and torch each bring a runtime. The second to start aborts the
# process unless this is set, as scikit-learn also does, and may crash if it then starts threads.
if sys.platform == "darwin":
    os.environ.setdefault("KMP_DUPLICATE_LIB_OK", "True")

import faiss as faiss  # noqa: E402


def on_own_thread(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For any function in which faiss may use several cores.

    OpenMP keeps a pool for each calling thread, and a forked child would wait for ever for its
    parent's. This thread's pool ends with the call.
    """

    @wraps(work)
    def run(*arguments: Arguments.args, **settings: Arguments.kwargs) -> Result:
        threads = 1 if sys.platform == "darwin" else faiss.omp_get_max_threads()
        with ThreadPoolExecutor(1, "faiss", faiss.omp_set_num_threads, (threads,)) as pool:
            return pool.submit(work, *arguments, **settings).result()

    return run


def on_one_core(work: Callable[..., Result], *arguments: object) -> Result:
    """For a short call, or one on a thread that is one of several. It starts no pool."""
    threads = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)
    try:
        return work(*arguments)
    finally:
        faiss.omp_set_num_threads(threads)
