"""Work on several threads."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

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
    """Map work that releases the GIL. No pool outlives the call, so forking stays safe."""
    if len(items) < 2:
        return [work(item) for item in items]
    with ThreadPoolExecutor(count_threads()) as pool:
        if len(items) <= count_threads():  # Starting a thread costs as much as a small item.
            others = pool.map(work, items[1:])
            return [work(items[0]), *others]
        results = pool.map(work, items)
        return list(track(results, description, len(items)) if description else results)
