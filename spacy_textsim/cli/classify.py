import logging
from typing import Annotated, Any

from typer import Option

from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..io.writers import check_output, write_rows
from .cluster_options import Cluster, Files, MemoryLimit, Scheduler, Workers
from .options import Columns, OutputFile, TrainedEncoder, reads_files
from .pipelines import open_pipeline

logger = logging.getLogger(__name__)


@reads_files
def classify(
    file: Files,
    model: Annotated[str | None, Option(help="A pipeline from `textsim train classes`.")] = None,
    encoder: TrainedEncoder = None,
    output: OutputFile = None,
    explain: Annotated[bool, Option("--explain", help="Add the words that decided.")] = False,
    top: Annotated[int, Option(min=1, help="Add this many of the likeliest labels.")] = 1,
    min_precision: Annotated[
        float | None, Option(help="Abstain as needed to reach this precision on held-out texts.")
    ] = None,
    abstention: Annotated[
        float | None,
        Option(
            help="The share of right answers to give up, so as to refuse texts of no class.",
            show_default="the pipeline's",
        ),
    ] = None,
    columns: Columns = None,
    scheduler: Scheduler = None,
    workers: Workers = None,
    memory_limit: MemoryLimit = None,
    *,
    reading: ReadOptions,
) -> None:
    """Give each row its likeliest label, or none if it belongs to no class."""
    from ..classes.answers import classify_texts

    settings: dict[str, Any] = {
        "top": top,
        "explain": explain,
        "abstention": abstention,
        "min_precision": min_precision,
    }
    cluster = Cluster(scheduler, workers, memory_limit)
    if job := cluster.plan(file, output, model, columns, reading, open_pipeline, encoder):
        from ..cluster.columns import make_labels

        job.annotate(make_labels, **settings)
        return
    check_output(output, file)
    rows = read_rows(file, reading)
    added = classify_texts(open_pipeline(model), rows.texts(columns), encoder=encoder, **settings)
    write_rows(rows.with_columns(**added), output)
    logger.info(f"{len(rows):,} rows, {added['predicted_label'].count(None):,} left unlabelled.")
