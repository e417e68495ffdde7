from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path
from typing import Self

from spacy.tokens import Doc, Span

from ..core.links import get_link, require_link
from ..core.storage import pack, unpack
from ..core.texts import Text
from ..core.threads import map_in_threads
from ..tables.saved import load_embedded_table, table_from_bytes
from ..tables.splitter import measure_lengths
from ..tables.table import Table, cut_batches
from ..text.cleaning.cleaner import Cleaner
from ..vectors.sif_vectorizer import SifVectorizer
from .keyphrase import Keyphrase, Stretches
from .passages import Passage
from .phrase_pipe import PhrasePipe
from .ranker.ranking import Ranking, Tagged
from .word_lists import WordLists


class KeyphraseRanker(PhrasePipe):
    """Lists the phrases that are most like their text. It needs no training."""

    file_name = "ranker.safetensors"

    def __init__(
        self,
        name: str,
        *,
        lang: str,
        ranking: Ranking,
        vectorizer_name: str,
        key: str,
        raw: bool,
        word_lists: WordLists,
    ) -> None:
        super().__init__(name, key, raw, word_lists)
        self.lang = lang
        self.ranking = ranking
        self.vectorizer_name = vectorizer_name
        self.vectorizer: SifVectorizer | None = None
        # A fingerprint. The embedded table must not stand in for another that was left out.
        self.saved_table: str | None = None

    @property
    def limit(self) -> int:
        return self.ranking.max_phrases

    @property
    def table(self) -> Table:
        needs_no_link = self.lang == "en" and self.vectorizer_name == "sif_vectorizer"
        if get_link(self, "vectorizer") is None and needs_no_link:
            table = load_embedded_table(self.lang)
            if self.saved_table is None or self.saved_table == table.fingerprint:
                return table
        return require_link(self, "vectorizer", self.name).table

    def find(
        self, given: Sequence[Text], passages: Sequence[Passage], barred: Stretches, limit: int
    ) -> list[list[Keyphrase]]:
        strings, tagged = [one.text for one in passages], list(map(_get_tagged, given, passages))
        table, ranking = self.table, replace(self.ranking, max_phrases=limit)

        def extract_batch(batch: slice) -> list[list[Keyphrase]]:
            ranked = ranking.rank(table, self.lang, strings[batch], tagged[batch], barred[batch])
            found = list(zip(*ranked.offsets.T.tolist(), ranked.scores.tolist(), strict=True))
            return [
                [Keyphrase(text[start:end], start, end, score) for start, end, score in found[a:b]]
                for text, (a, b) in zip(
                    strings[batch], pairwise(ranked.bounds.tolist()), strict=True
                )
            ]

        batches = cut_batches(measure_lengths(strings))
        return list(chain.from_iterable(map_in_threads(extract_batch, batches, "Ranking phrases")))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Only which table and rules it reads by: the settings are in the pipeline's config."""
        vectorizer = get_link(self, "vectorizer")
        table = self.saved_table if vectorizer is None else vectorizer.table.fingerprint
        rules = {"has_rules": self.ranking.has_rules, "cleaner": self.own_cleaner.to_settings()}
        return pack("ranker", {"table": table, **rules}, {})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        settings = unpack("ranker", data)[0]
        self.saved_table = settings.get("table")
        self.ranking = replace(self.ranking, has_rules=settings.get("has_rules", False))
        self.own_cleaner = Cleaner.from_settings(settings.get("cleaner"))
        return self

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        super().from_disk(path)
        # Version 0.1.0 did not save which table it read, but that table lies beside it.
        beside = Path(path).parent / self.vectorizer_name / SifVectorizer.file_name
        if self.saved_table is None and self.vectorizer is None and beside.is_file():
            self.saved_table = table_from_bytes(beside.read_bytes()).fingerprint
        return self


def _get_tagged(text: Text, passage: Passage) -> Tagged | None:
    if not (isinstance(text, (Doc, Span)) and len(text) and text.doc.has_annotation("POS")):
        return None
    return text if isinstance(text, Doc) else text.as_doc(), passage
