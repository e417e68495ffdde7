from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.vocab import Vocab

from ..core.errors import TextsimError
from .frequencies import list_shares, load_frequencies
from .model2vec import download_model2vec, read_model2vec
from .saved import load_embedded_table
from .table import Table
from .word_vectors import read_spacy_vectors, read_vector_file, train_word_vectors

DEFAULT_SMOOTHING = 1e-3
TRAINED_WIDTH = 100
COLUMNS_PER_COMPONENT = 20

_VECTOR_FILE_SUFFIXES = {".txt", ".vec", ".bin", ".gz", ".bz2"}


@dataclass(frozen=True)
class Recipe:
    """How to make a table. Settings left at None get what suits the kind of table.

    Distilled tables (the embedded one, model2vec's) are weighted already, and are used as they
    are. Word vectors get wordfreq's SIF weights and lose their common components.
    """

    table: str
    frequencies: str | None
    smoothing: float | None
    common_components: int | None
    width: int | None

    def __post_init__(self) -> None:
        if self.smoothing is not None and self.smoothing <= 0:
            raise TextsimError(f"`smoothing` must be above 0, not {self.smoothing}.")
        if self.common_components is not None and self.common_components < 0:
            raise TextsimError(f"`common_components` cannot be {self.common_components}.")

    @property
    def needs_corpus(self) -> bool:
        return "corpus" in (self.table, self.frequencies)

    def build(self, vocab: Vocab, lang: str, texts: Sequence[str] | None) -> Table:
        if self.needs_corpus and texts is None:
            raise TextsimError(
                "The vectorizer learns from your corpus and has not seen it. Call its "
                "`fit(texts)`, or set `texts` under [initialize.components.NAME]."
            )
        table = self._read_distilled(lang)
        reweighted = self.frequencies is not None or self.smoothing is not None
        if table is not None and not reweighted and not self.common_components:
            return self._check_width(table)

        from .sif import apply_sif_weights, remove_common_components, sample_texts

        source = self.frequencies or ("corpus" if self.table == "corpus" else "wordfreq")
        counts = load_frequencies(source, lang, texts or [])
        components = self.common_components
        if table is None:
            table, reweighted = self._read_word_vectors(vocab, lang, texts or [], counts), True
            if components is None:
                components = table.width // COLUMNS_PER_COMPONENT
        self._check_width(table)
        shares = list_shares(counts, table.splitter.list_vocabulary())
        if reweighted:
            table = apply_sif_weights(table, shares, self.smoothing or DEFAULT_SMOOTHING)
        if components:
            corpus = sample_texts(shares) if texts is None else texts
            table = remove_common_components(table, corpus, components)
        return table

    def _read_distilled(self, lang: str) -> Table | None:
        if self.table == "embedded":
            return load_embedded_table(lang)
        path = Path(self.table).expanduser()
        if self.table in ("vocab", "corpus") or path.is_file():
            return None
        if path.is_dir():
            return read_model2vec(path)
        is_hub_name = len(path.parts) == 2 and self.table[0].isalnum()
        if is_hub_name and path.suffix not in _VECTOR_FILE_SUFFIXES and not path.parent.exists():
            return download_model2vec(self.table)
        raise TextsimError(
            f"There is no file or folder '{self.table}'. Set `table` to 'embedded', 'vocab', "
            "'corpus', a word vector file, or a model2vec folder or hub name."
        )

    def _read_word_vectors(
        self, vocab: Vocab, lang: str, texts: Sequence[str], counts: Mapping[str, float]
    ) -> Table:

        if self.table == "vocab":
            return read_spacy_vectors(vocab, lang, counts)
        if self.table == "corpus":
            return train_word_vectors(texts, lang, self.width or TRAINED_WIDTH)
        return read_vector_file(Path(self.table).expanduser(), lang)

    def _check_width(self, table: Table) -> Table:
        if self.width not in (None, table.width):
            raise TextsimError(
                f"`width` is {self.width}, but the `table` '{self.table}' is {table.width} wide. "
                "Leave `width` unset, or choose another table."
            )
        return table
