import logging
from typing import Annotated, Any

from typer import Option

from ..core.errors import TextsimError
from ..io.formats import name_of
from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..io.results import Result
from ..io.writers import check_output, check_page, write_rows_and_page
from .cluster_options import Cluster, Files, MemoryLimit, Scheduler, Workers
from .options import Columns, OutputFile, Raw, Report, TrainedEncoder, reads_files
from .pipelines import load_bulk_pipeline, open_pipeline

logger = logging.getLogger(__name__)


@reads_files
def classify(
    file: Files,
    model: Annotated[str | None, Option(help="A pipeline from `textsim train classes`.")] = None,
    classes: Annotated[
        str | None,
        Option(
            metavar="A,B,C",
            help="With no classifier: the classes' names, or a file of names with descriptions.",
        ),
    ] = None,
    count: Annotated[
        int | None,
        Option("--next", min=1, metavar="N", help="List only the N rows most worth labelling."),
    ] = None,
    encoder: TrainedEncoder = None,
    raw: Raw = False,
    output: OutputFile = None,
    report: Report = None,
    explain: Annotated[bool, Option("--explain", help="Add the words that decided.")] = False,
    top: Annotated[int, Option(min=1, help="Add this many of the likeliest labels.")] = 1,
    min_precision: Annotated[
        float | None, Option(help="Abstain as needed to reach this precision on held-out texts.")
    ] = None,
    abstention: Annotated[
        float | None,
        Option(
            help="The share of right answers to give up, so as to refuse texts of no class.",
            show_default="the pipeline's; 0 with --classes",
        ),
    ] = None,
    columns: Columns = None,
    label_column: Annotated[
        str | None,
        Option(help="--next passes over the rows that have a label here.", show_default="label"),
    ] = None,
    scheduler: Scheduler = None,
    workers: Workers = None,
    memory_limit: MemoryLimit = None,
    *,
    reading: ReadOptions,
) -> None:
    """Give each row its likeliest label, or none if it belongs to no class."""
    from ..classes.labelling import classification, names, next_rows

    settings: dict[str, Any] = {"top": top, "explain": explain, "raw": raw}
    abstaining: dict[str, Any] = {"abstention": abstention, "min_precision": min_precision}
    if count and (abstention, min_precision) != (None, None):
        raise TextsimError("--next never abstains. Leave out --abstention and --min-precision.")
    if label_column and not count:
        raise TextsimError("--label-column needs --next.")
    cluster = Cluster(scheduler, workers, memory_limit)
    refused = {"classes": classes, "next": count, "report": report}
    if job := cluster.plan(
        file, output, model, columns, reading, open_pipeline, encoder, **refused
    ):
        from ..cluster.columns import make_labels

        job.annotate(make_labels, **settings, **abstaining)
        return
    check_output(output, file, *filter(None, [names.find_names_file(classes)]))
    if report:
        check_page(report, file)
    rows = read_rows(file, reading)
    texts, nlp = rows.texts(columns), open_pipeline(model) if model else load_bulk_pipeline(None)
    settings |= {"classes": classes, "encoder": encoder, "source": name_of(file)}
    found: Result
    if count:
        has_labels = label_column or rows.has_column("label")
        labels = rows.values(label_column or "label") if has_labels else None
        found = chosen = next_rows.choose_next(nlp, texts, count, labels=labels, **settings)
        rows = rows.take(chosen.rows).with_columns(row=chosen.rows + 1, **chosen.guesses)
    else:
        found = classification.classify(nlp, texts, **settings, **abstaining)
        rows = rows.with_columns(**found.list_columns())
    write_rows_and_page(rows, output, found.render_page() if report else None, report)
    logger.info(found.summarize())
