"""Progress bars."""

import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from contextlib import contextmanager
from html import escape
from itertools import chain
from typing import TypeVar

Item = TypeVar("Item")
Update = Callable[[int], None]

QUIET_SECONDS = 0.5

_BAR = threading.Lock()


def track(items: Iterable[Item], description: str, total: int | None = None) -> Generator[Item]:
    """Yield the items. In a terminal or a notebook, work that lasts gets a bar, one at a time."""
    total = len(items) if isinstance(items, Sized) else total
    remaining, deadline = iter(items), time.monotonic() + QUIET_SECONDS
    for done, item in enumerate(remaining):
        if time.monotonic() > deadline and is_watched() and not _BAR.locked():
            with show_progress(description, total) as update:
                for count, later in enumerate(chain([item], remaining), done):
                    update(count)
                    yield later
            return
        yield item


def is_watched() -> bool:
    return _is_notebook() or bool(sys.stderr and sys.stderr.isatty())


@contextmanager
def show_progress(title: str, total: int | None) -> Iterator[Update]:
    """A bar that is told how much is done, and vanishes at the end."""
    if not (is_watched() and _BAR.acquire(blocking=False)):
        yield lambda done: None
        return

    draw = _draw_in_notebook if _is_notebook() else _draw_in_terminal
    try:
        with draw(title, total) as update:
            yield update
    finally:
        _BAR.release()


def _is_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


@contextmanager
def _draw_in_terminal(title: str, total: int | None) -> Iterator[Update]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total)
        yield lambda done: bar.update(task, completed=done)


@contextmanager
def _draw_in_notebook(title: str, total: int | None) -> Iterator[Update]:
    """rich would need ipywidgets here, which many notebooks lack."""
    from IPython.display import display

    output, due = display({"text/html": ""}, raw=True, display_id=True), 0.0

    def update(done: int) -> None:
        nonlocal due
        if time.monotonic() > due:
            extent = f' value="{done}" max="{total}"' if total else ""
            output.update({"text/html": f"{escape(title)} <progress{extent}></progress>"}, raw=True)
            due = time.monotonic() + QUIET_SECONDS

    try:
        yield update
    finally:
        output.update({"text/html": ""}, raw=True)
