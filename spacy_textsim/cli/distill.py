import glob
import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..vectors.pipeline_folders import check_pipeline_folder, save_pipeline
from .options import Columns, Lang, Model, OutputFolder, reads_files
from .pipelines import open_pipeline

logger = logging.getLogger(__name__)


@reads_files
def distill(
    files: Annotated[list[Path], Argument(help="Texts like those that the table will serve.")],
    teachers: Annotated[
        list[str], Option("--teacher", help="A sentence-transformers model. May be repeated.")
    ],
    output: OutputFolder,
    lang: Lang = None,
    model: Model = None,
    width: Annotated[int, Option(min=2, help="Numbers in each vector.")] = 256,
    vocabulary_size: Annotated[int, Option(min=500, help="Rows in the table.")] = 42_500,
    cache: Annotated[Path, Option(help="Keeps the teachers' vectors between runs.")] = Path(
        "~/.cache/spacy-textsim"
    ),
    columns: Columns = None,
    *,
    reading: ReadOptions,
) -> None:
    """Make a table that imitates a transformer on your texts."""
    from ..vectors.distillation.table import distill_table
    from ..vectors.distillation.teacher import Teacher
    from ..vectors.replacement import replace_table

    files = [found for file in files for found in _expand_wildcards(file)]
    check_pipeline_folder(output, *files, model, cache.expanduser())
    nlp = open_pipeline(model, lang)
    texts = [text.strip() for file in files for text in read_rows(file, reading).texts(columns)]
    table = distill_table(
        list(dict.fromkeys(filter(None, texts))),
        [Teacher(name, cache.expanduser()) for name in teachers],
        lang=str(nlp.lang),
        width=width,
        vocabulary_size=vocabulary_size,
    )
    replace_table(nlp, table)
    save_pipeline(nlp, output)
    logger.info(f"Saved a table of {len(table.rows):,} rows to {output}.")


def _expand_wildcards(file: Path) -> list[Path]:
    """The shells of Windows leave this to the program."""
    matches = [] if file.exists() else sorted(glob.glob(str(file)))  # noqa: PTH207
    return list(map(Path, matches)) or [file]
