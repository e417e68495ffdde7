"""How loops are compiled. They run on our own threads: numba's may not survive spaCy's fork."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import numba
from numba.core import event
from numba.extending import register_jitable

from .helper_compiler import HelperCompiler
from .kernel_cache import KernelCache

# Sums may be reordered, so that they vectorise. The order is still the same for every batch.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"reassoc", "contract"}}


def kernel(function: Callable) -> Any:
    """A loop that is called from Python."""
    compiled: Any = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # neither the installation nor the user's cache can be written
        compiled._cache = KernelCache(function)
    return compiled


# Called only from kernels. It counts no references, so it must not make or receive a new array.
helper = register_jitable(_nrt=False, pipeline_class=HelperCompiler, **_OPTIONS)
allocating_helper = register_jitable(_nrt=True, pipeline_class=HelperCompiler, **_OPTIONS)

# Pasted into its caller, so it may return a view even to a `helper`.
inlined = numba.njit(inline="always")


class _FirstUseNotice(event.Listener):
    def on_start(self, started: event.Event) -> None:
        compiled = started.data["dispatcher"]
        # Only a kernel releases the GIL: a helper is never cached alone.
        if compiled.py_func.__module__.startswith("spacy_textsim.") and (
            compiled.targetoptions.get("nogil")
        ):
            _announce_compiling(kept=compiled.stats.cache_path is not None)

    def on_end(self, ended: event.Event) -> None:
        pass


@cache
def _announce_compiling(kept: bool) -> None:
    later = "Later runs skip this." if kept else "To keep the result, set NUMBA_CACHE_DIR."
    logging.getLogger(__name__).info("Compiling for this machine. %s", later)


event.register("numba:compile", _FirstUseNotice())
