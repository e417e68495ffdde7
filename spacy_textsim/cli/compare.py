import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..core.errors import TextsimError
from ..core.terminal import escape_controls, printing
from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..io.writers import check_output, write_rows
from .options import Columns, Encoder, Model, OutputFile, Raw, reads_files
from .pipelines import load_bulk_pipeline

logger = logging.getLogger(__name__)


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
    raw: Raw = False,
    *,
    reading: ReadOptions,
) -> None:
    """Say how likely two texts are to mean the same, and where they differ."""
    from ..pairs.comparison import read_pairs
    from ..pairs.output import describe_pair, list_columns
    from ..vectors.job_encoder import choose_embedder

    if encoder and not likely:
        raise TextsimError("--encoder serves the likely score. Add --likely.")
    if second is None:
        check_output(output, Path(first))
        rows = read_rows(Path(first), reading)
    elif output or columns:
        raise TextsimError("-o and --column serve a file of pairs, not two texts.")
    given = rows.text_pairs(columns) if second is None else [(first, second)]
    nlp = load_bulk_pipeline(model)
    pairs = read_pairs(nlp, given, raw, choose_embedder(nlp, encoder))
    if second is None:
        write_rows(rows.with_columns(**list_columns(nlp, pairs, likely, encoder)), output)
    else:
        lines = describe_pair(nlp, pairs, likely, encoder)
        with printing():
            print(*map(escape_controls, lines), sep="\n")
    for note in pairs.notes:
        logger.info(note)
