"""The splitter gives Chinese one word a character. This joins them into the likeliest words."""

from collections.abc import Sequence
from functools import cache
from itertools import islice

import numpy as np

from ..core.compiled import kernel
from .frequencies import load_wordfreq
from .hashes import MISSING, build_map, get_value, hash_strings
from .splitter import Words
from .terms import IDEOGRAPH, Terms, find_terms, hash_span

KNOWN_WORDS, MAX_WORD_LENGTH = 100_000, 4
# A word's cost is -10 log p. This is that of a character that is no known word.
UNKNOWN_COST = 180


def join_ideographs(terms: Terms) -> Terms:
    firsts = np.flatnonzero(_mark_word_starts(terms, _load_costs()))
    lasts = np.append(firsts[1:], len(terms.spans))[: len(firsts)] - 1
    return terms._replace(
        bounds=np.searchsorted(firsts, terms.bounds),
        spans=np.stack([terms.spans[firsts, 0], terms.spans[lasts, 1]], axis=1),
        pieces=np.stack([terms.pieces[firsts, 0], terms.pieces[lasts, 1]], axis=1),
        follows=terms.follows[firsts],
    )


def join_words(texts: Sequence[str], words: Words, lang: str) -> tuple[Words, np.ndarray]:
    """The words as a reader sees them, and where each starts among the splitter's."""
    places = np.arange(len(words.hashes))
    if lang != "zh":
        return words, places
    terms = find_terms(texts, words)
    inner_pieces = terms.pieces[~_mark_word_starts(terms, _load_costs()), 0]
    firsts = np.flatnonzero(~np.isin(words.piece_bounds[:-1], inner_pieces))
    bounds = np.append(firsts, len(places))
    # An odd factor for each place keeps the characters' order, and a lone word's hash.
    factors = 2 * (places - firsts.repeat(np.diff(bounds))) + 1
    joined = words._replace(
        ranges=np.searchsorted(firsts, words.ranges),
        offsets=np.stack([words.offsets[firsts, 0], words.offsets[bounds[1:] - 1, 1]], axis=1),
        hashes=np.add.reduceat(words.hashes * factors.astype(np.uint64), firsts),
        piece_bounds=words.piece_bounds[bounds],
    )
    return joined, firsts


@cache
def _load_costs() -> np.ndarray:
    words, shares = zip(*islice(load_wordfreq("zh").items(), KNOWN_WORDS), strict=True)
    return build_map(hash_strings(words), (-10 * np.log(shares)).astype(np.int64))


@kernel
def _mark_word_starts(terms: Terms, costs: np.ndarray) -> np.ndarray:
    count, spans = len(terms.spans), terms.spans
    totals, stops = np.zeros(count + 1, np.int64), np.arange(1, count + 1)
    for first in range(count - 1, -1, -1):
        totals[first] = totals[first + 1] + UNKNOWN_COST
        for last in range(first, min(first + MAX_WORD_LENGTH, count)):
            goes_on = last == first or (
                terms.follows[last] and spans[last - 1, 1] == spans[last, 0]
            )
            if not goes_on or terms.kinds[spans[last, 0]] != IDEOGRAPH:
                break
            cost = get_value(costs, hash_span(terms.codes, spans[first, 0], spans[last, 1]))
            if cost != MISSING and cost + totals[last + 1] < totals[first]:
                totals[first], stops[first] = cost + totals[last + 1], last + 1
    is_start, first = np.zeros(count, np.bool_), 0
    while first < count:
        is_start[first], first = True, stops[first]
    return is_start
