import threading
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self, overload

import numpy as np
from spacy.language import Language

from ..core.errors import TextsimError
from ..core.texts import Text, get_strings
from ..pairs.pipelines import choose_scoring_pipeline, get_scorer
from ..tables.table import Table
from ..vectors.job_encoder import EncoderChoice, JobEncoder, choose_encoder, settle_choice
from ..vectors.pipelines import get_vectorizer
from ..vectors.remembering import Remembering
from .encoding import MIN_RESCORED, reopen_encoder, rescore
from .entries import Entries, Id
from .exact import NO_ROW, Neighbours, search_exactly, sort_all
from .index_file import SavedIndex, read_index, write_index

if TYPE_CHECKING:
    from .approximate import Shortlister

# Below this many texts, search is exact.
MIN_APPROXIMATE_ROWS = 50_000
PROBES = 48
MIN_RERANKED = 30
# Hits are inserted in order as they are found. For more than this, sorting all rows is quicker.
MAX_INSERTED = 1000


class Hit(NamedTuple):
    """One result of `Index.search`.

    id: The text's id.
    score: Its cosine with the query; with the embedded encoder, the mean of that one's and the
        table's; with `rerank`, the probability of the same meaning.
    text: The text.
    """

    id: Id
    score: float
    text: str


class Index:
    """Texts with ids, searched by meaning.

    `len(index)` and `id in index` work. Threads may share an index: their calls take turns.

    nlp: A pipeline with a `sif_vectorizer`.
    encoder: As `--encoder`, or an object with `encode(texts)`. The embedded encoder reads the best
        hits of each query. Any other reads every text, in place of the table.
    RAISES: The pipeline has no vectorizer, and no named encoder takes its place.
    """

    _table: Table | None  # None where a named encoder takes its place

    def __init__(self, nlp: Language, *, encoder: EncoderChoice = None) -> None:
        self.nlp = nlp
        self._choice = settle_choice(nlp, encoder)
        self._use(choose_encoder(nlp, self._choice))
        self._layout: dict[str, np.ndarray] = {}  # as it was saved, until a search needs it
        self._shortlister: Shortlister | None = None
        self._seen: dict[Path, str] = {}  # the digest of what it last read or wrote in a folder
        self._turn = threading.Lock()

    def __len__(self) -> int:
        return len(self._entries.rows)

    def __contains__(self, id: Id) -> bool:
        return id in self._entries.rows

    @property
    def ids(self) -> list[Id]:
        """The ids, in the order in which their texts were added."""
        return list(self._entries.rows)

    @property
    def texts(self) -> list[str]:
        """The texts, in that order."""
        return [self._entries.texts[row] for row in self._entries.rows.values()]

    def add(self, texts: Iterable[Text], ids: Iterable[Id] | None = None) -> list[Id]:
        """Add texts to the index.

        texts: Strings, Docs or Spans.
        ids: A new string or integer for each text. By default, the next free integers from 0.
        RETURNS: The ids.
        RAISES: An id is taken, repeated or of another type, or the counts differ. Nothing is added
            then.
        """
        strings = get_strings(texts)
        with self._turn:
            return self._entries.add(strings, ids)

    def remove(self, ids: Iterable[Id]) -> None:
        """Remove texts from the index.

        ids: Their ids.
        RAISES: An id is not in the index. Nothing is removed then.
        """
        with self._turn:
            self._entries.remove(ids)
            if 2 * len(self) < len(self._entries.texts):
                self._compact()

    @overload
    def search(
        self, queries: str, k: int = ..., *, rerank: bool = ..., exact: bool = ...
    ) -> list[Hit]: ...

    @overload
    def search(
        self, queries: list[str], k: int = ..., *, rerank: bool = ..., exact: bool = ...
    ) -> list[list[Hit]]: ...

    def search(
        self,
        queries: Text | Iterable[Text],
        k: int = 5,
        *,
        rerank: bool = False,
        exact: bool = False,
    ) -> list[Hit] | list[list[Hit]]:
        """Find the texts that are closest in meaning to each query.

        queries: One text, or several.
        k: The most hits for a query.
        rerank: Order the best 30 hits, or the best `k` if that is more, by the scorer's probability
            of the same meaning.
        exact: Compare with every text, even in an index of 50,000 or more.
        RETURNS: For each query a list of `Hit`, best first. One text alone gives one list.
        RAISES: `k` is below 1, or `rerank` finds no scorer for the language.
        """
        if k < 1:
            raise TextsimError(f"k must be at least 1, not {k}.")
        is_single = isinstance(queries, Text)
        strings = get_strings([queries] if isinstance(queries, Text) else queries)
        with self._turn:
            entries = self._entries
            count = max(k, MIN_RERANKED * rerank)
            listed_count = max(count, MIN_RESCORED) if self._read_hits else count
            found = self._find(entries.encode(strings), listed_count, exact)
            if self._read_hits:
                rescore(found, strings, entries.texts, self._read_hits)
            hits = [
                [
                    Hit(entries.ids[row], max(-1.0, min(score, 1.0)), entries.texts[row])
                    for row, score in zip(rows, scores, strict=True)
                ]
                for rows, scores in zip(*(part[:, :count].tolist() for part in found), strict=True)
            ]
        if rerank:
            hits = [listed[:k] for listed in self._rerank(strings, hits)]
        return hits[0] if is_single else hits

    def to_disk(self, path: str | Path) -> None:
        """Save the index. If that is interrupted, the earlier index stays whole.

        path: A folder.
        RAISES: Another index was saved there since this one was opened or saved. Nothing is written
            then.
        """
        with self._turn:
            self._compact()
            if len(self) >= MIN_APPROXIMATE_ROWS:
                self._get_shortlister()  # Brings the layout up to date.
            folder, index = Path(path).resolve(), self._describe()
            self._seen[folder] = write_index(Path(path), index, self._seen.get(folder))

    def from_disk(self, path: str | Path) -> Self:
        """Replace the index's contents with those of a saved one.

        path: The folder that `to_disk` wrote.
        RETURNS: The index itself. Unless `encoder` was given, it reads the one it was saved with.
        RAISES: The saved index is damaged, or was made with another table or encoder.
        """
        saved, digest = read_index(Path(path))
        if (
            saved.table
            and (self._table or get_vectorizer(self.nlp).table).fingerprint != saved.table
        ):
            raise TextsimError(
                f"{path}: the index was made with another table. Open it with the pipeline that "
                "made it (--model, on the command line), or index the texts again."
            )
        encoder = reopen_encoder(self.nlp, self._choice, saved, Path(path))
        if encoder is None and saved.vectors is not None:
            saved = saved._replace(layout={}, vectors=None)
        with self._turn:
            self._use(encoder)
            self._entries.add(saved.texts, saved.ids, saved.vectors)
            self._entries.next_id = saved.next_id
            self._layout, self._shortlister = saved.layout, None
            self._seen = {Path(path).resolve(): digest}
        return self

    def _use(self, encoder: JobEncoder | None) -> None:
        """Start with no entries."""
        if encoder and encoder.is_named:
            self._table, self._entries = None, Entries(encoder.encode)
        else:
            self._table = get_vectorizer(self.nlp).table
            self._entries = Entries(self._table.encode)
        self._read_hits = Remembering(encoder.encode) if encoder and self._table else None
        self.encoder = encoder

    def _describe(self) -> SavedIndex:
        entries, encoder = self._entries, self.encoder
        contents = entries.texts, entries.ids, entries.next_id, self._layout
        if self._table:
            fingerprint = encoder.fingerprint if encoder else None
            return SavedIndex(self._table.fingerprint, *contents, fingerprint)
        assert encoder
        encoder_file = np.frombuffer(encoder.component.to_bytes(), np.uint8)
        return SavedIndex(None, *contents, None, encoder_file, entries.vectors)

    def _find(self, queries: np.ndarray, k: int, exact: bool) -> Neighbours:
        vectors, is_removed, k = self._entries.vectors, self._entries.is_removed, min(k, len(self))
        if not k:
            return Neighbours.make_empty(len(queries), 0, None)
        if k > MAX_INSERTED:
            return sort_all(queries, vectors, k, is_removed)
        if exact or len(self) < MIN_APPROXIMATE_ROWS:
            return search_exactly(queries, vectors, k, row_groups=is_removed)
        shortlister = self._get_shortlister()
        found = shortlister.search(queries, vectors, k, probes=PROBES, is_removed=is_removed)
        is_short = found.rows[:, -1] == NO_ROW
        if is_short.any():
            found.rows[is_short], found.scores[is_short] = self._find(queries[is_short], k, True)
        return found

    def _get_shortlister(self) -> "Shortlister":
        vectors = self._entries.vectors
        if self._shortlister is not None and len(self._shortlister) == len(vectors):
            return self._shortlister
        from .approximate import Layout, Shortlister, fit_layout

        if not self._layout or Layout(**self._layout).is_outgrown(len(vectors)):
            self._layout, self._shortlister = fit_layout(vectors)._asdict(), None
        self._shortlister = self._shortlister or Shortlister(Layout(**self._layout), vectors)
        self._shortlister.extend(vectors[len(self._shortlister) :])
        self._layout = self._shortlister.layout._asdict()
        return self._shortlister

    def _compact(self) -> None:
        if len(self) == len(self._entries.texts):
            return
        if self._layout:
            cells = self._layout["cells"]
            self._layout["cells"] = cells[self._entries.is_removed[: len(cells)] == 0]
        self._entries.compact()
        self._shortlister = None

    def _rerank(self, queries: list[str], hits: list[list[Hit]]) -> list[list[Hit]]:
        nlp = choose_scoring_pipeline(self.nlp)
        asked = [query for query, listed in zip(queries, hits, strict=True) for _ in listed]
        found = [hit.text for listed in hits for hit in listed]
        scores = iter(get_scorer(nlp).compare(asked, found, nlp).tolist())
        rescored = [[hit._replace(score=next(scores)) for hit in listed] for listed in hits]
        return [sorted(listed, key=lambda hit: -hit.score) for listed in rescored]
