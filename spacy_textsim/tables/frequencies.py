"""Where p(w) comes from. Each source gives words with counts on a scale of its own."""

import gzip
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from ..core.errors import TextsimError
from ..text.shares import get_wordfreq_name
from .word_vectors import list_words

_FINAL_SIGMA = re.compile(r"(?<=\w)σ$")
_LOWERED_DOTTED_I = "İ".lower()


class FoldedShares(dict[str, float]):
    """wordfreq lists "straße" as "strasse", and Serbian in Latin letters. `get` finds both."""

    def __init__(self, shares: Mapping[str, float], lang: str) -> None:
        from wordfreq.preprocess import preprocess_text

        super().__init__(shares)
        # Its annotation names only a parsed language, but it takes a code too.
        self._fold = partial(preprocess_text, language=lang)  # type: ignore[arg-type]

    def get(self, word: str, default: Any = None) -> Any:  # type: ignore[override]
        if word in self:
            return self[word]
        if word.isascii() and word.islower():
            return default
        key = self._fold(word.replace(_LOWERED_DOTTED_I, "i"))
        return super().get(key) or super().get(_FINAL_SIGMA.sub("ς", key), default)


def load_frequencies(source: str, lang: str, texts: Sequence[str]) -> Mapping[str, float]:
    if source == "corpus":
        return count_words(texts, lang)
    if source == "wordfreq":
        return load_wordfreq(lang)
    return _read_counts(Path(source).expanduser())


@cache
def load_wordfreq(lang: str) -> Mapping[str, float]:
    import wordfreq

    name = get_wordfreq_name(lang)
    # Asked for a language that it lacks, wordfreq gives another: Russian for Armenian.
    if name not in wordfreq.available_languages():
        raise TextsimError(
            f"wordfreq has no list for the language '{lang}'. Set `frequencies` "
            "to a counts file, or to 'corpus' and call its `fit`."
        )
    shares = wordfreq.get_frequency_dict(name)
    if lang == "el":
        shares = {_FINAL_SIGMA.sub("ς", word): share for word, share in shares.items()}
    return FoldedShares(shares, lang)


@cache
def load_wordfreq_if_any(lang: str, raw: bool = False) -> Mapping[str, float]:
    """wordfreq's list, or an empty one for a language that it lacks.

    Stored models of version 0.1.0 need it `raw`: of the nearest language, and read by exact key.
    """
    import wordfreq

    try:
        return wordfreq.get_frequency_dict(lang) if raw else load_wordfreq(lang)
    except (TextsimError, LookupError):
        return {}


def list_shares(counts: Mapping[str, float], words: Iterable[str]) -> dict[str, float]:
    """p(w) of the counted words, and of those `words` that are counted under another spelling."""
    total = sum(counts.values())
    shares = {word: count / total for word, count in counts.items()}
    if isinstance(counts, FoldedShares):
        shares |= {word: count / total for word in words if (count := counts.get(word))}
    return shares


def count_words(texts: Sequence[str], lang: str) -> Mapping[str, float]:
    return Counter(chain.from_iterable(list_words(texts, lang)))


def _read_counts(path: Path) -> Mapping[str, float]:
    """A word and its count on each line, in UTF-8, gzipped or not."""
    if not path.is_file():
        raise TextsimError(
            f"There is no counts file {path}. Set `frequencies` to 'wordfreq', 'corpus' or a file "
            "with a word and its count on each line."
        )
    counts: dict[str, float] = {}
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            if line.isspace():
                continue
            try:
                word, count = line.rsplit(maxsplit=1)
                if not 0 <= float(count) < float("inf"):
                    raise ValueError(count)
            except ValueError:
                raise TextsimError(
                    f"{path}, line {number}: expected a word, a space and a count."
                ) from None
            counts[word] = counts.get(word, 0) + float(count)
    if not any(counts.values()):
        raise TextsimError(f"{path} counts no words.")
    return counts
