"""The Python functions. Each takes a Dask DataFrame and returns it with more columns."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import get_client
from spacy.language import Language

from ..core.errors import TextsimError
from ..duplicates.survivors import check_keep
from ..io.columns import leads_to
from ..io.rows import Rows
from ..vectors.job_encoder import EncoderChoice, settle_choice
from .columns import Annotate, make_keyphrases, make_labels, make_vectors
from .duplicates import check_settings, describe_fates, find_fates
from .links import Judge
from .memory import DEDUPE_BYTES
from .outcomes import list_columns, make_ids
from .partitions import Homes, choose_names, make_texts
from .reading import read_frame
from .shipment import Shipped, digest_pipeline, ship
from .stages import Stages

Columns = str | Sequence[str]


def embed(
    nlp: Language,
    frame: dd.DataFrame,
    columns: Columns = "text",
    *,
    encoder: EncoderChoice = None,
    raw: bool = False,
) -> dd.DataFrame:
    """Give each row a vector.

    nlp: The pipeline, which is sent to each worker.
    frame: A Dask DataFrame.
    columns: The column of texts, or several to join. `"a.b"` names a nested field.
    encoder: As `--encoder`, or an object with `encode(texts)`. By default, the table alone.
    raw: True reads the texts as they stand, with their markup, quotes and signatures.
    RETURNS: The frame with the column `vector`, a list of float32.
    RAISES: There is no Dask client, or the frame lacks a column.
    """
    return _annotate(partial(make_vectors, raw=raw), nlp, frame, columns, encoder)


def classify(
    nlp: Language,
    frame: dd.DataFrame,
    columns: Columns = "text",
    *,
    encoder: EncoderChoice = None,
    **settings: Any,
) -> dd.DataFrame:
    """Label each row.

    nlp: The pipeline, which is sent to each worker.
    frame: A Dask DataFrame.
    columns: The column of texts, or several to join. `"a.b"` names a nested field.
    encoder: As for a classifier's `predict`.
    settings: `top`, `explain`, `abstention`, `min_precision` and `raw`, as in `textsim classify`.
    RETURNS: The frame with that command's columns, such as `predicted_label` and `confidence`.
    RAISES: There is no Dask client, or the frame lacks a column, or the pipeline has no classifier.
    """
    return _annotate(partial(make_labels, **settings), nlp, frame, columns, encoder)


def list_keyphrases(
    nlp: Language,
    frame: dd.DataFrame,
    columns: Columns = "text",
    *,
    encoder: EncoderChoice = None,
    **settings: Any,
) -> dd.DataFrame:
    """List each row's key phrases.

    nlp: The pipeline, which is sent to each worker.
    frame: A Dask DataFrame.
    columns: The column of texts, or several to join. `"a.b"` names a nested field.
    encoder: As `--encoder`, or an object with `encode(texts)`.
    settings: `top`, `stop_words`, `keep` and `raw`, as for `find_keyphrases`.
    RETURNS: The frame with the column `keyphrases`, a list of strings.
    RAISES: There is no Dask client, or the frame lacks a column.
    """
    return _annotate(partial(make_keyphrases, **settings), nlp, frame, columns, encoder)


def find_duplicates(
    nlp: Language,
    frame: dd.DataFrame,
    columns: Columns = "text",
    *,
    threshold: float | None = None,
    against: dd.DataFrame | None = None,
    within: str | None = None,
    id_column: str | None = None,
    verify: bool = True,
    keep: str = "first",
    keep_max: str | None = None,
    encoder: EncoderChoice = None,
    raw: bool = False,
    shard_rows: int | None = None,
) -> dd.DataFrame:
    """Point each row to one that surely says the same, or else to one that is likely to.

    The search runs at once, and the workers hold the frame until the result is dropped.

    nlp: The pipeline, which is sent to each worker.
    frame: A Dask DataFrame.
    columns: The column of texts, or several to join. `"a.b"` names a nested field.
    threshold, verify, keep, encoder, raw: As for `spacy_textsim.find_duplicates`.
    against: Another frame. Each row is then looked for there only.
    within: A column. Only rows that agree on it are merged.
    id_column: A column of ids, from which to add `duplicate_of_id` and `likely_duplicate_of_id`.
    keep_max: A column of numbers or dates. The row with the greatest is kept.
    shard_rows: The number of rows that one task searches.
    RETURNS: The frame with the columns of `textsim dedupe`, in which rows count from 1.
    RAISES: There is no Dask client, or the frame lacks a column, or a setting is out of range.
    """
    threshold = check_settings(nlp, threshold, verify, shard_rows)
    check_keep(keep, keep_max, against)
    frames = [frame] if against is None else [against, frame]
    for given in frames:
        _check_frame(given, *_list_names(columns), within, keep_max)
    _check_frame(frames[0], id_column)
    model = _ship(nlp, settle_choice(nlp, encoder), DEDUPE_BYTES)
    # A frame that is computed twice, after a shuffle, may list its rows in two orders.
    frames = [given.persist() for given in frames]
    parts = [part for given in frames for part in given.to_delayed()]
    homes = Homes.from_sizes(dask.compute(*map(dask.delayed(len), parts)))
    first_own = len(parts) - frames[-1].npartitions
    judge = Judge(model, threshold, verify, None if against is None else homes.starts[first_own])
    read = dask.delayed(partial(_read_texts, columns=columns, within=within, keep_max=keep_max))
    like = make_texts(0, [], None, [] if keep_max else None)
    texts = dd.from_delayed(list(map(read, parts, homes.starts)), like, verify_meta=False)
    ids = None
    if id_column:
        pointed_to = _choose_ids(frames[0], id_column)
        listed = list(map(dask.delayed(make_ids), homes.starts, pointed_to.to_delayed()))
        like = make_ids(0, pointed_to._meta)
        listed += [dask.delayed(like)] * (len(parts) - len(listed))
        ids = _from_delayed(listed, like, verify_meta=False)
    stages = Stages()
    held, _ = read_frame(texts, homes, judge, stages, raw)
    fates = find_fates(held, homes, judge, stages, shard_rows, keep).fates
    fates = describe_fates(fates, held, ids, homes, judge, stages)
    like = _add_fates(frame._meta, fates._meta)
    marked = list(map(dask.delayed(_add_fates), parts[first_own:], fates.to_delayed()[first_own:]))
    return _from_delayed(marked, like, frames[-1].divisions if frame.known_divisions else None)


def _from_delayed(*arguments: Any, **settings: Any) -> dd.DataFrame:
    # Dask would turn every column of objects into strings: lists, structs, dates and decimals.
    with dask.config.set({"dataframe.convert-string": False}):
        return dd.from_delayed(*arguments, **settings)


def _annotate(
    work: Annotate, nlp: Language, frame: dd.DataFrame, columns: Columns, encoder: EncoderChoice
) -> dd.DataFrame:
    _check_frame(frame, *_list_names(columns))
    encoder = settle_choice(nlp, encoder)
    like = _add_annotations(frame._meta, work, (nlp, encoder), columns)
    return frame.map_partitions(_add_annotations, work, _ship(nlp, encoder), columns, meta=like)


def _add_annotations(
    part: pd.DataFrame,
    work: Annotate,
    model: Shipped | tuple[Language, EncoderChoice],
    columns: Columns,
) -> pd.DataFrame:
    nlp, encoder = model.load_with_encoder() if isinstance(model, Shipped) else model
    added = work(nlp, _join_texts(part, columns), encoder)
    return _add(part, {name: pd.arrays.ArrowExtensionArray(cells) for name, cells in added.items()})


def _add_fates(part: pd.DataFrame, fates: pd.DataFrame) -> pd.DataFrame:
    return _add(part, list_columns(fates))


def _add(part: pd.DataFrame, added: Mapping[str, Any]) -> pd.DataFrame:
    return part.assign(**dict(zip(choose_names(added, part.columns), added.values(), strict=True)))


def _read_texts(
    part: pd.DataFrame, start: int, columns: Columns, within: str | None, keep_max: str | None
) -> pd.DataFrame:
    groups, values = (
        _read_rows(part, [name]).values(name) if name else None for name in (within, keep_max)
    )
    return make_texts(start, _join_texts(part, columns), groups, values)


def _join_texts(part: pd.DataFrame, columns: Columns) -> list[str]:
    names = _list_names(columns)
    return _read_rows(part, names).texts(names)


def _read_rows(part: pd.DataFrame, names: Sequence[str]) -> Rows:
    """The columns that have these names, or hold them as nested fields."""
    cells = {}
    for name in names:
        for root in _list_roots(part, name):
            is_null = part[root].isna()
            # Where there is no object, there is no field to find.
            cells[name if is_null.all() else root] = np.where(
                is_null, None, part[root].astype(object)
            )
    return Rows.from_columns(cells)


def _list_roots(frame: dd.DataFrame | pd.DataFrame, name: str) -> list[str]:
    if name in frame.columns:
        return [name]
    return [root for root in frame.columns if leads_to(str(root), name)]


def _choose_ids(frame: dd.DataFrame, name: str) -> dd.Series:
    if name in frame.columns:
        return frame[name]
    return frame.map_partitions(_read_nested_ids, name, meta=(name, object))


def _read_nested_ids(part: pd.DataFrame, name: str) -> pd.Series:
    return pd.Series(_read_rows(part, [name]).values(name), part.index, object, name)


def _list_names(columns: Columns) -> list[str]:
    return [columns] if isinstance(columns, str) else list(columns)


def _check_frame(frame: dd.DataFrame, *names: str | None) -> None:
    if not isinstance(frame, dd.DataFrame):
        raise TextsimError(f"Expected a Dask DataFrame, not a {type(frame).__module__} object.")
    for name in filter(None, names):
        if not _list_roots(frame, name):
            raise TextsimError(f"The frame has no column {name!r}, only {list(frame.columns)}.")


def _ship(nlp: Language, encoder: EncoderChoice = None, job_bytes: int = 0) -> Shipped:
    try:
        client = get_client()
    except ValueError:
        raise TextsimError("There is no Dask client. Open one with `cluster.connect`.") from None
    return ship(client, nlp, digest_pipeline(nlp, encoder), encoder, job_bytes)
