import logging
import tempfile
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from ...core.errors import import_extra
from ..sessions import map_equal_lengths, open_session

GRAPH_FILE = "model.onnx"


@dataclass(frozen=True, repr=False)
class Graph:
    """An ONNX network that reads token ids. One over 2 GB has its weights in further files."""

    files: dict[str, bytes]

    @classmethod
    def export(cls, module: Any, forward: Callable[[Any, Any], Any]) -> Self:
        """From torch. `forward(module, input_ids)` gives one row of outputs for each row of ids."""
        torch = import_extra("torch", "distill")
        import_extra("onnx", "distill")
        traced = type(
            "Traced", (torch.nn.Module,), {"forward": lambda _, ids: forward(module, ids)}
        )()
        traced.add_module("module", module.float())
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                traced.eval(),
                (torch.full((2, 5), 4),),
                str(Path(folder, GRAPH_FILE)),
                input_names=["input_ids"],
                dynamic_axes={"input_ids": {0: "batch", 1: "length"}},
                dynamo=False,
            )
            return cls({path.name: path.read_bytes() for path in Path(folder).iterdir()})

    def quantize(self) -> "Graph":
        """About three times as fast on a CPU, but a text's result then depends on its batch."""
        quantization = import_extra("onnxruntime.quantization", "distill")
        with tempfile.TemporaryDirectory() as folder:
            for name, content in self.files.items():
                Path(folder, name).write_bytes(content)
            quantized = Path(folder, "int8.onnx")
            logging.disable(logging.WARNING)  # The quantiser gives advice on the root logger.
            try:
                # At full range, sums overflow on processors without VNNI and ruin some models.
                quantization.quantize_dynamic(
                    Path(folder, GRAPH_FILE),
                    quantized,
                    per_channel=True,
                    reduce_range=True,
                    op_types_to_quantize=["MatMul"],
                )
            finally:
                logging.disable(logging.NOTSET)
            return Graph({GRAPH_FILE: quantized.read_bytes()})

    def run(
        self,
        token_ids: Sequence[Sequence[int]],
        finish: Callable[[np.ndarray], np.ndarray] = np.asarray,
    ) -> np.ndarray:
        """A row for each text: what `finish` makes of the network's first output."""
        session = self._session

        def run_batch(positions: np.ndarray) -> np.ndarray:
            ids = np.array([token_ids[position] for position in positions], np.int64)
            known = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
                "position_ids": np.indices(ids.shape)[1],
            }
            inputs = {wanted.name: known[wanted.name] for wanted in session.get_inputs()}
            return finish(session.run(None, inputs)[0].astype(np.float32, copy=False))

        return map_equal_lengths(run_batch, np.array([len(ids) for ids in token_ids]))

    @cached_property
    def _session(self) -> Any:
        weight_files = dict(self.files)
        return open_session(weight_files.pop(GRAPH_FILE), weight_files)

    def __reduce__(self) -> tuple[Any, ...]:
        return Graph, (self.files,)
