from ..io.options import ReadOptions
from ..io.readers import read_rows
from ..io.writers import check_output, write_rows
from .cluster_options import Cluster, Files, MemoryLimit, Scheduler, Workers
from .options import Columns, Model, NamedEncoder, OutputFile, reads_files
from .pipelines import load_pipeline_for


@reads_files
def keyphrases(
    file: Files,
    output: OutputFile = None,
    model: Model = None,
    encoder: NamedEncoder = None,
    columns: Columns = None,
    scheduler: Scheduler = None,
    workers: Workers = None,
    memory_limit: MemoryLimit = None,
    *,
    reading: ReadOptions,
) -> None:
    """Add each row's keyphrases, best first: by the model's tagger if it has one, else by rank."""
    from ..phrases.extractor import list_keyphrases

    cluster = Cluster(scheduler, workers, memory_limit)
    if job := cluster.plan(file, output, model, columns, reading, encoder=encoder):
        from ..cluster.columns import make_keyphrases

        job.annotate(make_keyphrases)
        return
    check_output(output, file)
    rows = read_rows(file, reading)
    texts = rows.texts(columns)
    phrases = list_keyphrases(load_pipeline_for(texts, file, model, encoder), texts, encoder)
    write_rows(rows.with_columns(keyphrases=phrases), output)
