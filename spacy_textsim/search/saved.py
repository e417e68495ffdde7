"""An index's parts as named arrays, and back."""

from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language

from ..core.storage import reporting_damage
from ..vectors.job_encoder import EncoderChoice
from .cells import Cells
from .entries import Entries
from .index_file import Arrays
from .joined import Joiner
from .postings import Postings
from .ranker import Ranker
from .reader import reopen_reader
from .segment import Segment
from .settings import Ranking

_JOINER_ARRAYS = Joiner._fields[1:]


def flatten(ranker: Ranker, lang: str) -> tuple[dict[str, Any], Arrays]:
    entries, reader, fitted = ranker.entries, ranker.reader, ranker.fit()
    arrays = {"vectors": entries.vectors}
    columns = entries.texts, entries.ids, *entries.fields.values()
    for number, cells in enumerate(columns):
        arrays[f"cells.{number}"], arrays[f"bounds.{number}"] = cells.to_arrays()
    if layout := fitted.complete_layout():
        arrays |= _name("layout", layout)
    if joiner := fitted.joiner:
        arrays |= _name("postings", joiner.postings)
        arrays |= {name: getattr(joiner, name) for name in _JOINER_ARRAYS}
    if reader.encoder and reader.encoder.is_named:
        arrays["encoder_file"] = np.frombuffer(reader.encoder.component.to_bytes(), np.uint8)
    settings = {
        "fields": list(entries.fields),
        "next_id": entries.next_id,
        "ranking": Ranking.JOINED if ranker.is_joined else Ranking.COSINE,
        "is_embedded": reader.is_embedded(lang),
    }
    return settings | reader.describe(), arrays


def _name(prefix: str, parts: NamedTuple) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in parts._asdict().items()}


def reopen(
    nlp: Language,
    encoder: EncoderChoice,
    raw: bool,
    ranking: str | None,
    settings: dict[str, Any],
    arrays: Arrays,
) -> Ranker:
    """The texts are encoded again only if they are now read in another way."""
    texts, ids, fields = _read_columns(settings, arrays)
    reader = reopen_reader(nlp, encoder, raw, settings, arrays.get("encoder_file"))
    is_joined = (ranking or settings.get("ranking")) == Ranking.JOINED
    if "vectors" in arrays and reader.describe().items() <= settings.items():
        vectors, fitted = arrays["vectors"], _read_segment(arrays, is_joined)
    else:
        vectors, fitted = reader.encode(reader.cleaner.clean(texts.open())), None
    entries = Entries(texts, ids, fields, vectors, settings["next_id"])
    return Ranker(entries, reader, is_joined, fitted)


def _read_columns(
    settings: dict[str, Any], arrays: Arrays
) -> tuple[Cells, Cells, dict[str, Cells]]:
    """The texts, the ids and the fields."""
    if "texts" in settings:  # format 1
        return Cells(settings["texts"]), Cells(settings["ids"]), {}
    with reporting_damage("index"):
        texts, ids, *fields = (
            Cells.from_arrays(arrays[f"cells.{number}"], arrays[f"bounds.{number}"])
            for number in range(2 + len(settings["fields"]))
        )
        _check(all(len(cells) == len(arrays["vectors"]) for cells in (texts, ids, *fields)))
    return texts, ids, dict(zip(settings["fields"], fields, strict=True))


def _read_segment(arrays: Arrays, is_joined: bool) -> Segment | None:
    """None if it has to be fitted. The kernels and faiss trust what they are given."""
    if is_joined and "damping" not in arrays:
        return None
    segment = Segment(arrays["vectors"], None)
    count, width = segment.vectors.shape
    with reporting_damage("index"):
        if "layout.codes" in arrays:
            from .approximate import Layout

            layout = segment.layout = Layout(*(arrays[f"layout.{at}"] for at in Layout._fields))
            parts = len(layout.codebook)
            _check(layout.codebook.shape == (parts, 16, width // parts))
            _check(layout.codes.shape == (count, -(-parts // 2)) and len(layout.cells) == count)
            _check(layout.rotation.shape == (width, width) == (layout.centroids.shape[1],) * 2)
            _check(layout.cells.ndim == 2 and _lie_below(layout.cells, len(layout.centroids)))
        if is_joined:
            postings = Postings(*(arrays[f"postings.{name}"] for name in Postings._fields))
            joiner = segment.joiner = Joiner(postings, *map(arrays.__getitem__, _JOINER_ARRAYS))
            _check(len(postings.scales) == len(joiner.scales) == len(joiner.handicaps) == count)
            _check(joiner.damping.shape == (width, width) and _lie_below(postings.rows, count))
    return segment


def _lie_below(numbers: np.ndarray, limit: int) -> bool:
    return not len(numbers) or 0 <= numbers.min() <= numbers.max() < limit


def _check(holds: bool) -> None:
    if not holds:
        raise ValueError("its parts do not fit together")
