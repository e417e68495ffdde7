"""Compiling the kernels that a command needs side by side, in other processes.

data/kernels.json lists each command's kernels with their signatures, the slowest first. A process
claims a kernel in the cache while it compiles, and the others go on to the next.
"""

import atexit
import gc
import json
import logging
import pkgutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import Any

from .progress import show_progress
from .threads import count_threads

EVERYTHING = "everything"
TITLE = "Compiling for this machine"
# The slowest kernel takes a fifth of the time, so more processes gain nothing.
MAX_PROCESSES = 5


@cache
def list_kernels(command: str) -> list[tuple[str, list[Any]]]:
    listed = json.loads((files("spacy_textsim") / "data" / "kernels.json").read_text("utf-8"))
    return [(name, types) for name, types, users in listed if command in (EVERYTHING, *users)]


def compile_kernel(name: str, types: list[Any]) -> None:
    from .signatures import read_type

    pkgutil.resolve_name(name).compile(tuple(map(read_type, types)))


def compile_unclaimed(command: str, goes_on: Callable[[], bool] = lambda: True) -> None:
    for name, types in list_kernels(command):
        if not goes_on():
            return
        if not pkgutil.resolve_name(name).is_claimed():
            compile_kernel(name, types)


class FirstRun:
    """Only a command starts other processes: a library call has no such licence."""

    def __init__(self) -> None:
        self.command: str | None = None
        self._has_begun = self._has_processes = False

    def start_processes(self) -> None:
        if self.command and list_kernels(self.command) and not self._has_processes:
            self._has_processes = True
            _start_processes(self.command)

    @contextmanager
    def compiling(self, is_kept: bool) -> Iterator[None]:
        if not self._has_begun:
            self._has_begun = True
            later = "Later runs skip this." if is_kept else "To keep it, set NUMBA_CACHE_DIR."
            logging.getLogger(__name__).info("%s. %s", TITLE, later)
            if is_kept:
                self.start_processes()
        with show_progress(TITLE, None) as update:
            update(0)
            yield


FIRST_RUN = FirstRun()


def _start_processes(command: str) -> None:
    """They only save time, so one that fails or is cut short does no harm."""
    for _ in range(min(count_threads(), MAX_PROCESSES) - 1):
        # -P: the user's folder may hold a file that is named as some module is.
        arguments = [sys.executable, "-P", "-m", __name__, command]
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(arguments, stdin=quiet, stdout=quiet, stderr=quiet)
        atexit.register(process.wait)
        atexit.register(process.kill)


if __name__ == "__main__":
    gc.disable()
    compile_unclaimed(sys.argv[1])
