"""Int8 with scales that are fixed once. Dynamic int8 would make a vector depend on its batch."""

from copy import deepcopy

import numpy as np
import onnx
from onnx.helper import make_empty_tensor_value_info, make_node, make_opsetid
from onnx.numpy_helper import from_array, to_array

from ..sessions import open_session

MIN_MATRIX_SIZE = 10_000
# With the whole range, sums overflow on processors without VNNI.
MAX_WEIGHT = 63


def shrink(model: onnx.ModelProto, examples: list[dict[str, np.ndarray]]) -> None:
    """Products that run for each token become int8. Other matrices are stored as float16."""
    graph = model.graph
    arrays = {tensor.name: to_array(tensor) for tensor in graph.initializer}
    large = {name for name, array in arrays.items() if array.size >= MIN_MATRIX_SIZE}
    products = [node for node in graph.node if node.op_type == "MatMul" and node.input[1] in large]
    ranges = _measure_ranges(model, [node.input[0] for node in products], examples)
    nodes = []
    for node in map(deepcopy, graph.node):
        if node in products and node.input[0] in ranges:
            nodes += _quantize_product(node, *ranges[node.input[0]], arrays)
            continue
        for name in sorted(large.intersection(node.input, arrays)):
            arrays[f"{name}.half"] = arrays.pop(name).astype(np.float16)
            nodes.append(make_node("Cast", [f"{name}.half"], [name], to=onnx.TensorProto.FLOAT))
        nodes.append(node)
    del graph.node[:], graph.initializer[:]
    graph.node.extend(nodes)
    graph.initializer.extend(from_array(array, name) for name, array in arrays.items())
    model.opset_import.append(make_opsetid("com.microsoft", 1))


def _measure_ranges(
    model: onnx.ModelProto, names: list[str], examples: list[dict[str, np.ndarray]]
) -> dict[str, tuple[float, float]]:
    """The lowest and highest value of each of these tensors that has a row for each token."""
    probe = deepcopy(model)
    probe.graph.output.extend(map(make_empty_tensor_value_info, names))
    session = open_session(probe.SerializeToString())
    ranges: dict[str, tuple[float, float]] = {}
    for example in examples:
        for name, values in zip(names, session.run(names, example), strict=True):
            if values.ndim == 3:
                low, high = ranges.get(name, (0, 1e-6))
                ranges[name] = min(low, values.min()), max(high, values.max())
    return ranges


def _quantize_product(
    node: onnx.NodeProto, low: float, high: float, arrays: dict[str, np.ndarray]
) -> list[onnx.NodeProto]:
    source, name = node.input
    weights, step = arrays[name], (high - low) / 255
    scales = np.maximum(np.abs(weights).max(axis=0), 1e-12) / MAX_WEIGHT
    constants = {
        name: np.rint(weights / scales).astype(np.int8),
        f"{name}.step": np.array(step, np.float32),
        f"{name}.scales": scales,
        f"{name}.zero": np.array(round(-low / step), np.uint8),
    }
    arrays |= constants
    rounded = f"{name}.input"
    return [
        make_node("QuantizeLinear", [source, f"{name}.step", f"{name}.zero"], [rounded]),
        make_node(
            "MatMulIntegerToFloat", [rounded, *constants], node.output, domain="com.microsoft"
        ),
    ]
