"""Rows in a language that a job's model does not know."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from spacy.language import Language

from ..core.errors import TextsimError
from ..tables.table import Table
from ..tables.tokenizer import SPACE_MARK
from ..text.languages import find_other_languages, name_language
from ..text.shares import get_wordfreq_name, read_shares
from ..text.words import keep_wording
from .job_encoder import JobEncoder
from .pipelines import find_table

MULTILINGUAL = "xx"
SAMPLED_TEXTS, SAMPLED_CHARACTERS = 300, 500
# A table knows a language if it has rows for this share of the language's commonest words.
PROBED_WORDS, MIN_COVERAGE = 1000, 0.6
NAMED_ROWS = 5
CURE = (
    "Name a multilingual sentence-transformers model with --encoder, or make a model for the "
    "language with `textsim distill` and name it with --model."
)


@dataclass(frozen=True)
class Foreign:
    """A row's verdict rests on its own text alone. `table` is not needed beside a named encoder."""

    texts: Sequence[str]
    lang: str
    table: Table | None
    encoder: JobEncoder | None = None

    @cached_property
    def languages(self) -> np.ndarray:
        """For each row, the code of its language if the model does not know that, else ""."""
        languages = np.zeros(len(self.texts), "U3")
        for row, code in self._find(self.texts).items():
            languages[row] = code
        return languages

    @property
    def summary(self) -> str:
        (rows,) = self.languages.nonzero()
        return describe_foreign(Counter(self.languages[rows].tolist()), rows.tolist())

    def check(self, source: str) -> None:
        """Refuse texts that are mostly in such a language, or hold no word that the table knows."""
        count = len(self.texts)
        # Even steps could fall in with a file's own rhythm.
        rows = np.random.default_rng(0).choice(count, min(count, SAMPLED_TEXTS), replace=False)
        openings = (self.texts[row][:SAMPLED_CHARACTERS] for row in rows.tolist())
        sample = [text for text in openings if keep_wording(text).strip()]
        most = len(sample) // 2 + 1
        found = self._find(sample, least=most)
        # Short rows prove little one by one, but much together. A handful of rows proves nothing.
        if len(sample) > NAMED_ROWS and len(found) < most:
            found = self._find(sample, hint=True, least=most)
        causes = []
        if len(found) >= most:
            name = name_language(Counter(found.values()).most_common(1)[0][0])
            causes.append(f"most texts are in {name}, which the model does not know")
        if self._reads_table and self.table and _knows_too_few(self.table, sample):
            causes.append(f"the '{self.lang}' table knows no word of most texts")
        if causes:
            raise TextsimError(f"{source}: {'; '.join(causes)}. {CURE}")

    @property
    def _reads_table(self) -> bool:
        return not (self.encoder and self.encoder.is_named)

    def _find(self, texts: Sequence[str], hint: bool = False, least: int = 1) -> dict[int, str]:
        if self.encoder and not self._reads_table:
            return _find_unlisted(texts, self.lang, self.encoder.languages, hint, least)
        if self.lang == MULTILINGUAL:
            return {}
        found = find_other_languages(texts, self.lang, hint, least)
        return {row: code for row, code in found.items() if not _has_words_of(self.table, code)}


def find_foreign(nlp: Language, encoder: JobEncoder | None, texts: Sequence[str]) -> Foreign:
    table = None if encoder and encoder.is_named else find_table(nlp)
    return Foreign(texts, str(nlp.lang), table, encoder)


def describe_foreign(counts: Counter[str], first_rows: Sequence[int]) -> str:
    """`counts` are by language. Rows count from 0, and one more than is named will do."""
    if not (total := counts.total()):
        return ""
    names = _list_first(
        [f"{count:,} {name_language(code)}" for code, count in counts.most_common()]
    )
    numbers = _list_first([str(row + 1) for row in first_rows[: NAMED_ROWS + 1]])
    noun, verb = ("row", "is") if total == 1 else ("rows", "are")
    return (
        f"{total:,} {noun} {verb} in a language that the model does not know ({names}): "
        f"{noun} {numbers}."
    )


def _find_unlisted(
    texts: Sequence[str], lang: str, listed: Sequence[str], hint: bool, least: int
) -> dict[int, str]:
    """An encoder whose card lists no language is taken to know them all."""
    if not listed:
        return {}
    known = set(map(get_wordfreq_name, listed))
    found = find_other_languages(texts, lang if lang in listed else listed[0], hint, least)
    return {row: code for row, code in found.items() if get_wordfreq_name(code) not in known}


def _knows_too_few(table: Table, texts: Sequence[str]) -> bool:
    vectors = table.encode(list(map(keep_wording, texts)))
    return 2 * int(vectors.any(axis=1).sum()) < len(texts)


@lru_cache(64)
def _has_words_of(table: Table, lang: str) -> bool:
    """A pipeline has one language, but the table that a user gives it may have many."""
    words = list(map(table.splitter.normalize, list(read_shares(lang))[:PROBED_WORDS]))
    find = table.splitter.tokenizer.token_to_id
    known = sum(find(word) is not None or find(SPACE_MARK + word) is not None for word in words)
    return known > MIN_COVERAGE * len(words)


def _list_first(items: list[str]) -> str:
    return ", ".join(items[:NAMED_ROWS]) + (" and more" if len(items) > NAMED_ROWS else "")
