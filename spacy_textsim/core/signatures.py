"""numba's types as JSON, for compiling a kernel before it is called."""

import ast
import pkgutil
from typing import Any

import numba
import numpy as np
from numba import types
from numba.np.numpy_support import as_dtype

_BYTES = numba.typeof(b"")


def write_type(kind: Any) -> Any:
    if isinstance(kind, types.Array):
        access = "rw" if kind.mutable else "r"
        return f"{as_dtype(kind.dtype)} {kind.ndim} {kind.layout} {access}"
    if hasattr(kind, "instance_class"):
        name = f"{kind.instance_class.__module__}:{kind.instance_class.__name__}"
        return {name: list(map(write_type, kind.types))}
    if hasattr(kind, "types"):
        return list(map(write_type, kind.types))
    return "bytes" if kind == _BYTES else str(kind)


def read_type(written: Any) -> Any:
    if isinstance(written, dict):
        ((name, fields),) = written.items()
        return types.BaseTuple.from_types(list(map(read_type, fields)), pkgutil.resolve_name(name))
    if isinstance(written, list):
        return types.BaseTuple.from_types(list(map(read_type, written)))
    if " " not in written:
        return _BYTES if written == "bytes" else getattr(types, written)
    dtype, dimensions, layout, access = written.rsplit(" ", 3)
    dtype = np.dtype(ast.literal_eval(dtype) if dtype[0] in "{[" else dtype)
    return types.Array(numba.from_dtype(dtype), int(dimensions), layout, readonly=access == "r")
