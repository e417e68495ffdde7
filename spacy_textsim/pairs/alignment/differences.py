"""What agrees and what differs in two texts, for people to read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...core.compiled import helper, kernel
from ...core.threads import map_in_threads
from ...tables.splitter import join_codes, measure_lengths
from ...tables.table import cut_batches
from .edits import find_run_end, is_name, keeps_place
from .links import UNLINKED, Links, Side, get_side, get_terms, link_pairs
from .reader import TermBatch, TermReader
from .relations import NEGATED, OPPOSITE, SYNONYM, relate
from .rewriter import KIND_NAMES, WORD

# Beyond the kinds of term. A pair's differences are listed in the order of GRAVITY.
_NAME, _OPPOSITE, _ORDER, _SAME = range(len(KIND_NAMES), len(KIND_NAMES) + 4)
_NAMES = ("wording", *KIND_NAMES[1:], "name", "opposite", "order", "same")
GRAVITY = (
    *("identifier", "number", "date", "unit", "sign", "negation", "opposite", "name", "case"),
    *("mood", "wording", "order", "same"),
)
_RANKS = np.array([GRAVITY.index(name) for name in _NAMES])


class Part(NamedTuple):
    """A stretch of each of two texts.

    kind: The kind of agreement or difference, such as `number` or `negation`.
    text1, text2: The stretch of each text, or "" for a text that has none.
    offsets1, offsets2: Its start and end in characters, or None for a text that has none.
    """

    kind: str
    text1: str
    text2: str
    offsets1: tuple[int, int] | None
    offsets2: tuple[int, int] | None


class Parts(NamedTuple):
    agreements: list[Part]
    differences: list[Part]  # the gravest first


@helper
def _list_trimmed(
    batch: TermBatch,
    text: int,
    other_text: int,
    sides: tuple[Side, Side],
    out: np.ndarray,
    count: int,
) -> int:
    """What was trimmed from both texts agrees too. Runs of it are paired in their order."""
    others, to, other_kept = get_terms(batch, other_text), 0, 0
    kept, is_open = 0, False
    for term in get_terms(batch, text):
        if kept < len(sides[0].terms) and _is_same_place(term, sides[0].terms[kept]):
            kept, is_open = kept + 1, False
            continue
        while other_kept < len(sides[1].terms) and _is_same_place(
            others[to], sides[1].terms[other_kept]
        ):
            to, other_kept, is_open = to + 1, other_kept + 1, False
        partner, to = others[to], to + 1
        if term["key"] != partner["key"]:
            is_open = False
            continue
        if not is_open:
            row, count, is_open = out[count], count + 1, True
            row[0], row[1], row[2], row[4] = text, _SAME, term["start"], partner["start"]
        out[count - 1, 3], out[count - 1, 5] = term["end"], partner["end"]
    return count


@helper
def _is_shown_as_name(term: np.void) -> bool:
    return is_name(term) and term["stop_letter"] - term["first_letter"] > 1


@helper
def _is_same_place(term: np.void, other: np.void) -> bool:
    return term["start"] == other["start"] and term["key"] == other["key"]


@kernel
def _list_parts(batch: TermBatch, links: Links, out: np.ndarray) -> int:
    """Rows of (pair, kind, start1, end1, start2, end2), with -1 for a missing side."""
    count, pair_count = 0, len(links.bounds) // 2
    for pair in range(pair_count):
        sides = get_side(links, 2 * pair), get_side(links, 2 * pair + 1)
        count = _list_trimmed(batch, pair, pair_count + pair, sides, out, count)
        for number in range(2):
            one, other = sides[number], sides[1 - number]
            at = 0
            while at < len(one.terms):
                term, last, to = one.terms[at], find_run_end(one, at), one.partners[at]
                if to == UNLINKED or number == 0:
                    kind = (
                        _NAME if term["kind"] == WORD and _is_shown_as_name(term) else term["kind"]
                    )
                    row = out[count]
                    row[2 + 2 * number], row[3 + 2 * number] = term["start"], one.terms[last]["end"]
                    if to != UNLINKED:
                        partner = other.terms[to]
                        row[4], row[5] = partner["start"], other.terms[one.partners[last]]["end"]
                        relation = relate(term, partner, batch.group_starts, batch.groups)
                        if one.is_equal[at]:
                            stays = keeps_place(one, other, at, -1) or keeps_place(
                                one, other, last, 1
                            )
                            kind = _SAME if stays else _ORDER
                        elif relation & (OPPOSITE | NEGATED) and not relation & SYNONYM:
                            kind = _OPPOSITE
                        elif kind == WORD:
                            kind = _NAME if _is_shown_as_name(partner) else partner["kind"]
                    row[0], row[1], count = pair, kind, count + 1
                at = last + 1
    return count


def find_parts(reader: TermReader, texts1: Sequence[str], texts2: Sequence[str]) -> Iterator[Parts]:
    for batch in cut_batches(measure_lengths(texts1) + measure_lengths(texts2)):
        sides = texts1[batch], texts2[batch]
        rows = _find_rows(reader, *sides)
        agreements = _make_parts(rows[rows[:, 1] == _SAME], *sides)
        yield from map(Parts, agreements, _make_parts(rows[rows[:, 1] != _SAME], *sides))


def find_gravest(
    reader: TermReader, texts1: Sequence[str], texts2: Sequence[str], limit: int
) -> Iterator[tuple[list[Part], int]]:
    """Each pair's first differences, and the count of all. Long texts have hundreds."""

    def find_in_batch(batch: slice) -> tuple[np.ndarray, np.ndarray]:
        rows = _find_rows(reader, texts1[batch], texts2[batch])
        rows = rows[rows[:, 1] != _SAME]
        ranks = np.arange(len(rows)) - rows[:, 0].searchsorted(rows[:, 0])
        return rows[ranks < limit], np.bincount(rows[:, 0], minlength=len(texts1[batch]))

    batches = cut_batches(measure_lengths(texts1) + measure_lengths(texts2))
    for batch, (rows, counts) in zip(batches, map_in_threads(find_in_batch, batches), strict=True):
        parts = _make_parts(rows, texts1[batch], texts2[batch])
        yield from zip(parts, counts.tolist(), strict=True)


