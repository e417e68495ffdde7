"""Where p(w) comes from. Each source gives words with counts on a scale of its own."""

import gzip
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

from ..errors import TextsimError
from .word_vectors import list_words


def load_frequencies(source: str, lang: str, texts: Sequence[str]) -> Mapping[str, float]:
    if source == "corpus":
        return count_words(texts, lang)
    if source == "wordfreq":
        return load_wordfreq(lang)
    return read_counts(Path(source).expanduser())


def load_wordfreq(lang: str) -> Mapping[str, float]:
    import wordfreq

    try:
        return wordfreq.get_frequency_dict(lang)
    except LookupError as error:
        raise TextsimError(
            f"wordfreq has no list for the language '{lang}'. Set `frequencies` "
            "to a counts file, or to 'corpus' and call its `fit`."
        ) from error


@cache
def load_wordfreq_if_any(lang: str) -> Mapping[str, float]:
    """wordfreq's list, or an empty one for a language that it lacks."""
    try:
        return load_wordfreq(lang)
    except TextsimError:
        return {}


def count_words(texts: Sequence[str], lang: str) -> Mapping[str, float]:
    return Counter(chain.from_iterable(list_words(texts, lang)))


def read_counts(path: Path) -> Mapping[str, float]:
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
