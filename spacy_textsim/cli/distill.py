import glob
import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..core.errors import TextsimError, import_extra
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
    with_encoder: Annotated[
        bool,
        Option("--with-encoder", help="Also distil a sentence_encoder from the first teacher."),
    ] = False,
    encoder_minutes: Annotated[
        float | None, Option(min=0.01, help="The longest that the encoder may train.")
    ] = None,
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
    from ..vectors.replacement import replace_encoder, replace_table

    files = [found for file in files for found in _expand_wildcards(file)]
    check_pipeline_folder(output, *files, model, cache.expanduser())
    if with_encoder:
        import_extra("torch", "distill")
    elif encoder_minutes:
        raise TextsimError("--encoder-minutes needs --with-encoder.")
    nlp = open_pipeline(model, lang)
    texts = [text.strip() for file in files for text in read_rows(file, reading).texts(columns)]
    texts = list(dict.fromkeys(filter(None, texts)))
    models = [Teacher(name, cache.expanduser()) for name in teachers]
    table = distill_table(
        texts, models, lang=str(nlp.lang), width=width, vocabulary_size=vocabulary_size
    )
    replace_table(nlp, table)
    if with_encoder:
        from ..vectors.student.distillation import distill_encoder

        replace_encoder(nlp, distill_encoder(texts, models[0], table, minutes=encoder_minutes))
    save_pipeline(nlp, output)
    and_encoder = " and an encoder" if with_encoder else ""
    logger.info(f"Saved a table of {len(table.rows):,} rows{and_encoder} to {output}.")


def _expand_wildcards(file: Path) -> list[Path]:
    """The shells of Windows leave this to the program."""
    matches = [] if file.exists() else sorted(glob.glob(str(file)))  # noqa: PTH207
    return list(map(Path, matches)) or [file]
