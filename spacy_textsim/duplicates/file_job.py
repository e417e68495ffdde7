"""`find_duplicates` for a file's rows, whose options name columns."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..core.errors import TextsimError
from ..io.formats import naming_file
from ..io.rows import Rows
from ..search.index import Index
from .finder import find_duplicates
from .result import Duplicates
from .sources import Source
from .survivors import check_keep_options


def dedupe_rows(
    nlp: Language,
    rows: Rows,
    against: Rows | Path | None,
    *,
    columns: list[str] | None,
    id_column: str | None,
    label_column: str | None,
    within: str | None,
    keep: str | None,
    keep_max: str | None,
    **settings: Any,
) -> Duplicates:
    """`against` is another file's rows, or the folder of an index."""
    check_keep_options(keep, keep_max, against)
    source, other = Source.from_rows(rows, columns, id_column, label_column), None
    if isinstance(against, Path):
        if within or label_column:
            raise TextsimError(
                f"{against}: an index holds only texts and ids. For --within or --label-column, "
                "give --against the file itself."
            )
        index = Index(nlp, encoder=settings.get("encoder")).from_disk(against)
        other, settings["against"] = Source.from_index(index, str(against)), index
    elif against is not None:
        other = Source.from_rows(against, columns, id_column, label_column)
        settings["against"] = other.texts
        settings["against_within"] = against.values(within) if within else None
    with naming_file(rows.path):
        found = find_duplicates(
            nlp,
            source.texts,
            within=rows.values(within) if within else None,
            keep=keep or "first",
            keep_max=rows.values(keep_max) if keep_max else None,
            **settings,
        )
    return replace(found, inputs=found.inputs._replace(source=source, against=other))
