"""What fits into the workers' memory."""

from importlib.util import find_spec

from dask.utils import format_bytes
from distributed import Client

from ..core.errors import TextsimError

# Dask pauses a worker at 80% of its limit, and for good if none of that can be spilled.
USABLE_SHARE = 0.8
# The libraries and the embedded model. Thinc also imports torch, wherever that is installed.
FIXED_BYTES, TORCH_BYTES = 520_000_000, 250_000_000
# What `dedupe` adds: the check's dictionaries, the encoder, and the counts of all spellings.
DEDUPE_BYTES = 200_000_000
MIN_TASK_BYTES, MAX_PARTITION_BYTES = 60_000_000, 1 << 27
BYTES_PER_DIMENSION, BYTES_PER_CHARACTER = 6, 4
PARTITION_GROWTH, PARTITION_ROW_BYTES = 100, 1500
# A row goes to several shards, and a shuffle holds many copies of what it sends.
COPIES_IN_SHUFFLE = 64


def count_fixed_bytes() -> int:
    return FIXED_BYTES + (TORCH_BYTES if find_spec("torch") else 0)


def measure_room(client: Client, job_bytes: int = 0) -> float:
    """The bytes that one task may use on the smallest worker. Too few are an error."""
    workers, rooms = client.scheduler_info(n_workers=-1)["workers"], [float("inf")]
    for address, usual in client.run(count_fixed_bytes).items():
        if limit := workers.get(address, {}).get("memory_limit"):
            threads, fixed = workers[address]["nthreads"], usual + job_bytes
            rooms.append((USABLE_SHARE * limit - fixed) / threads)
            if rooms[-1] < MIN_TASK_BYTES:
                needed = int((fixed + threads * MIN_TASK_BYTES) / USABLE_SHARE)
                raise TextsimError(
                    f"The worker at {address} has a memory limit of {format_bytes(limit)}, and "
                    f"needs at least {format_bytes(needed)}."
                )
    return min(rooms)


def size_partitions(client: Client, row_count: int) -> int:
    """A shuffle sends from every partition to every other, so they grow in size and in number."""
    room = measure_room(client, DEDUPE_BYTES)
    return int(min(PARTITION_GROWTH * row_count**0.5, room / PARTITION_ROW_BYTES))


def limit_partition_bytes(client: Client) -> int:
    return int(min(MAX_PARTITION_BYTES, measure_room(client) / COPIES_IN_SHUFFLE))


def count_row_bytes(width: int, mean_length: float) -> float:
    """What one row of a shard takes while it is searched."""
    return BYTES_PER_DIMENSION * width + BYTES_PER_CHARACTER * mean_length
