"""How loops are compiled. They run on our own threads: numba's may not survive spaCy's fork."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numba
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import register_jitable

from .first_run import FIRST_RUN, compile_unclaimed
from .helper_compiler import HelperCompiler
from .kernel_cache import KernelCache

# Sums may be reordered, so that they vectorise. The order is still the same for every batch.
_OPTIONS: dict[str, Any] = {
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract"},
    "no_cfunc_wrapper": True,
}

KERNELS: dict[str, Any] = {}


def kernel(function: Callable) -> Any:
    """A loop that is called from Python."""
    compiled: Any = numba.njit(nogil=True, **_OPTIONS)(function)
    cache = None
    with suppress(RuntimeError):  # neither the installation nor the user's cache can be written
        cache = compiled._cache = KernelCache(function)
    compiled.compile = partial(_load_or_compile, compiled.compile, cache)
    compiled.is_claimed = cache.is_claimed if cache else lambda: False
    compiled.is_awaited = lambda: bool(cache and not cache.has_entries)
    KERNELS[f"{function.__module__}:{function.__name__}"] = compiled
    return compiled


# Called only from kernels. It counts no references, so it must not make or receive a new array.
helper = register_jitable(_nrt=False, pipeline_class=HelperCompiler, **_OPTIONS)
allocating_helper = register_jitable(_nrt=True, pipeline_class=HelperCompiler, **_OPTIONS)

# Pasted into its caller, so it may return a view even to a `helper`.
inlined = numba.njit(inline="always")


def _load_or_compile(compile: Callable, cache: KernelCache | None, signature: Any) -> Any:
    is_nested = global_compiler_lock.is_locked()
    if cache and FIRST_RUN.command and not (cache.has_entries or is_nested):
        compile_unclaimed(FIRST_RUN.command, goes_on=cache.is_claimed)  # rather than wait for it
    # numba's lock comes first: a thread that has it may need this kernel, and so its file's lock.
    with global_compiler_lock:
        if cache and cache.has_entries:
            return compile(signature)
        with FIRST_RUN.compiling(is_kept=cache is not None):
            if cache is None:
                return compile(signature)
            with cache.claim():
                return compile(signature)
