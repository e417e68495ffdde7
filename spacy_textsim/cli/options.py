"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..core.first_run import FIRST_RUN
from ..io.options import ReadOptions
from ..pairs.training.label_kinds import LabelKind

File = Annotated[
    Path,
    Argument(help="Text, CSV, TSV, JSON, JSON Lines, Parquet or XLSX; - for standard input."),
]
Model = Annotated[
    str | None,
    Option(help="A pipeline's name or folder.", show_default="the embedded English model"),
]
_encoder_option = functools.partial(
    Option,
    metavar="NAME",
    help="A sentence-transformers name or folder; embedded; or none for the table alone.",
)
Encoder = Annotated[str | None, _encoder_option(show_default="the model's, else the embedded one")]
NamedEncoder = Annotated[str | None, _encoder_option(show_default="the model's, if it is named")]
TrainedEncoder = Annotated[str | None, _encoder_option(show_default="the one it was trained with")]
TableOrEncoder = Annotated[str | None, _encoder_option(show_default="none")]
Raw = Annotated[
    bool, Option("--raw", help="Read the texts as they stand, with markup, quotes and signatures.")
]
Columns = Annotated[
    list[str] | None,
    Option("--column", help="A column that holds text, or a field: a.b. May be repeated."),
]
LabelColumn = Annotated[str, Option(help="The column that holds the labels.")]
LabelSeparator = Annotated[
    str | None, Option(help="What parts several labels in one cell, such as ';'.")
]
Labels = Annotated[
    LabelKind | None, Option(help="The kind of the pairs' labels.", show_default="by their values")
]
IdColumn = Annotated[
    str | None, Option(help="The column that names each row.", show_default="row numbers")
]
Lang = Annotated[str | None, Option(help="The texts' language code.", show_default="en")]
OutputFile = Annotated[
    Path | None,
    Option(
        "-o", "--output", help="Its extension picks the format.", show_default="standard output"
    ),
]
Dev = Annotated[Path | None, Option(help="Held-out rows.", show_default="a part of FILE")]
ConfigFile = Annotated[Path | None, Option("--config", help="A spaCy config file.")]
Report = Annotated[Path | None, Option(help="Also write this .html page.")]
OutputFolder = Annotated[Path, Option("-o", "--output", help="The folder to write.")]

_READ_OPTIONS = {
    "encoding": (str, "Such as utf-8 or cp1251."),
    "delimiter": (str, "Such as ';' or tab; none for a single column."),
    "quoting": (str, "standard, or none if quotation marks are part of the texts."),
    "header_row": (int, "Counts from 1; 0 for no header."),
    "sheet": (str, "A workbook's sheet."),
    "format": (str, "Such as csv, if the file's name does not say."),
}


def reads_files(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options for reading files, which it receives as `reading`."""
    signature = inspect.signature(command)
    parameters = [value for name, value in signature.parameters.items() if name != "reading"]
    for name, (kind, text) in _READ_OPTIONS.items():
        annotation: Any = Annotated[kind | None, Option(help=text, rich_help_panel="Reading files")]  # type: ignore[valid-type]
        parameters.append(
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
            )
        )

    @functools.wraps(command)
    def run(**values: Any) -> None:
        reading = ReadOptions(**{name: values.pop(name) for name in _READ_OPTIONS})
        _compile_ahead()
        command(**values, reading=reading)

    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _compile_ahead() -> None:
    """In a new installation, other processes compile while this one still imports spaCy."""
    from ..tables.wordpiece import split_codes

    if split_codes.is_awaited():  # Every job needs it.
        FIRST_RUN.start_processes()
