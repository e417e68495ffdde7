"""The user's stop words and phrases to keep."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ..core.errors import TextsimError
from ..core.texts import get_strings
from ..io.charsets import decode
from ..io.formats import EXTENSIONS, FileError, extension_of
from ..tables.characters import HAN
from .keyphrase import Bounds, Keyphrase, Stretches

_LETTER = rf"(?:[^\W{HAN}]|[\u0300-\u036f])"
# "wi-fi", "can't" and "C++" are one word each, but "Apple's" holds "Apple".
_WORD = re.compile(rf"{_LETTER}+(?:(?:-|['’](?![sS]\b)){_LETTER}+)*(?:[+#]+(?!\w))?|\S")


class WordLists:
    """An entry has one word or several. It matches whole words, whatever their capitals."""

    def __init__(self, stop_words: Iterable[str] = (), keep: Iterable[str] = ()) -> None:
        self.stop_words, self.keep = _check("stop_words", stop_words), _check("keep", keep)
        self._indexes = _index(self.keep), _index(self.stop_words)

    def extend(self, other: "WordLists") -> "WordLists":
        return WordLists(self.stop_words + other.stop_words, self.keep + other.keep)

    def find(self, texts: Sequence[str]) -> tuple[Stretches, Stretches]:
        """Where each text's phrases to keep stand, and where no other phrase may."""
        if not any(self._indexes):
            return [()] * len(texts), [()] * len(texts)
        found = list(map(self._find_in, texts))
        return [kept for kept, _ in found], [kept + stopped for kept, stopped in found]

    def _find_in(self, text: str) -> list[list[Bounds]]:
        matches = list(_WORD.finditer(text))
        words = [_fold(match[0]) for match in matches]
        return [
            [(matches[a].start(), matches[b - 1].end()) for a, b in _match(words, index)]
            for index in self._indexes
        ]


def put_first(text: str, kept: Sequence[Bounds], others: list[Keyphrase]) -> list[Keyphrase]:
    """Each phrase to keep comes once, with a score of 1 or that of the best other phrase."""
    score = max([1.0, *(phrase.score for phrase in others)])
    firsts: dict[str, Keyphrase] = {}
    for start, end in kept:
        firsts.setdefault(_fold(text[start:end]), Keyphrase(text[start:end], start, end, score))
    return [*firsts.values(), *others]


def _fold(word: str) -> str:
    return word.casefold().replace("’", "'").replace("ё", "е")


def _check(name: str, entries: Iterable[str]) -> list[str]:
    if isinstance(entries, str):
        raise TextsimError(f"`{name}` takes a list of strings, not the string {entries!r:.40}.")
    return get_strings(entries)


def _index(entries: list[str]) -> dict[str, list[list[str]]]:
    """Each entry's words under its first word, the longest entry first."""
    index = defaultdict(list)
    for words in sorted((_WORD.findall(_fold(entry)) for entry in entries), key=len, reverse=True):
        if words:
            index[words[0]].append(words)
    return dict(index)


def _match(words: list[str], index: dict[str, list[list[str]]]) -> Iterable[Bounds]:
    done = 0
    for start, word in enumerate(words):
        for entry in index.get(word, ()):
            if start >= done and words[start : start + len(entry)] == entry:
                done = start + len(entry)
                yield start, done


def names_file(given: str) -> bool:
    with suppress(OSError):  # A long list is too long to be a file's name.
        return Path(given).is_file()
    return False


def read_word_list(given: str | None) -> list[str]:
    """An option's value: the name of a file with an entry a line, or entries between commas."""
    if not given:
        return []
    if names_file(given):
        try:
            return decode(Path(given).read_bytes(), None).text.splitlines()
        except FileError as error:  # Its cure, --encoding, is for the file of texts.
            raise TextsimError(f"{given}: cannot read it as text. Save it as UTF-8.") from error
    if extension_of(Path(given)) in EXTENSIONS:
        raise TextsimError(f"{given}: there is no such file.")
    return given.split(",")
