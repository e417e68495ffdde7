import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from ..core.atomic import replacing_file
from ..core.errors import TextsimError
from ..io.formats import name_of
from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..io.writers import check_destination
from .cluster_options import Cluster, Files, MemoryLimit, Scheduler, Workers
from .options import Columns, Model, Raw, TableOrEncoder, reads_files
from .pipelines import load_bulk_pipeline

logger = logging.getLogger(__name__)


@reads_files
def embed(
    file: Files,
    output: Annotated[
        Path, Option("-o", "--output", help="The .npy file to write; on a cluster, a folder.")
    ],
    model: Model = None,
    encoder: TableOrEncoder = None,
    columns: Columns = None,
    raw: Raw = False,
    scheduler: Scheduler = None,
    workers: Workers = None,
    memory_limit: MemoryLimit = None,
    *,
    reading: ReadOptions,
) -> None:
    """Write one float32 vector for each row, as a NumPy array."""
    import numpy as np

    from ..vectors.content import choose_cleaner, read_content
    from ..vectors.job_encoder import choose_embedder
    from ..vectors.pipelines import get_vectorizer

    cluster = Cluster(scheduler, workers, memory_limit)
    if job := cluster.plan(file, output, model, columns, reading, encoder=encoder):
        from ..cluster.columns import make_vectors

        job.annotate(make_vectors, raw=raw)
        return
    if output.suffix.lower() != ".npy":
        raise TextsimError(f"{output}: vectors are written as a NumPy array, so name a .npy file.")
    check_destination(output, file)
    texts = read_rows(file, reading).texts(columns)
    nlp = load_bulk_pipeline(model)
    chosen = choose_embedder(nlp, encoder)
    # Only the fixed rules, so that a text has the same vector in any file.
    content = read_content(nlp, texts, choose_cleaner(nlp, raw), chosen, source=name_of(file))
    vectors = (chosen or get_vectorizer(nlp)).encode(content.texts)
    with replacing_file(output) as draft, draft.open("wb") as stream:
        np.save(stream, vectors)
    for note in content.notes:
        logger.info(note)
