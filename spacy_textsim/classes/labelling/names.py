"""Classes that are given by name, with or without descriptions."""

import csv
import logging
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from ...core.errors import TextsimError
from ...core.texts import is_missing, list_values
from ...io.cells import as_text, is_blank
from ...io.formats import EXTENSIONS, extension_of
from ...io.options import ReadOptions
from ...io.readers import read_rows
from ...io.rows import Rows

GivenNames = str | os.PathLike[str] | Mapping[Any, str | Iterable[str]] | Iterable[Any]

MAX_CLASSES = 5000
NAME_HEADERS = "name", "class", "label", "category", "intent", "topic", "class name", "classes"
DESCRIPTION_HEADERS = "description", "descriptions", "definition", "example", "examples", "text"

# Two letters, or one Chinese, Japanese or Korean character.
_WORD = re.compile(r"[^\W\d]{2}|[\u2e80-\ud7ff]")

logger = logging.getLogger(__name__)


class Names(NamedTuple):
    classes: list[Any]  # as they were given
    wordings: list[list[str]]  # for each, the texts that stand for it


def read_names(given: GivenNames) -> Names:
    """A string is a file's path, or else names parted by commas."""
    if path := find_names_file(given):
        described = _read_file(path)
        try:
            return _gather(described)
        except TextsimError as error:
            raise TextsimError(f"{path}: {error}") from error
    if isinstance(given, str):
        cells = next(csv.reader([" ".join(given.splitlines())], skipinitialspace=True), [])
        return _gather(map(_split_line, cells))
    if isinstance(given, Mapping):
        return _gather(given.items())
    if (columns := getattr(given, "columns", None)) is not None:
        frame = cast(Any, given)
        rows = Rows.from_columns({str(name): list_values(frame[name]) for name in columns})
        return _gather(_read_table(rows))
    return _gather((name, None) for name in list_values(cast(Iterable[Any], given)))


def find_names_file(given: GivenNames | None) -> Path | None:
    if not isinstance(given, str):
        return Path(given) if isinstance(given, os.PathLike) else None
    looks_like_one = "," not in given and extension_of(Path(given)) in EXTENSIONS
    # `Path.is_file` raises for a list of names that is too long to be a file's name.
    return Path(given) if looks_like_one or os.path.isfile(given) else None  # noqa: PTH113


def _split_line(line: Any) -> tuple[Any, str | None]:
    if not isinstance(line, str):
        return line, None
    name, *rest = re.split(r"\t|:\s", line.strip(), maxsplit=1)
    return name.strip(), "".join(rest)


def _read_file(path: Path) -> Iterable[tuple[Any, Any]]:
    is_grid = extension_of(path) in ("csv", "tsv", "xlsx")
    rows = _read_grid(path) if is_grid else read_rows(path)
    if not is_grid and _find_columns(rows)[0] is None and len(rows) == 1 < len(rows.columns):
        return ((name, rows.values(name)[0]) for name in rows.columns)  # one JSON object
    return _read_table(rows)


def _read_table(rows: Rows) -> Iterable[tuple[Any, Any]]:
    named, described = _find_columns(rows)
    columns = list(map(rows.values, rows.columns))
    names = columns[named or 0]
    if len(columns) == 1:
        return map(_split_line, names)
    return zip(names, columns[int(not named) if described is None else described], strict=True)


def _read_grid(path: Path) -> Rows:
    """A name with its description looks like a header, so only the usual words make one."""
    for header_row in None, 1:
        with suppress(TextsimError):
            named, described = _find_columns(
                rows := read_rows(path, ReadOptions(header_row=header_row))
            )
            if named is not None or described:
                return rows
    with suppress(TextsimError):
        return read_rows(path, ReadOptions(header_row=0))
    return read_rows(path, ReadOptions(header_row=0, delimiter=","))


def _find_columns(rows: Rows) -> list[int | None]:
    headers = [header.strip().lower().replace("_", " ") for header in rows.columns]
    return [
        next((headers.index(header) for header in usual if header in headers), None)
        for usual in (NAME_HEADERS, DESCRIPTION_HEADERS)
    ]


def _gather(described: Iterable[tuple[Any, Any]]) -> Names:
    """A name that is given again gains another description."""
    classes: dict[str, tuple[Any, list[str]]] = {}
    for given, description in described:
        name = given.item() if isinstance(given, np.generic) else given
        if is_missing(name) or is_blank(name):
            continue
        if not isinstance(name, str | int | float):
            raise TextsimError(f"{name!r:.40} is not a class's name.")
        # "card_arrival" and "CardArrival" are read as words. A code such as "P1" says nothing.
        words = re.sub(r"_+|(?<=[a-z])(?=[A-Z][a-z])", " ", str(name)).strip()
        opening = f"{words}: " if _WORD.search(words) else ""
        listed = description if isinstance(description, list | tuple) else [description]
        wordings = [opening + as_text(one) for one in listed if not is_blank(one)] or [words]
        classes.setdefault(str(name).casefold(), (name, []))[1].extend(wordings)
    if not 2 <= len(classes) <= MAX_CLASSES:
        raise TextsimError(
            f"Found {len(classes):,} class name(s), and the limits are 2 to {MAX_CLASSES:,}. Part "
            'the names by commas, as in "refund,late delivery", or name a file with one a line.'
        )
    if codes := [name for name, wordings in classes.values() if not _WORD.search(wordings[0])]:
        logger.warning(f"These names say nothing without a description: {codes[:10]}")
    return Names(*map(list, zip(*classes.values(), strict=True)))
