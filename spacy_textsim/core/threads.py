"""Work on several threads."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from functools import cache
from typing import Any, TypeVar

from .progress import track

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread holds the GIL for part of a batch, so more than this gain nothing.
MAX_THREADS = 8


def count_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_THREADS)


def map_in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], description: str | None = None
) -> list[Result]:
    """Map work that releases the GIL.

    The caller works too, and waits only for items that are under way. So `work` may call this.
    """
    if len(items) < 2:
        return [work(item) for item in items]
    results: list[Any] = [None] * len(items)
    waiting = iter(range(len(items)))

    def work_off(numbers: Iterable[int]) -> None:
        try:
            for number in numbers:
                results[number] = work(items[number])
        finally:
            deque(waiting, 0)  # After an error, no thread starts another item.

    helpers: list[Future] = []
    # A cancelled helper stays in a busy pool's queue, and must not keep the work's arrays alive.
    job = [work_off]
    with suppress(RuntimeError):  # A fork or the interpreter's end has just closed the pool.
        for _ in range(min(count_threads(), len(items)) - 1):
            helpers.append(_get_pool().submit(lambda: job[0](waiting)))  # noqa: PERF401
    try:
        work_off(_follow(waiting, description, len(items)) if description else waiting)
    finally:
        errors = [helper.exception() for helper in helpers if not helper.cancel()]
        job.clear()
    for error in filter(None, errors):
        raise error
    return results


def _follow(numbers: Iterable[int], description: str, total: int) -> Iterator[int]:
    """One thread's numbers. The bar also passes those between them, which the others took."""
    with closing(track(range(total), description)) as bar:
        for number in numbers:
            yield next(passed for passed in bar if passed == number)


@cache
def _get_pool() -> ThreadPoolExecutor:
    """It outlives a call, since starting a thread takes as long as encoding a hundred texts."""
    return ThreadPoolExecutor(max(count_threads() - 1, 1), "textsim")


def _close_pool() -> None:
    """A forked child would have the pool without its threads."""
    _get_pool().shutdown()
    _get_pool.cache_clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_close_pool, after_in_child=_get_pool.cache_clear)
