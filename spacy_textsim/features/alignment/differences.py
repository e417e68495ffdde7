"""What agrees and what differs in two texts, for people to read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...compiled import helper, kernel
from ...tables.splitter import measure_lengths
from ...tables.table import cut_batches
from .edits import find_run_end, is_name, keeps_place
from .linking import UNLINKED, Side, get_terms, link_texts
from .reader import TermBatch, TermReader
from .relations import NEGATED, OPPOSITE, SYNONYM, relate
from .rewriting import KIND_NAMES, WORD

# Beyond the kinds of term. A pair's differences are listed in the order of _GRAVITY.
_NAME, _OPPOSITE, _ORDER, _SAME = range(len(KIND_NAMES), len(KIND_NAMES) + 4)
_NAMES = ("wording", *KIND_NAMES[1:], "name", "opposite", "order", "same")
_GRAVITY = (
    "identifier",
    "number",
    "date",
    "unit",
    "negation",
    "opposite",
    "name",
    "wording",
    "order",
)


class Part(NamedTuple):
    """A stretch of each text. A side that has none is "" with offsets of None."""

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
def _list_parts(batch: TermBatch, pair_count: int, out: np.ndarray) -> int:
    """Rows of (pair, kind, start1, end1, start2, end2), with -1 for a missing side."""
    count = 0
    for pair in range(pair_count):
        sides = link_texts(batch, pair, pair_count + pair)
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
        yield from _find_in_batch(reader, texts1[batch], texts2[batch])


def _find_in_batch(reader: TermReader, texts1: Sequence[str], texts2: Sequence[str]) -> list[Parts]:
    batch = reader.read([*texts1, *texts2])
    rows = np.full((len(batch.terms), 6), -1)
    results = [Parts([], []) for _ in texts1]
    for pair, kind, *offsets in rows[: _list_parts(batch, len(texts1), rows)].tolist():
        texts = texts1[pair], texts2[pair]
        part = _make_part(_NAMES[kind], texts, offsets)
        listed = results[pair].agreements if kind == _SAME else results[pair].differences
        if listed and kind in (WORD, _NAME) and (joined := _join(listed[-1], part, texts)):
            listed[-1] = joined
        elif part not in listed[-1:]:  # The terms of one phrase, such as a date, share its offsets.
            listed.append(part)
    for parts in results:
        parts.differences.sort(key=lambda part: _GRAVITY.index(part.kind))
    return results


def _make_part(kind: str, texts: tuple[str, str], offsets: list[int]) -> Part:
    first, second = offsets[:2], offsets[2:]
    spans = [(start, end) if start >= 0 else None for start, end in (first, second)]
    return Part(kind, texts[0][slice(*first)], texts[1][slice(*second)], *spans)


def _join(earlier: Part, later: Part, texts: tuple[str, str]) -> Part | None:
    """The two as one phrase, if only space parts them in each text."""
    offsets: list[int] = []
    sides = (earlier.offsets1, later.offsets1), (earlier.offsets2, later.offsets2)
    for text, (one, other) in zip(texts, sides, strict=True):
        if one and other and text[one[1] : other[0]].isspace():
            offsets += one[0], other[1]
        elif one or other:
            return None
        else:
            offsets += -1, -1
    return _make_part(later.kind, texts, offsets) if earlier.kind == later.kind else None
