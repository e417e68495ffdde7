from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import Self

from spacy.tokens import Doc, Span

from ..core.annotations import set_scored_spans
from ..core.links import get_link, require_link
from ..core.pipes import BatchPipe
from ..core.storage import pack, unpack
from ..core.texts import Text, get_strings, list_texts
from ..core.threads import map_in_threads
from ..tables.saved import load_embedded_table, table_from_bytes
from ..tables.splitter import measure_lengths
from ..tables.table import Table, cut_batches
from ..vectors.sif_vectorizer import SifVectorizer
from .keyphrase import LABEL, Keyphrase
from .ranker.ranking import Ranking


class KeyphraseRanker(BatchPipe):
    """Lists the phrases that are most like their text. It needs no training."""

    file_name = "ranker.safetensors"
    max_batch_size = 256

    def __init__(
        self, name: str, *, lang: str, ranking: Ranking, vectorizer_name: str, key: str
    ) -> None:
        self.name = name
        self.lang = lang
        self.ranking = ranking
        self.vectorizer_name = vectorizer_name
        self.vectorizer: SifVectorizer | None = None
        # A fingerprint. The embedded table must not stand in for another that was left out.
        self.saved_table: str | None = None
        self.key = key
        self.writes = f"doc.spans['{key}']"

    @property
    def table(self) -> Table:
        needs_no_link = self.lang == "en" and self.vectorizer_name == "sif_vectorizer"
        if get_link(self, "vectorizer") is None and needs_no_link:
            table = load_embedded_table(self.lang)
            if self.saved_table is None or self.saved_table == table.fingerprint:
                return table
        return require_link(self, "vectorizer", self.name).table

    def extract(self, texts: Iterable[Text]) -> list[list[Keyphrase]]:
        """List the key phrases of texts, without making Docs.

        texts: Strings, Docs or Spans. Their tags are used if they have any.
        RETURNS: For each text a list of `Keyphrase`, best first.
        RAISES: An item is not a text, or the pipeline has no table for its language.
        """
        given = list_texts(texts)
        strings, tagged, table = get_strings(given), list(map(_get_tagged, given)), self.table

        def extract_batch(batch: slice) -> list[list[Keyphrase]]:
            ranked = self.ranking.rank(table, self.lang, strings[batch], tagged[batch])
            found = list(zip(*ranked.offsets.T.tolist(), ranked.scores.tolist(), strict=True))
            return [
                [Keyphrase(text[start:end], start, end, score) for start, end, score in found[a:b]]
                for text, (a, b) in zip(
                    strings[batch], pairwise(ranked.bounds.tolist()), strict=True
                )
            ]

        batches = cut_batches(measure_lengths(strings))
        return list(chain.from_iterable(map_in_threads(extract_batch, batches, "Ranking phrases")))

    def annotate(self, docs: Sequence[Doc]) -> None:
        for doc, phrases in zip(docs, self.extract(docs), strict=True):
            # Two phrases may lie in one token, as in "boilers(gas)".
            spans: dict[str, tuple[Span, float]] = {}
            for phrase in phrases:
                span = doc.char_span(phrase.start, phrase.end, LABEL, alignment_mode="expand")
                if span is not None:
                    spans.setdefault(span.text, (span, phrase.score))
            scored = spans.values()
            set_scored_spans(doc, self.key, [one[0] for one in scored], [one[1] for one in scored])

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Only which table it reads: the settings are in the pipeline's config."""
        vectorizer = get_link(self, "vectorizer")
        table = self.saved_table if vectorizer is None else vectorizer.table.fingerprint
        return pack("ranker", {"table": table}, {})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.saved_table = unpack("ranker", data)[0].get("table")
        return self

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        super().from_disk(path)
        # Version 0.1.0 did not save which table it read, but that table lies beside it.
        beside = Path(path).parent / self.vectorizer_name / SifVectorizer.file_name
        if self.saved_table is None and self.vectorizer is None and beside.is_file():
            self.saved_table = table_from_bytes(beside.read_bytes()).fingerprint
        return self


def _get_tagged(text: Text) -> Doc | None:
    if isinstance(text, Doc):
        return text if len(text) and text.has_annotation("POS") else None
    if isinstance(text, Span) and len(text) and text.doc.has_annotation("POS"):
        return text.as_doc()
    return None
