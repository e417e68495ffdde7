"""Texts as runs of letters and as words, each weighted by how rare it is in the user's own file."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ...core.compiled import helper, kernel
from ...core.threads import map_in_threads
from ...tables.hashes import SEED, extend_hash, hash_strings
from ...tables.pooling import normalize_row
from ...tables.splitter import join_codes, measure_lengths
from ...tables.table import cut_batches

# Keys are counted by their highest bits, so that the counts of a file's parts can be added.
SLOT_BITS = 22
# As if this many unrelated texts were added: in a file of two, what they share is still rare.
UNSEEN_TEXTS = 100
MAX_RARITY = 255
MIN_WORDS_BESIDE_LINK = 3
PROFILE_SIZE = 500

# What a letter starts. A chunk is what stands between spaces, such as "mb13-pnk".
NOTHING, WORD, CHUNK = range(3)
RUN_SEED = np.uint64(0x3C6EF372FE94F82B)
_SPACE, _MARK, _SIGN = range(1, 4)
_LINK = re.compile(r"https?://\S+")
_FOLDED_CODES = 0x3040


class Letters(NamedTuple):
    """The letters and digits of some texts, in lower case and without accents."""

    codes: np.ndarray
    starts: np.ndarray  # for each, NOTHING, WORD or CHUNK
    bounds: np.ndarray  # (texts + 1,)


class Keys(NamedTuple):
    """Hashes of each text's runs of three and four letters, then of its words and chunks."""

    keys: np.ndarray
    bounds: np.ndarray  # (texts + 1,)
    run_counts: np.ndarray


@dataclass(frozen=True)
class Frequencies:
    """How often each key occurs in a file."""

    counts: np.ndarray
    text_count: int
    chunk_count: int
    numbered_count: int  # of chunks that hold a digit

    @classmethod
    def count(cls, texts: Sequence[str]) -> "Frequencies":
        counts, chunks, numbered = np.zeros(1 << SLOT_BITS, np.uint32), 0, 0
        for batch in cut_batches(measure_lengths(texts)):
            letters = read_letters(texts[batch])
            numbered += _count(letters, list_keys(letters).keys, counts)
            chunks += int(np.count_nonzero(letters.starts == CHUNK))
        return cls(counts, len(texts), chunks, numbered)

    def __add__(self, other: "Frequencies") -> "Frequencies":
        return Frequencies(
            self.counts + np.minimum(other.counts, ~self.counts),  # A full count stays full.
            self.text_count + other.text_count,
            self.chunk_count + other.chunk_count,
            self.numbered_count + other.numbered_count,
        )

    @cached_property
    def rarities(self) -> np.ndarray:
        """For each slot, from 0 for a key in every text to MAX_RARITY for one in a single text."""
        total = self.text_count + UNSEEN_TEXTS
        is_huge = total > len(self.counts)  # Else it is quicker to rate each possible count.
        counts = self.counts if is_huge else np.arange(total + 1)
        rarities = (MAX_RARITY * rate_rarities(counts, self.text_count)).astype(np.uint8)
        return rarities if is_huge else rarities.take(self.counts, mode="clip")

    def measure_share(self, words: Sequence[str]) -> float:
        """Of these words, given in lower case, among all."""
        slots = hash_strings(words) >> np.uint64(64 - SLOT_BITS)
        return float(self.counts[slots].sum()) / max(self.chunk_count, 1)

    def take_profile(self) -> np.ndarray:
        """A row for each of the commonest keys: its slot, and how often in a million it occurs."""
        (slots,) = self.counts.nonzero()
        slots = slots[np.argsort(self.counts[slots], kind="stable")[-PROFILE_SIZE:]]
        return np.column_stack([slots, self._count_per_million(slots)])

    def measure_overlap(self, profile: np.ndarray) -> float:
        """With another file's profile: from 0 for other scripts to 1 for the same texts."""
        slots, theirs = profile.T
        return np.minimum(self._count_per_million(slots), theirs).sum() / max(theirs.sum(), 1)

    def _count_per_million(self, slots: np.ndarray) -> np.ndarray:
        return np.rint(1e6 * self.counts[slots] / max(self.counts.sum(), 1)).astype(int)

    def add_sketches(self, texts: Sequence[str], vectors: np.ndarray, share: float) -> None:
        """Mix each text's spelling into its vector, in place, to count for that share of a cosine.

        Each key adds its rarity to one column, with a sign, so that products keep their means.
        """

        def add_batch(batch: slice) -> None:
            keys = list_keys(read_letters(texts[batch]))
            _add_sketches(keys.keys, keys.bounds, rarities, share, vectors[batch])

        rarities = self.rarities
        map_in_threads(add_batch, cut_batches(measure_lengths(texts)))


def rate_rarities(counts: np.ndarray, text_count: int) -> np.ndarray:
    """From 0 for what every text has to 1 for what a single text has."""
    total = text_count + UNSEEN_TEXTS
    return np.log(total / counts.clip(1).astype(float)).clip(0) / np.log(total)


