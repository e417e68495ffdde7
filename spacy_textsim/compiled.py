"""How loops are compiled. They run on our own threads: numba's may not survive spaCy's fork."""

import logging
from functools import cache
from typing import Any

import numba
from numba.core import event
from numba.extending import register_jitable

# Sums may be reordered, so that they vectorise. The order is still the same for every batch.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"reassoc", "contract"}}

# Called from Python.
kernel = numba.njit(cache=True, nogil=True, **_OPTIONS)

# Called only from kernels. It counts no references, so it must not make or receive a new array.
helper = register_jitable(_nrt=False, **_OPTIONS)
allocating_helper = register_jitable(_nrt=True, **_OPTIONS)

# Pasted into its caller, so it may return a view even to a `helper`.
inlined = numba.njit(inline="always")


class _FirstUseNotice(event.Listener):
    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith(__package__):
            _announce_compiling()

    def on_end(self, ended: event.Event) -> None:
        pass


@cache
def _announce_compiling() -> None:
    logging.getLogger(__name__).info("Compiling for this machine. Later runs skip this.")


event.register("numba:compile", _FirstUseNotice())
