from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..core.errors import TextsimError
from ..core.terminal import escape_controls, printing
from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..io.writers import check_output, write_rows
from .options import Columns, Encoder, Model, OutputFile, reads_files
from .pipelines import load_bulk_pipeline


@reads_files
def compare(
    first: Annotated[str, Argument(help="A text; or, alone, a file of pairs.")],
    second: Annotated[str | None, Argument(help="The text to compare it with.")] = None,
    likely: Annotated[
        bool,
        Option("--likely", help="Add the score for the same product, question, fault or post."),
    ] = False,
    output: OutputFile = None,
    model: Model = None,
    encoder: Encoder = None,
    columns: Columns = None,
    *,
    reading: ReadOptions,
) -> None:
    """Say how likely two texts are to mean the same, and where they differ."""
    from ..pairs.output import describe_pair, list_columns

    if encoder and not likely:
        raise TextsimError("--encoder serves the likely score. Add --likely.")
    if second is None:
        check_output(output, Path(first))
        rows = read_rows(Path(first), reading)
        added = list_columns(load_bulk_pipeline(model), rows.text_pairs(columns), likely, encoder)
        write_rows(rows.with_columns(**added), output)
    elif output or columns:
        raise TextsimError("-o and --column serve a file of pairs, not two texts.")
    else:
        lines = describe_pair(load_bulk_pipeline(model), first, second, likely, encoder)
        with printing():
            print(*map(escape_controls, lines), sep="\n")
