"""Single cells, and how they are spelled in formats that lack their type."""

import ast
import base64
import datetime
import json
import math
from contextlib import suppress
from decimal import Decimal
from typing import Any

ABSENT: Any = object()  # the cell of a JSON object that lacks the key, as opposed to null

_encode = json.JSONEncoder(ensure_ascii=False).encode


class SpelledFloat(float):
    """A JSON number that keeps its digits, which a float would change: 1.10, 1e400."""

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling


class ShownNumber(str):
    """A workbook's number as its format shows it: 02134."""

    number: float

    def __new__(cls, text: str, number: float = math.nan) -> "ShownNumber":
        shown = super().__new__(cls, text)
        shown.number = number
        return shown


def is_null(cell: Any) -> bool:
    return cell is None or cell is ABSENT or (isinstance(cell, float) and math.isnan(cell))


def is_blank(cell: Any) -> bool:
    return not cell.strip() if isinstance(cell, str) else is_null(cell)


def as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if is_null(cell):
        return ""
    if isinstance(cell, SpelledFloat):
        return cell.spelling
    if isinstance(cell, bool | list | tuple | dict):
        return as_json(cell)
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    if isinstance(cell, bytes):
        return base64.b64encode(cell).decode()
    return str(cell)


def as_json(cell: Any) -> str:
    """Unlike json.dumps, this keeps the digits of decimals and never writes NaN."""
    if isinstance(cell, str | bool):
        return _encode(cell)
    if is_null(cell):
        return "null"
    if isinstance(cell, dict):
        members = [f"{_encode(str(key))}: {as_json(value)}" for key, value in cell.items()]
        return "{" + ", ".join(members) + "}"
    if isinstance(cell, list | tuple):
        return "[" + ", ".join(map(as_json, cell)) + "]"
    if isinstance(cell, int | Decimal | SpelledFloat) or (
        isinstance(cell, float) and math.isfinite(cell)
    ):
        return as_text(cell)
    if hasattr(cell, "tolist"):  # NumPy's arrays and scalars
        return as_json(cell.tolist())
    return _encode(as_text(cell))


def read_object(cell: Any) -> dict[Any, Any]:
    """The object that a cell holds or, as in our CSV and Parquet output, spells in JSON."""
    if isinstance(cell, str) and cell.startswith("{"):
        with suppress(ValueError, RecursionError):
            return json.loads(cell, parse_float=SpelledFloat)
    return cell if isinstance(cell, dict) else {}


def read_written_list(cell: Any) -> Any:
    """The list that a cell spells in JSON or Python, else the cell."""
    if isinstance(cell, str) and cell.lstrip().startswith("["):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError):
                return parse(cell.strip())
    return cell
