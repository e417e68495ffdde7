from pathlib import Path
from typing import Annotated

from typer import Option

from ..atomic import replacing_file
from ..io.formats import name_of
from ..io.options import ReadOptions
from ..io.writing import check_page
from .options import Columns, File, LabelColumn, Model, reads_files
from .pipelines import load_pipeline


@reads_files
def features(
    file: File,
    output: Annotated[Path, Option("-o", "--output", help="The .html page to write.")],
    model: Model = None,
    columns: Columns = None,
    label_column: LabelColumn = "label",
    *,
    reading: ReadOptions,
) -> None:
    """Report how well each of 24 simple features tells your paraphrases from your other pairs."""
    from ..reports.feature_page import render_feature_page
    from ..reports.feature_survey import survey_features
    from .labelled import read_labelled_pairs

    check_page(output, file)
    pairs, _ = read_labelled_pairs(file, reading, columns, label_column)
    page = render_feature_page(survey_features(load_pipeline(model), pairs), name_of(file))
    with replacing_file(output) as draft:
        draft.write_text(page, "utf-8", errors="replace")
