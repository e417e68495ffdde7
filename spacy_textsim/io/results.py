"""What the results of all jobs can do in a notebook."""

from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.errors import TextsimError
from .writers import check_page, write_page

if TYPE_CHECKING:
    from pandas import DataFrame

SHOWN_ROWS = 10
SHOWN_CHARACTERS = 120


def get_row_labels(texts: Any) -> Any:
    """The index of a pandas column or table, else None. A list's `index` is a method."""
    labels = getattr(texts, "index", None)
    return None if callable(labels) else labels


class Result:
    """The result of every job has these methods, a short `repr` and a display for notebooks."""

    row_labels: Any = None
    # pandas types of the columns that have missing cells, such as "Int64" for row numbers.
    column_types: Mapping[str, Any] = {}

    # A job supplies the next three.

    def summarize(self) -> str:
        raise NotImplementedError

    def list_columns(self) -> Mapping[str, Any]:
        raise NotImplementedError

    def render_page(self) -> str:
        raise NotImplementedError

    def to_frame(self) -> "DataFrame":
        """Make a pandas table with the command's columns.

        RETURNS: If the texts were a pandas column, the table has that column's index.
        RAISES: pandas is not installed.
        """
        try:
            import pandas as pd
        except ImportError as error:
            raise TextsimError("`to_frame` needs pandas: run pip install pandas.") from error
        columns = {
            name: pd.Series(cells, dtype=self.column_types.get(name))
            for name, cells in self.list_columns().items()
        }
        frame = pd.DataFrame(columns)
        return frame if self.row_labels is None else frame.set_axis(self.row_labels)

    def to_html(self, path: str | Path) -> None:
        """Write the page that the command's `--report` writes.

        path: A file whose name ends in `.html`.
        RAISES: The name has another ending, or its folder does not exist.
        """
        check_page(Path(path))
        write_page(self.render_page(), Path(path))

    def list_shown_columns(self) -> Mapping[str, Any]:
        """A notebook shows the first rows of these."""
        return self.list_columns()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.summarize()}>"

    def _repr_html_(self) -> str:
        columns = self.list_shown_columns()
        rows = zip(*(cells[:SHOWN_ROWS] for cells in columns.values()), strict=True)
        head = "".join(f"<th>{escape(name)}</th>" for name in columns)
        body = "".join(f"<tr>{''.join(map(_show_cell, row))}</tr>" for row in rows)
        # Those classes keep a notebook from reading the text between two $ signs as a formula.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(self.summarize())}</p>'
            f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
        )


def _show_cell(cell: Any) -> str:
    text = "" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell)
    cut = text if len(text) <= SHOWN_CHARACTERS else text[: SHOWN_CHARACTERS - 1] + "…"
    return f'<td style="text-align: left">{escape(cut)}</td>'
