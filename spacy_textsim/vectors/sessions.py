"""Running an ONNX network on many texts."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..core.errors import require_module
from ..core.threads import map_in_threads

TOKENS_PER_BATCH = 512


def open_session(graph: bytes, weight_files: Mapping[str, bytes] | None = None) -> Any:
    """One that owns no threads, so that it survives a fork. Threads may share it."""
    require_module("onnxruntime", "Running a sentence encoder", "3.14")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4  # A failure is raised, and need not be printed too.
    if weight_files:
        contents = list(weight_files.values())
        options.add_external_initializers_from_files_in_memory(
            list(weight_files), contents, list(map(len, contents))
        )
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def map_equal_lengths(run: Callable[[np.ndarray], np.ndarray], lengths: np.ndarray) -> np.ndarray:
    """A row for each text, from `run(positions)` on batches that need no padding."""
    if len(lengths) == 1:
        return run(np.zeros(1, int))
    order = np.argsort(lengths, kind="stable")
    batches = []
    for alike in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
        size = max(1, TOKENS_PER_BATCH // max(1, lengths[alike[0]]))
        batches += [alike[start : start + size] for start in range(0, len(alike), size)]
    return np.concatenate(map_in_threads(run, batches, "Encoding"))[np.argsort(order)]
