"""Decisions in a file: text1, text2, label and, if a text was chosen to be kept, keep."""

from pathlib import Path

from ..core.errors import TextsimError
from ..io.cells import as_text
from ..io.columns import folded
from ..io.formats import FileError, name_of, naming_file
from ..io.readers import read_rows
from ..pairs.training.labels import parse_labels

_SIDES = ["text1", "text2"]


def read_decisions(path: Path) -> list[tuple[str | bool, ...]]:
    try:
        rows = read_rows(path)
    except FileError as error:
        if "--" not in str(error):
            raise
        raise TextsimError(
            f"{error} But options for reading do not apply to decisions: "
            "save them in UTF-8, as JSON Lines or as CSV with a header."
        ) from error
    pairs, labels = rows.text_pairs(_SIDES), rows.values("label")
    keeps = rows.values("keep") if rows.has_column("keep") else [None] * len(rows)
    try:
        values = parse_labels(labels).tolist()
    except TextsimError as error:
        raise TextsimError(f"{name_of(path)}: {error}") from error
    decisions: list[tuple[str | bool, ...]] = []
    with naming_file(path):
        for row, (pair, value, keep) in enumerate(zip(pairs, values, keeps, strict=True), 1):
            side = folded(as_text(keep))
            if not all(map(str.strip, pair)):
                raise FileError("a text is missing.", row=row)
            if value not in (0, 1):
                raise FileError(f"the label is {value:g}. Expected yes or no, or 1 or 0.", row=row)
            if side and side not in _SIDES:
                raise FileError(f"keep is {keep!r:.40}. Expected text1, text2 or nothing.", row=row)
            if side and not value:
                raise FileError("keep is filled, but both texts of a 'no' are kept.", row=row)
            decisions.append(
                (*pair, True, pair[_SIDES.index(side)]) if side else (*pair, value > 0)
            )
    return decisions
