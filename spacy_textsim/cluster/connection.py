"""Reaching a cluster or starting a local one, and saying what went wrong in it."""

import logging
import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from multiprocessing import resource_tracker

import dask
from dask.utils import parse_bytes
from distributed import Client, KilledWorker, LocalCluster
from distributed.comm import CommClosedError
from distributed.system import MEMORY_LIMIT

from ..core.errors import TextsimError

CONNECT_SECONDS = 5
# The libraries and the embedded model leave no room for work in less.
MIN_MEMORY_LIMIT = "600MB"

_LOCAL_SETTINGS = {
    # Our tasks leave little to spill, so a paused worker could wait for ever.
    "distributed.worker.memory.pause": False,
    "distributed.p2p.comm.buffer": "32 MiB",
    "distributed.p2p.storage.buffer": "32 MiB",
    # These feed a dashboard, which we do not start, and would take a twentieth of the time.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "500ms",
    "distributed.admin.system-monitor.interval": "2s",
    # Arrow's own allocator holds on to a shuffle's buffers.
    "distributed.nanny.pre-spawn-environ.ARROW_DEFAULT_MEMORY_POOL": "system",
}
# Dask hands each freed array back to the system, and page faults then take a fifth of the time.
# Keeping them costs about 200 MB.
_ROOMY_BYTES = 2e9
_ROOMY_SETTINGS = {
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 1 << 26,
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 1 << 25,
}


@contextmanager
def connect(
    scheduler: str | None = None, *, workers: int | None = None, memory_limit: str | None = None
) -> Iterator[Client]:
    """Join a Dask cluster or start a local one, in a `with` statement.

    scheduler: The address of a running cluster.
    workers: The number of one-thread workers to start on 127.0.0.1 instead.
    memory_limit: The memory for each of those, such as "4GB". By default, its share of the machine.
    RETURNS: A context manager that gives the Dask client.
    RAISES: Both or neither of `scheduler` and `workers` are given, the scheduler cannot be reached
        or is lost, or several workers die on one task.
    """
    if (scheduler is None) == (workers is None):
        raise TextsimError("Give either --scheduler, for a running cluster, or --workers.")
    if scheduler is not None and memory_limit:
        raise TextsimError("--memory-limit goes with --workers, not with --scheduler.")
    with ExitStack() as stack:
        if workers is None:
            client = stack.enter_context(_reach(str(scheduler)))
        else:
            limit = _choose_memory_limit(workers, memory_limit)
            settings = _LOCAL_SETTINGS | (_ROOMY_SETTINGS if limit >= _ROOMY_BYTES else {})
            stack.enter_context(dask.config.set(settings))
            stack.enter_context(_keeping_environment())  # A worker may restart at any time.
            # A half-started cluster cannot be closed, so Ctrl-C waits for this thread.
            with (
                _keeping_environment(),
                ThreadPoolExecutor(1, initializer=_block_interrupts) as pool,
            ):
                cluster = pool.submit(lambda: stack.enter_context(_start(workers, limit))).result()
            client = stack.enter_context(Client(cluster))
        try:
            yield client
        except KilledWorker as error:
            raise TextsimError(
                f"Several workers died on one task, the last at {error.last_worker.address}. "
                "Give each more memory or fewer threads, and run the same command again."
            ) from error
        except (CancelledError, CommClosedError) as error:
            raise TextsimError(
                f"Lost the scheduler at {scheduler or cluster.scheduler_address}. "
                "Run the same command again to go on from the finished stages."
            ) from error


def _reach(address: str) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError, TypeError) as error:
        cause = str(error).partition("\n")[0]
        raise TextsimError(f"Cannot reach a Dask scheduler at {address}: {cause}.") from error


@contextmanager
def _keeping_environment() -> Iterator[None]:
    """Dask sets its workers' variables in our process, where they would overrule those of the
    next cluster, and reach the caller's own subprocesses."""
    names = {*dask.config.get("distributed.nanny.pre-spawn-environ"), "PYTHONHASHSEED"}
    before = {name: os.environ[name] for name in names if name in os.environ}
    try:
        yield
    finally:
        for name in names - before.keys():
            os.environ.pop(name, None)
        os.environ.update(before)


def _block_interrupts() -> None:
    """Ctrl-C goes to all of a terminal's processes. Workers inherit this, and leave it to us."""
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # starting it later would lift the block
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


def _start(workers: int, memory_limit: int) -> LocalCluster:
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        memory_limit=memory_limit,
        host="127.0.0.1",
        # Even with no dashboard, a scheduler serves HTTP, by default on the fixed port 8787.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
    )


def _choose_memory_limit(workers: int, limit: str | None) -> int:
    if workers < 1:
        raise TextsimError(f"--workers must be at least 1, not {workers}.")
    if not limit:
        return MEMORY_LIMIT // workers
    try:
        is_enough = parse_bytes(limit) >= parse_bytes(MIN_MEMORY_LIMIT)
    except ValueError:
        is_enough = False
    if not is_enough:
        raise TextsimError(
            f"--memory-limit takes a size such as 4GB, of at least {MIN_MEMORY_LIMIT}, "
            f"not {limit!r}."
        )
    return parse_bytes(limit)
