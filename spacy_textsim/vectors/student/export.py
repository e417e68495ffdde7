import io
import warnings
from collections.abc import Sequence

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ...tables.table import Table, quantize_rows
from ..table_encoder import TableEncoder, list_known_ids
from .network import Student
from .shrinking import shrink

INPUTS = ["rows", "table_rows"]
MAX_WIDTH = 384
# The student and the table err in different ways, so together they judge similarity better.
TABLE_WEIGHT = 0.7


class Blend(nn.Module):
    """The network's vector joined to the table's, on their principal axes."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def join(self, rows: Tensor, table_rows: Tensor) -> Tensor:
        # onnxruntime's own sum adds in an order that depends on the size of the batch.
        total = (torch.ones_like(table_rows[:, None, :, 0]) @ table_rows).flatten(1)
        parts = [normalize(self.network(rows, table_rows)), TABLE_WEIGHT * normalize(total)]
        return torch.cat(parts, dim=1)

    def fit(self, examples: list[tuple[Tensor, Tensor]]) -> None:
        joined = torch.cat([self.join(*example) for example in examples])
        self.axes = torch.linalg.eigh(joined.T @ joined).eigenvectors.flip(1)[:, :MAX_WIDTH]

    def forward(self, rows: Tensor, table_rows: Tensor) -> Tensor:
        return self.join(rows, table_rows) @ self.axes


@torch.no_grad()
def export_student(student: Student, table: Table, sample: Sequence[str]) -> TableEncoder:
    """The sample's texts set the principal axes and the scales of int8."""
    rows, window = student.embed(torch.arange(len(table.rows))), student.network.window
    ids, starts, lengths = list_known_ids(table, sample)
    lengths = np.minimum(lengths, window)
    batches = (
        ids[starts[lengths == size, None] + np.arange(size)] for size in range(1, window + 1)
    )
    examples = [
        (rows[batch], student.table_rows[batch] * student.table_scale)
        for batch in map(torch.from_numpy, batches)
        if len(batch)
    ]
    blend, graph = Blend(student.network), io.BytesIO()
    blend.fit(examples)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            blend,
            examples[-1],
            graph,
            input_names=INPUTS,
            dynamic_axes={name: {0: "texts", 1: "length"} for name in INPUTS},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(graph.getvalue())
    shrink(model, [dict(zip(INPUTS, map(Tensor.numpy, pair), strict=True)) for pair in examples])
    own_rows, scales = quantize_rows(rows.numpy())
    return TableEncoder(
        table, own_rows, scales, model.SerializeToString(), window, student.table_scale
    )
