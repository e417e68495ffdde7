import multiprocessing
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple


class Row(NamedTuple):
    measure: str
    ours: float
    peer: str = ""
    theirs: float | None = None


def format_row(row: Row) -> str:
    theirs = "" if row.theirs is None else _format_number(row.theirs)
    ratio = _format_number(row.ours / row.theirs) if row.theirs else ""
    return f"| {row.measure} | {_format_number(row.ours)} | {row.peer} | {theirs} | {ratio} |"


def _format_number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def time_once(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def race(works: Sequence[Callable[[Any], Any]], inputs: Sequence[Any]) -> list[float]:
    """Each contender's median seconds. They take turns, and none sees an input twice."""
    times = [[time_once(lambda: work(given))[0] for work in works] for given in inputs]  # noqa: B023
    return [sorted(column)[len(inputs) // 2] for column in zip(*times, strict=True)]


def run_command(*arguments: str | Path) -> str:
    return subprocess.run(arguments, check=True, capture_output=True, text=True).stdout


def measure_command(arguments: Sequence[str | Path], **options: Any) -> tuple[float, float]:
    """The seconds and the peak MB of a `textsim` command."""
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    command = [sys.executable, "-m", "spacy_textsim", *arguments]
    process = subprocess.Popen(command, stdout=quiet, stderr=quiet, **options)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, command)
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def in_new_process(work: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def read_memory(field: str) -> float:
    """Linux's VmRSS (now) or VmHWM (the peak) of this process, in MB."""
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def reset_peak_memory() -> None:
    Path("/proc/self/clear_refs").write_text("5")
