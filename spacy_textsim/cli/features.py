from pathlib import Path
from typing import Annotated

from typer import Option

from ..io.formats import name_of
from ..io.options import ReadOptions
from ..io.writers import check_page, write_page
from .options import Columns, File, LabelColumn, Labels, Model, reads_files
from .pipelines import load_pipeline


@reads_files
def features(
    file: File,
    output: Annotated[Path, Option("-o", "--output", help="The .html page to write.")],
    model: Model = None,
    columns: Columns = None,
    label_column: LabelColumn = "label",
    labels: Labels = None,
    *,
    reading: ReadOptions,
) -> None:
    """Report how well each of 24 simple features tells your paraphrases from your other pairs."""
    from ..pairs.glazkova.page import render_feature_page
    from ..pairs.glazkova.survey import survey_features
    from ..pairs.training.labelled_pairs import read_labelled_pairs

    check_page(output, file)
    pairs, _ = read_labelled_pairs(file, reading, columns, label_column, kind=labels)
    page = render_feature_page(survey_features(load_pipeline(model), pairs), name_of(file))
    write_page(page, output)
