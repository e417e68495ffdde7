"""numba's cache, keyed on all the source that a kernel is compiled from.

numba watches only a kernel's own file, but helpers and constants come from the modules it imports.
"""

import ast
import hashlib
import inspect
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.runtime import rtsys

MAX_WAIT_SECONDS = 120

# A kernel sees only globals, so imports inside functions are left out. Parsing whole files is slow.
_TOP_LEVEL_IMPORT = re.compile(
    rb"^from [\w.]+ import (?:\([^)]*\)|.*)|^import [\w.]+(?= as |\s*$|\s+#)", re.MULTILINE
)


class _DigestInName(CompileResultCacheImpl):
    """The digest is in the files' names: even opening an old index imports the types it names."""

    def __init__(self, function: Callable) -> None:
        self.digest = _digest_sources(function.__module__)
        super().__init__(function)

    def get_filename_base(self, fullname: str, abiflags: str) -> str:
        self.kernel_name = fullname
        return super().get_filename_base(f"{fullname}-{self.digest}", abiflags)


class KernelCache(FunctionCache):
    _impl_class = _DigestInName

    def __init__(self, function: Callable) -> None:
        super().__init__(function)
        # Older numba goes by the file's time, which copying into an image may change.
        self._cache_file._source_stamp = self._impl.digest

    @property
    def has_entries(self) -> bool:
        return Path(self.cache_path, f"{self._impl.filename_base}.nbi").is_file()

    def is_claimed(self) -> bool:
        try:
            with self._make_lock().acquire(blocking=False):
                return False
        except (OSError, NotImplementedError) as error:
            return isinstance(error, TimeoutError)

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Wait for a process that is compiling this kernel, and make the next one wait."""
        lock = self._make_lock()
        with suppress(OSError, NotImplementedError):  # Without it, the work is only done twice.
            lock.acquire(timeout=MAX_WAIT_SECONDS)
        try:
            yield
        finally:
            lock.release()

    def _make_lock(self) -> Any:
        from filelock import FileLock

        return FileLock(Path(self.cache_path, f"{self._impl.kernel_name}.lock"))

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba would first import all that it needs to compile, which is slow."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # a full disk costs only the next run's time
            super().save_overload(signature, compiled)
            for path in Path(self.cache_path).glob(f"{self._impl.kernel_name}-*.nb[ic]"):
                if self._impl.digest not in path.name:
                    path.unlink()


@cache
def _digest_sources(module: str) -> str:
    """A hash of the module and of its package's modules that it imports, directly or not."""
    digests: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in digests:
            digests[name], imported = _read_module(name)
            waiting.extend(imported)
    return hashlib.sha256(repr(sorted(digests.items())).encode()).hexdigest()[:16]


@cache
def _read_module(name: str) -> tuple[bytes, set[str]]:
    """A module's hash, and the modules that it imports from its own top-level package."""
    module = sys.modules[name]
    source = Path(inspect.getfile(module)).read_bytes()
    top = name.partition(".")[0]
    imported = _list_imports(source, module.__package__)
    own = {found for found in imported if found.partition(".")[0] == top}
    return hashlib.sha256(source).digest(), own


def _list_imports(source: bytes, package: str | None) -> Iterator[str]:
    """They stand above the first kernel, so all of them are loaded by now."""
    for node in ast.parse(b"\n".join(_TOP_LEVEL_IMPORT.findall(source))).body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                inner = f"{origin}.{alias.name}"
                yield inner if inner in sys.modules else origin
