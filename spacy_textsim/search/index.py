import threading
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, NamedTuple, Self, overload

import numpy as np
from spacy.language import Language

from ..core.errors import TextsimError
from ..core.texts import Text, get_strings, is_missing
from ..io.results import get_row_labels
from ..text.cleaning.cleaner import Cleaner
from ..vectors.content import Content, choose_cleaner, read_content
from ..vectors.job_encoder import EncoderChoice, JobEncoder, choose_encoder, settle_choice
from .cells import Cells
from .entries import Entries, Id
from .exact import Neighbours
from .fields import Fields, Where, read_fields
from .hits import Hit, list_hits
from .index_file import read_index, write_index
from .matches import Matches
from .ranker import Ranker
from .reader import Reader
from .reranking import MIN_RERANKED, Reranker
from .saved import flatten, reopen
from .settings import Ranking

# So few texts are never refused for their language, unless they are a file's.
_FEW_TEXTS = 5
_REPEAT_SCORE = 0.99


class Changes(NamedTuple):
    """What `Index.update` did.

    added, changed, removed: The ids of those texts.
    """

    added: list[Id]
    changed: list[Id]
    removed: list[Id]


class Index:
    """Texts with ids, searched by meaning and spelling.

    `len(index)` and `id in index` work. Threads may share an index: their calls take turns.

    nlp: A pipeline with a `sif_vectorizer`, or any English one.
    encoder: As `--encoder`, or an object with `encode(texts)`. It reads every text and query.
    raw: Read texts and queries as they stand, with markup, quotes and signatures.
    ranking: "joined", or "cosine" for the plain cosine of the vectors. By default "joined", or what
        an opened index was saved with.
    RAISES: There is no table for the language, and no named encoder takes its place.
    """

    def __init__(
        self,
        nlp: Language,
        *,
        encoder: EncoderChoice = None,
        raw: bool = False,
        ranking: str | None = None,
    ) -> None:
        if ranking not in (None, *Ranking):
            raise TextsimError(f"The ranking is 'joined' or 'cosine', not {ranking!r}.")
        self.nlp = nlp
        self.meta: dict[str, Any] = {}  # saved with the index
        self.notes: list[str] = []  # on the wrapping and the languages of the texts last given
        self._choice, self._raw, self._ranking = settle_choice(nlp, encoder), raw, ranking
        reader = Reader.make(nlp, choose_cleaner(nlp, raw), choose_encoder(nlp, self._choice))
        entries = Entries(Cells(), Cells(), {}, np.empty((0, 1), np.float32), 0)
        self._ranker = Ranker(entries, reader, ranking != Ranking.COSINE)
        self._reranker: Reranker | None = None
        self._seen: dict[Path, bytes] = {}  # what it last read or wrote in each folder
        self._turn = threading.RLock()

    def __len__(self) -> int:
        with self._turn:
            return len(self._ranker.entries)

    def __contains__(self, id: Id) -> bool:
        with self._turn:
            return id in self._ranker.entries.rows

    def __repr__(self) -> str:
        return f"<Index: {len(self):,} texts>"

    @property
    def ids(self) -> list[Id]:
        """The ids, in the order in which their texts were added."""
        with self._turn:
            return list(self._ranker.entries.rows)

    @property
    def texts(self) -> list[str]:
        """The texts, in that order."""
        with self._turn:
            texts = self._ranker.entries.texts.open()
            return [texts[row] for row in self._ranker.entries.rows.values()]

    @property
    def field_names(self) -> list[str]:
        """The fields that it keeps."""
        return list(self._ranker.entries.fields)

    @property
    def encoder(self) -> JobEncoder | None:
        return self._ranker.reader.encoder

    @property
    def cleaner(self) -> Cleaner:
        return self._ranker.reader.cleaner

    @property
    def ranking(self) -> Ranking:
        return Ranking.JOINED if self._ranker.is_joined else Ranking.COSINE

    def add(
        self,
        texts: Iterable[Text],
        ids: Iterable[Id] | None = None,
        *,
        fields: Fields | None = None,
        source: str | None = None,
    ) -> list[Id]:
        """Add texts. Wrapping that recurs is learned from those that an empty index is given.

        texts: Strings, Docs or Spans, or a column of them.
        ids: A new string or integer for each text. By default, the next free integers from 0.
        fields: What to keep with the texts, as in `{"team": teams}`, or a data frame.
        source: The name of the texts' file, for messages.
        RETURNS: The ids.
        RAISES: An id is taken, repeated or of another type, the counts differ, or most texts are in
            a language that the model does not know. Nothing is added then.
        """
        strings = get_strings(texts)
        with self._turn:
            listed = self._ranker.entries.check_ids(ids, len(strings))
            if taken := [id for id in listed if id in self._ranker.entries.rows]:
                raise TextsimError(f"The id {taken[0]!r} is in the index already. Remove it first.")
            return self.update(strings, listed, fields=fields, keep_missing=True, source=source)[0]

    def update(
        self,
        texts: Iterable[Text],
        ids: Iterable[Id],
        *,
        fields: Fields | None = None,
        keep_missing: bool = False,
        source: str | None = None,
    ) -> Changes:
        """Make the index hold these rows. Only new and changed texts are encoded.

        texts, ids, fields, source: As in `add`. A field that is not given keeps its values.
        keep_missing: Keep the rows whose ids are not given. By default they are removed.
        RETURNS: The ids that were `added`, `changed` and `removed`.
        RAISES: As `add`. Nothing is changed then.
        """
        if ids is None:
            raise TextsimError("An update needs the texts' ids. To add texts without, call `add`.")
        strings = get_strings(texts)
        columns = read_fields(fields, len(strings))
        with self._turn:
            ranker, entries = self._ranker, self._ranker.entries
            listed, reader = entries.check_ids(ids, len(strings)), ranker.reader
            if not len(entries) and not reader.cleaner.is_raw:
                reader = replace(reader, cleaner=Cleaner.learn(strings))
            content = self._read(strings, reader, source, len(entries))
            new, changed = entries.compare(listed, strings, columns)
            vectors = reader.encode([content.texts[at] for at in new])
            self.notes, ranker.reader = content.notes, reader
            given = set(listed)
            removed = [] if keep_missing else [id for id in entries.rows if id not in given]
            added = [id for id in listed if id not in entries.rows]
            entries.remove(removed)
            entries.put([strings[at] for at in new], [listed[at] for at in new], vectors)
            entries.set_fields(listed, columns)
            ranker.shed()
            return Changes(added, changed, removed)

    def remove(self, ids: Iterable[Id]) -> None:
        """Remove texts from the index.

        ids: Their ids.
        RAISES: An id is not in the index. Nothing is removed then.
        """
        with self._turn:
            self._ranker.entries.remove(ids)
            self._ranker.shed()

    @overload
    def search(self, queries: str, k: int = ..., **settings: Any) -> list[Hit]: ...

    @overload
    def search(self, queries: list[str], k: int = ..., **settings: Any) -> list[list[Hit]]: ...

    def search(  # type: ignore[misc]
        self,
        queries: Text | Iterable[Text],
        k: int = 5,
        *,
        where: Where | None = None,
        min_score: float | None = None,
        rerank: bool = False,
        exact: bool = False,
    ) -> list[Hit] | list[list[Hit]]:
        """Find the texts that are closest to each query.

        queries: One text, or several.
        k: The most hits for a query.
        where: Search only the rows with these values in their fields, as in `{"team": "billing"}`.
            A list stands for any of its values.
        min_score: Leave out the hits that score less.
        rerank: Ask the likely model about the best 30 hits, or the best `k` if that is more.
        exact: Compare with every text, even in an index of 50,000 or more.
        RETURNS: For each query a list of `Hit`, best first. One text alone gives one list.
        RAISES: `k` is below 1, `min_score` is not from -1 to 1, or `where` names no field.
        """
        check_settings(k, where, min_score)
        is_single = isinstance(queries, Text) or is_missing(queries)
        strings = get_strings([queries] if is_single else queries)  # type: ignore[arg-type,list-item]
        with self._turn:
            found = self._find(self.cleaner.clean(strings), k, where, rerank, exact)
            hits = list_hits(self._ranker.entries, found, min_score)
        return hits[0] if is_single else hits

    def match(
        self, queries: Iterable[Text], k: int = 5, *, source: str | None = None, **settings: Any
    ) -> Matches:
        """Search for a column of queries, as `textsim search --queries` does.

        queries: Several texts. A blank one gets no hit, and one in a language that the model does
            not know gets only its repeats.
        k, settings: As in `search`.
        source: The name of the queries' file, for messages and the page.
        RETURNS: `Matches`, with `hits`, `to_frame()` and `to_html(path)`.
        RAISES: As `search`, or most queries are in a language that the model does not know.
        """
        strings = get_strings(queries)
        content = self._read(strings, self._ranker.reader, source, 0)
        distinct = [text for text in dict.fromkeys(strings) if text.strip()]
        found = dict(zip(distinct, self.search(distinct, k, **settings), strict=True))
        hits = [
            [hit for hit in found.get(text, ()) if not is_foreign or hit.score > _REPEAT_SCORE]
            for text, is_foreign in zip(strings, content.is_foreign.tolist(), strict=True)
        ]
        labels = get_row_labels(queries)
        return Matches(hits, content, self.field_names, labels, source or "the queries")

    def to_disk(self, path: str | Path) -> None:
        """Save the index. If that is interrupted, the earlier index stays whole.

        path: A folder.
        RAISES: Another index was saved there since this one was opened or saved. Nothing is written
            then.
        """
        with self._turn:
            settings, arrays = flatten(self._ranker, str(self.nlp.lang))
            folder, settings["meta"] = Path(path).resolve(), self.meta
            self._seen[folder] = write_index(Path(path), settings, arrays, self._seen.get(folder))

    def from_disk(self, path: str | Path) -> Self:
        """Replace the index's contents with those of a saved one, which is mapped from its file.

        path: The folder that `to_disk` wrote.
        RETURNS: The index itself. Settings that were not given are those that it was saved with.
        RAISES: The saved index is damaged, or was made with another table or encoder.
        """
        try:
            settings, arrays, opening = read_index(Path(path))
            ranker = reopen(self.nlp, self._choice, self._raw, self._ranking, settings, arrays)
        except TextsimError as error:
            raise TextsimError(f"{path}: {error}") from error
        with self._turn:
            self._ranker, self._reranker = ranker, None
            self._seen, self.meta = {Path(path).resolve(): opening}, settings.get("meta", {})
        return self

    def _read(self, texts: list[str], reader: Reader, source: str | None, held: int) -> Content:
        refuse = source is not None or len(texts) > max(held, _FEW_TEXTS)
        name = source or "The texts"
        return read_content(
            self.nlp, texts, reader.cleaner, reader.encoder, refuse=refuse, source=name
        )

    def _find(
        self, queries: list[str], k: int, where: Where | None, rerank: bool, exact: bool
    ) -> Neighbours:
        ranker, entries = self._ranker, self._ranker.entries
        ranker.catch_up()
        is_excluded = entries.mark_excluded(where)
        count = len(entries) if is_excluded is None else int(np.count_nonzero(~is_excluded))
        if not count or not queries:
            return Neighbours.make_empty(len(queries), 0, None)
        found = ranker.find(queries, min(max(k, MIN_RERANKED * rerank), count), is_excluded, exact)
        if not rerank:
            return found
        if not self._reranker or self._reranker.change_count != entries.change_count:
            self._reranker = Reranker(self.nlp, ranker.reader, entries)
        return self._reranker.reorder(queries, found, k)


def check_settings(k: int, where: Where | None, min_score: float | None) -> None:
    if not isinstance(k, int | Integral) or k < 1:
        raise TextsimError(f"k must be a whole number of at least 1, not {k!r}.")
    if where is not None and not isinstance(where, Mapping):
        raise TextsimError("`where` maps fields to values, as in {'team': 'billing'}.")
    if min_score is not None and not -1 <= min_score <= 1:
        raise TextsimError(f"The least score must be from -1 to 1, not {min_score}.")