def read_letters(texts: Sequence[str], *, with_links: bool = False) -> Letters:
    kept = texts if with_links else [_drop_links(text) if "://" in text else text for text in texts]
    return Letters(*_read_letters(*join_codes(kept), _tabulate_folding()))


def _drop_links(text: str) -> str:
    """A repost gets a new short link, which would pass for a code."""
    rest = _LINK.sub(" ", text)
    return rest if len(rest.split()) >= MIN_WORDS_BESIDE_LINK else text


def list_keys(letters: Letters) -> Keys:
    return Keys(*_list_keys(*letters))


@cache
def _tabulate_folding() -> np.ndarray:
    def fold(sign: str) -> int:
        if sign.isalnum():
            return ord(unicodedata.normalize("NFD", sign.lower())[0])
        return (
            _SPACE if sign.isspace() else _MARK if unicodedata.category(sign)[0] == "M" else _SIGN
        )

    return np.array([fold(chr(code)) for code in range(_FOLDED_CODES)], np.uint32)


@helper
def get_rarity(rarities: np.ndarray, key: np.uint64) -> float:
    return rarities[key >> np.uint64(64 - SLOT_BITS)] / MAX_RARITY


@kernel
def _read_letters(
    codes: np.ndarray, bounds: np.ndarray, folding: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    letters, starts = np.empty(len(codes), np.uint32), np.empty(len(codes), np.uint8)
    letter_bounds, count = np.zeros(len(bounds), np.int64), 0
    for text in range(len(bounds) - 1):
        start = CHUNK
        for code in codes[bounds[text] : bounds[text + 1]]:
            folded = folding[code] if code < len(folding) else code
            if folded > _SIGN:
                # Beyond the table lie scripts without spaces, and emoji: each sign is a word.
                stands_alone = code >= len(folding)
                letters[count], starts[count] = folded, CHUNK if stands_alone else start
                count, start = count + 1, CHUNK if stands_alone else NOTHING
            elif folded != _MARK:
                start = max(start, CHUNK if folded == _SPACE else WORD)
        letter_bounds[text + 1] = count
    return letters[:count], starts[:count], letter_bounds


@kernel
def _list_keys(
    letters: np.ndarray, starts: np.ndarray, bounds: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    keys, key_bounds = np.empty(4 * len(letters), np.uint64), np.zeros(len(bounds), np.int64)
    run_counts, count = np.zeros(len(bounds) - 1, np.int64), 0
    for text in range(len(run_counts)):
        first, stop = bounds[text], bounds[text + 1]
        for at in range(first, min(stop, max(first + 1, stop - 2))):
            key = RUN_SEED
            for last in range(at, min(at + 4, stop)):
                key = extend_hash(key, letters[last])
                if last >= min(at + 2, stop - 1):
                    keys[count], count = key, count + 1
        run_counts[text], word, chunk = count - key_bounds[text], SEED, SEED
        for at in range(first, stop):
            word, chunk = extend_hash(word, letters[at]), extend_hash(chunk, letters[at])
            ending = starts[at + 1] if at + 1 < stop else CHUNK
            if ending == CHUNK and chunk != word:
                keys[count], count = chunk, count + 1
            if ending != NOTHING:
                keys[count], count = word, count + 1
                word, chunk = SEED, SEED if ending == CHUNK else chunk
        key_bounds[text + 1] = count
    return keys[:count], key_bounds, run_counts


@kernel
def _count(letters: Letters, keys: np.ndarray, counts: np.ndarray) -> int:
    for key in keys:
        counts[key >> np.uint64(64 - SLOT_BITS)] += 1
    numbered, is_counted = 0, False
    for at, code in enumerate(letters.codes):
        is_counted = is_counted and letters.starts[at] != CHUNK
        if ord("0") <= code <= ord("9") and not is_counted:
            numbered, is_counted = numbered + 1, True
    return numbered


@kernel
def _add_sketches(
    keys: np.ndarray, bounds: np.ndarray, rarities: np.ndarray, share: float, vectors: np.ndarray
) -> None:
    width = vectors.shape[1]
    sketch = np.zeros((1, width), np.float32)
    for text in range(len(vectors)):
        for key in keys[bounds[text] : bounds[text + 1]]:
            mixed = extend_hash(key, 0) >> np.uint64(32)
            sign = 1 if mixed & np.uint64(1) else -1
            sketch[0, (mixed * np.uint64(width)) >> np.uint64(32)] += sign * get_rarity(
                rarities, key
            )
        normalize_row(sketch, 0)
        own_weight, weight = np.sqrt(1 - share), np.sqrt(share)
        for column in range(width):
            vectors[text, column] = own_weight * vectors[text, column] + weight * sketch[0, column]
            sketch[0, column] = 0
        normalize_row(vectors, text)
