"""Run a torch text model as int8 ONNX, which is about three times as fast on a CPU."""

import logging
import tempfile
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import import_extra
from ..threads import map_in_threads

TOKENS_PER_BATCH = 512


class QuantizedModel:
    """`forward(module, input_ids)` gives one row of outputs for each row of ids."""

    def __init__(self, module: Any, forward: Callable[[Any, Any], Any]) -> None:
        torch = import_extra("torch", "distill")
        onnxruntime = import_extra("onnxruntime", "distill")
        quantization = import_extra("onnxruntime.quantization", "distill")

        traced = type(
            "Traced", (torch.nn.Module,), {"forward": lambda _, ids: forward(module, ids)}
        )()
        traced.add_module("module", module)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            exported, quantized = str(Path(folder, "float.onnx")), str(Path(folder, "int8.onnx"))
            torch.onnx.export(
                traced.eval(),
                (torch.full((2, 5), 4),),
                exported,
                input_names=["ids"],
                dynamic_axes={"ids": {0: "batch", 1: "length"}},
                dynamo=False,
            )
            logging.disable(logging.WARNING)  # The quantiser gives advice on the root logger.
            try:
                # At full range, sums overflow on processors without VNNI and ruin some models.
                quantization.quantize_dynamic(
                    exported,
                    quantized,
                    per_channel=True,
                    reduce_range=True,
                    op_types_to_quantize=["MatMul"],
                )
            finally:
                logging.disable(logging.NOTSET)
            self._session = onnxruntime.InferenceSession(quantized, options)

    def __call__(self, token_ids: Sequence[Sequence[int]]) -> np.ndarray:
        batches = _batch_equal_lengths(np.array([len(ids) for ids in token_ids]))

        def run(batch: np.ndarray) -> np.ndarray:
            ids = np.array([token_ids[position] for position in batch], np.int64)
            return self._session.run(None, {"ids": ids})[0]

        outputs = np.concatenate(map_in_threads(run, batches))
        return outputs[np.argsort(np.concatenate(batches))]


def _batch_equal_lengths(lengths: np.ndarray) -> list[np.ndarray]:
    """Batches that need no padding, and so no attention mask."""
    batches: list[np.ndarray] = []
    for length in np.unique(lengths):
        positions = np.flatnonzero(lengths == length)
        size = max(1, TOKENS_PER_BATCH // length)
        batches.extend(positions[start : start + size] for start in range(0, len(positions), size))
    return batches