def _find_rows(reader: TermReader, texts1: Sequence[str], texts2: Sequence[str]) -> np.ndarray:
    """Those of `_list_parts`, by pair and then by gravity, with neighbouring words joined."""
    batch = reader.read([*texts1, *texts2])
    rows = np.full((len(batch.terms), 6), -1)
    rows = rows[: _list_parts(batch, link_pairs(batch), rows)]
    rows = rows[np.argsort(rows[:, 1] == _SAME, kind="stable")]
    # The terms of one phrase, such as a date, share its offsets.
    rows = rows[np.diff(rows, axis=0, prepend=-1).any(axis=1)]
    is_first = np.ones(len(rows), bool)
    is_first[1:] = ~_mark_joined(rows, texts1, texts2)
    joined = rows[is_first]
    joined[:, 3::2] = rows[np.roll(is_first, -1), 3::2]
    return joined[np.lexsort((_RANKS[joined[:, 1]], joined[:, 0]))]


def _mark_joined(rows: np.ndarray, texts1: Sequence[str], texts2: Sequence[str]) -> np.ndarray:
    """Whether each row and the next are one phrase: only space parts them in each text."""
    earlier, later = rows[:-1], rows[1:]
    is_joined = (earlier[:, :2] == later[:, :2]).all(axis=1) & np.isin(later[:, 1], (WORD, _NAME))
    for column, texts in ((2, texts1), (4, texts2)):
        codes, bounds = join_codes(texts)
        visible = np.append(0, np.cumsum(~np.char.isspace(codes.view("U1"))))
        end, start = earlier[:, column + 1], later[:, column]
        has_gap = visible[bounds[later[:, 0]] + start] == visible[bounds[earlier[:, 0]] + end]
        is_joined &= np.where(end < 0, start < 0, (start > end) & has_gap)
    return is_joined


def _make_parts(rows: np.ndarray, texts1: Sequence[str], texts2: Sequence[str]) -> list[list[Part]]:
    parts: list[list[Part]] = [[] for _ in texts1]
    for pair, kind, start1, end1, start2, end2 in rows.tolist():
        one, other = texts1[pair][start1:end1], texts2[pair][start2:end2]
        offsets = (start1, end1) if start1 >= 0 else None, (start2, end2) if start2 >= 0 else None
        parts[pair].append(Part(_NAMES[kind], one, other, *offsets))
    return parts
