"""Reaching a cluster or starting a local one, and saying what went wrong in it."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager

import dask
from dask.utils import parse_bytes
from distributed import Client, KilledWorker, LocalCluster
from distributed.comm import CommClosedError

from ..errors import TextsimError

CONNECT_SECONDS = 5
# The libraries and the embedded model leave no room for work in less.
MIN_MEMORY_LIMIT = "600MB"


@contextmanager
def connect(
    scheduler: str | None = None, *, workers: int | None = None, memory_limit: str | None = None
) -> Iterator[Client]:
    """A client of the scheduler at this address, or of one-thread workers on 127.0.0.1."""
    if (scheduler is None) == (workers is None):
        raise TextsimError("Give either --scheduler, for a running cluster, or --workers.")
    if scheduler is not None and memory_limit:
        raise TextsimError("--memory-limit goes with --workers, not with --scheduler.")
    with ExitStack() as stack:
        if workers is None:
            client = stack.enter_context(_reach(str(scheduler)))
        else:
            # Our tasks leave little to spill, so a paused worker could wait for ever.
            stack.enter_context(dask.config.set({"distributed.worker.memory.pause": False}))
            cluster = stack.enter_context(_start(workers, memory_limit))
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


def _start(workers: int, memory_limit: str | None) -> LocalCluster:
    if workers < 1:
        raise TextsimError(f"--workers must be at least 1, not {workers}.")
    if memory_limit:
        _check_memory_limit(memory_limit)
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        processes=True,
        memory_limit=memory_limit or "auto",
        host="127.0.0.1",
        # Even with no dashboard, a scheduler serves HTTP, by default on the fixed port 8787.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
    )


def _check_memory_limit(limit: str) -> None:
    try:
        is_enough = parse_bytes(limit) >= parse_bytes(MIN_MEMORY_LIMIT)
    except ValueError:
        is_enough = False
    if not is_enough:
        raise TextsimError(
            f"--memory-limit takes a size such as 4GB, of at least {MIN_MEMORY_LIMIT}, "
            f"not {limit!r}."
        )
