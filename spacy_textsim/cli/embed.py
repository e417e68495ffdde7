from pathlib import Path
from typing import Annotated

from typer import Option

from ..atomic import replacing_file
from ..errors import TextsimError
from ..io.options import ReadOptions
from ..io.reading import read_rows
from ..io.writing import check_destination
from .options import Columns, File, Model, reads_files
from .pipelines import load_bulk_pipeline


@reads_files
def embed(
    file: File,
    output: Annotated[Path, Option("-o", "--output", help="The .npy file to write.")],
    model: Model = None,
    columns: Columns = None,
    *,
    reading: ReadOptions,
) -> None:
    """Write one float32 vector for each row, as a NumPy array."""
    import numpy as np

    from ..components.pipelines import get_vectorizer

    if output.suffix.lower() != ".npy":
        raise TextsimError(f"{output}: vectors are written as a NumPy array, so name a .npy file.")
    check_destination(output, file)
    texts = read_rows(file, reading).texts(columns)
    vectors = get_vectorizer(load_bulk_pipeline(model)).encode(texts)
    with replacing_file(output) as draft, draft.open("wb") as stream:
        np.save(stream, vectors)
