from pathlib import Path
from typing import Annotated

from typer import Option

from ..core.atomic import replacing_file
from ..io.options import ReadOptions
from ..io.writers import check_destination
from .options import Columns, File, LabelColumn, Labels, Lang, Model, reads_files
from .pipelines import open_pipeline


@reads_files
def convert(
    file: File,
    output: Annotated[Path, Option("-o", "--output", help="The .spacy file to write.")],
    scale_from: Annotated[
        Path | None, Option(help="The training file, whose scale of labels a dev file shares.")
    ] = None,
    lang: Lang = None,
    model: Model = None,
    columns: Columns = None,
    label_column: LabelColumn = "label",
    labels: Labels = None,
    *,
    reading: ReadOptions,
) -> None:
    """Write labelled pairs as a corpus for `spacy train` and `spacy evaluate`."""
    from spacy.tokens import DocBin

    from ..pairs.training.labelled_pairs import read_labelled_pairs

    check_destination(output, file)
    scale = None
    if scale_from:
        _, scale = read_labelled_pairs(scale_from, reading, columns, label_column, kind=labels)
    pairs, _ = read_labelled_pairs(file, reading, columns, label_column, scale, labels)
    docs = DocBin(attrs=[], docs=pairs.make_docs(open_pipeline(model, lang)))
    with replacing_file(output) as draft:
        docs.to_disk(draft)
