"""Progress bars."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sized
from itertools import chain
from typing import TypeVar

Item = TypeVar("Item")

QUIET_SECONDS = 0.5

_BAR = threading.Lock()


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items. On a terminal, work that lasts gets a progress bar, one at a time."""
    total = len(items) if isinstance(items, Sized) else total
    remaining, deadline = iter(items), time.monotonic() + QUIET_SECONDS
    for done, item in enumerate(remaining):
        if time.monotonic() > deadline and sys.stderr.isatty() and _BAR.acquire(blocking=False):
            try:
                yield from _show_bar(chain([item], remaining), description, total, done)
            finally:
                _BAR.release()
            return
        yield item


def _show_bar(items: Iterable[Item], title: str, total: int | None, done: int) -> Iterator[Item]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total, completed=done)
        for item in items:
            yield item
            bar.advance(task)
