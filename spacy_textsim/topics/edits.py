"""A person's changes to topics. A row states one topic's wanted name, group or fate."""

import re
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ..core.errors import TextsimError
from ..core.texts import is_missing
from ..io.cells import as_text
from ..io.columns import folded
from ..io.formats import FileError, naming_file
from ..io.readers import read_rows
from .topic import OTHER_LABEL, Topic

Edits = str | PathLike[str] | Iterable[Mapping[str, Any]]

CHANGES = "new_label", "new_group", "merge_into", "discard"
_NUMERIC = "topic", "merge_into", "discard"
_ANSWERS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class EditRows(NamedTuple):
    rows: list[dict[str, str]]
    path: Path | None


def read_edits(edits: Edits | None) -> EditRows:
    """Every cell becomes text, and blank ones are left out."""
    path = Path(edits) if isinstance(edits, str | PathLike) else None
    records: list[Any] = [] if path or edits is None else list(edits)  # type: ignore[arg-type]
    if path:
        table = read_rows(path)
        cells = zip(*map(table.values, table.columns), strict=True)
        records = [dict(zip(table.columns, row, strict=True)) for row in cells]
    if not all(isinstance(record, Mapping) for record in records):
        raise TextsimError("`edits` is a file's name, or a list with a dict for each edit.")
    rows = list(map(_read_record, records))
    with naming_file(path):
        if rows and not any(name in row for row in rows for name in CHANGES):
            raise FileError(f"the edits hold none of {', '.join(CHANGES)}.")
    return EditRows(rows, path)


def apply_edits(topics: Sequence[Topic], edits: EditRows) -> list[Topic]:
    """Applying them again changes nothing, so one file can serve every later run."""
    edited = list(topics)
    with naming_file(edits.path):
        for row, edit in enumerate(edits.rows, 1):
            if edit.keys() & CHANGES:
                number = _find(topics, edit.get("topic", ""), edit.get("label", ""), row)
                edited[number] = _change(edited[number], edit, topics, row)
        _check(edited)
    return edited


def _read_record(record: Mapping[str, Any]) -> dict[str, str]:
    edit = {}
    for written, cell in record.items():
        name, text = re.sub("[ -]", "_", folded(written)), "" if is_missing(cell) else as_text(cell)
        # pandas turns the numbers of a column with gaps into floats.
        if name in _NUMERIC or isinstance(cell, float):
            text = re.sub(r"^\s*(\d+)\.0+\s*$", r"\1", text)
        if text.strip():
            edit[name] = text.strip()
    return edit


def _find(topics: Sequence[Topic], number: str, label: str, row: int) -> int:
    """A label outranks a number, which may be another run's."""
    names = [(folded(topic.label), folded(topic.found_label)) for topic in topics]
    matches = [at for at, own in enumerate(names) if not label or folded(label) in own]
    if number.isdecimal() and int(number) in matches:
        return int(number)
    if label and matches:
        return matches[0]
    wanted = f"is named {label!r:.60}" if label else f"has the number {number!r:.20}"
    raise FileError(
        f"no topic {wanted}. Edits fit the run that they were made for: give the same file and "
        "options, or the --model that it saved.",
        row=row,
    )


def _change(topic: Topic, edit: dict[str, str], topics: Sequence[Topic], row: int) -> Topic:
    label, group = edit.get("new_label", topic.label), edit.get("new_group", topic.group)
    topic = topic._replace(label=label, group=group)
    if "discard" in edit:
        if (is_discarded := _ANSWERS.get(folded(edit["discard"]))) is None:
            raise FileError(f"discard is {edit['discard']!r:.40}. Expected yes or no.", row=row)
        topic = topic._replace(is_discarded=is_discarded, merged_into=None)
    if target := edit.get("merge_into"):
        if "discard" in edit and topic.is_discarded:
            raise FileError("a topic cannot be both merged and discarded.", row=row)
        is_number = target.isdecimal() and all(target != one.found_label for one in topics)
        heir = _find(topics, target, "" if is_number else target, row)
        topic = topic._replace(merged_into=heir, is_discarded=False)
    return topic


def _check(topics: Sequence[Topic]) -> None:
    taken = {OTHER_LABEL}
    for number, topic in enumerate(topics):
        if topic.is_active:
            if folded(topic.label) in taken:
                raise FileError(
                    f"the name {topic.label!r:.60} is taken. To join two topics use merge_into, "
                    "and to drop one use discard."
                )
            taken.add(folded(topic.label))
        heir = topic
        for _ in topics:
            heir = heir if heir.merged_into is None else topics[heir.merged_into]
        if heir.merged_into is not None:
            raise FileError(f"the merges of topic {number} go in a circle.")
