from ..core.atomic import check_folder, replacing_folder
from .options import Model, OutputFolder
from .pipelines import load_bulk_pipeline


def export(output: OutputFolder, model: Model = None) -> None:
    """Write the table as a model2vec folder."""
    from ..tables.model2vec import ORIGIN_FILE, write_model2vec
    from ..vectors.pipelines import get_vectorizer

    check_folder(output, ORIGIN_FILE, model)
    table = get_vectorizer(load_bulk_pipeline(model)).table
    with replacing_folder(output, ORIGIN_FILE) as draft:
        write_model2vec(table, draft)
