"""A Thinc model as plain arrays and JSON.

Dimensions and parameters are saved, and so is each node's `attrs["state"]`: a dict of arrays and
JSON values, for what a layer fits by other means than its gradient. A layer that holds its state
elsewhere gives and takes that dict through the functions in `attrs["get_state"]` and `"set_state"`.
"""

from typing import Any

import numpy as np
from thinc.api import Model

from ..core.errors import TextsimError


def dump_model(model: Model) -> tuple[list[dict[str, Any]], dict[str, np.ndarray]]:
    nodes, arrays = [], {}
    for number, node in enumerate(model.walk()):
        for name in filter(node.has_param, node.param_names):
            arrays[f"{number}/param/{name}"] = node.ops.to_numpy(node.get_param(name))
        values = {}
        state = node.attrs["get_state"](node) if "get_state" in node.attrs else {}
        for name, value in node.attrs.get("state", state).items():
            if isinstance(value, np.ndarray):
                arrays[f"{number}/state/{name}"] = value
            else:
                values[name] = value
        dims = {name: int(node.get_dim(name)) for name in filter(node.has_dim, node.dim_names)}
        nodes.append({"name": node.name, "dims": dims, "state": values})
    return nodes, arrays


def matches_dump(model: Model, nodes: list[dict[str, Any]]) -> bool:
    """Whether the model has the saved layers, and the saved sizes wherever its own are set."""
    layers = list(model.walk())
    return [layer.name for layer in layers] == [node["name"] for node in nodes] and all(
        layer.maybe_get_dim(name) in (None, size)
        for layer, node in zip(layers, nodes, strict=True)
        for name, size in node["dims"].items()
    )


def restore_model(model: Model, nodes: list[dict[str, Any]], arrays: dict[str, np.ndarray]) -> None:
    layers = list(model.walk())
    if [layer.name for layer in layers] != [node["name"] for node in nodes]:
        raise TextsimError(
            "The saved weights belong to another architecture than the config's. Load the "
            "pipeline with the config that it was trained with."
        )
    for layer, node in zip(layers, nodes, strict=True):
        for name, size in node["dims"].items():
            layer.set_dim(name, size, force=True)
        if "state" in layer.attrs or "set_state" in layer.attrs:
            layer.attrs["state"] = dict(node["state"])
    for path, array in arrays.items():
        number, group, name = path.split("/", 2)
        layer = layers[int(number)]
        if group == "param":
            layer.set_param(name, layer.ops.asarray(array.copy()))
        else:
            layer.attrs["state"][name] = array
    for layer in layers:
        if "set_state" in layer.attrs:
            layer.attrs["set_state"](layer, layer.attrs.pop("state"))
