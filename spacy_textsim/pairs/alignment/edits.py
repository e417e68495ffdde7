"""One row of numbers for each edit: a term added or changed, or a run of terms moved."""

import numpy as np

from ...core.compiled import allocating_helper, helper
from ...tables.pooling import dot_rows
from .gaps import GAP_WIDTH, compare_gaps
from .links import UNLINKED, Side, get_reach, have_equal_keys
from .reader import TermBatch
from .relations import count_edits, count_shared_start, get_spelling, relate
from .rewriter import CODE, KIND_NAMES, NUMBER
from .shared_text import starts_sentence
from .terms import COMMA, SENTENCE

_KIND_COUNT, _RELATION_BITS = len(KIND_NAMES), 6
_TERM_WIDTH, _PARTNER_WIDTH = 24, 24
EDIT_WIDTH = _TERM_WIDTH + _PARTNER_WIDTH
# The words around an edit: itself and its partner, and the neighbours of each.
SLOT_COUNT = 6
# Stand-ins for words that are too rare to learn: a text's edge, each kind, a name.
EDGE, NAME = 0, _KIND_COUNT + 1
WORD_CLASS_COUNT = NAME + 1


@helper
def is_name(term: np.void) -> bool:
    return term["is_capitalized"] and term["pause"] != SENTENCE


@helper
def _find_linked(partners: np.ndarray, position: int, step: int) -> int:
    """The next linked term in one direction, or the place just outside the text."""
    position += step
    while 0 <= position < len(partners) and partners[position] == UNLINKED:
        position += step
    return position


@helper
def keeps_place(one: Side, other: Side, at: int, step: int) -> bool:
    """Whether a linked term has the same linked neighbour, on one side, in both texts."""
    neighbour = _find_linked(one.partners, at, step)
    theirs = _find_linked(other.partners, one.partners[at], step)
    if not (0 <= neighbour < len(one.terms) and 0 <= theirs < len(other.terms)):
        return not (0 <= neighbour < len(one.terms) or 0 <= theirs < len(other.terms))
    # The two parts of a compound share a partner.
    return one.partners[neighbour] in (theirs, one.partners[at]) or other.partners[theirs] in (
        neighbour,
        at,
    )


@helper
def find_run_end(side: Side, at: int) -> int:
    """The last term of the run of equal terms that starts here. Any other term stands alone."""
    while side.is_equal[at] and at + 1 < len(side.terms) and side.is_equal[at + 1]:
        if not 0 <= side.partners[at + 1] - side.partners[at] <= 1:
            break
        at += 1
    return at


@helper
def _name_word(terms: np.ndarray, position: int, slot: np.ndarray) -> None:
    slot[0], slot[1] = 0, EDGE
    if 0 <= position < len(terms):
        term = terms[position]
        slot[0] = np.uint64(0) if term["kind"] in (NUMBER, CODE) else term["key"]
        slot[1] = NAME if is_name(term) and not term["kind"] else term["kind"] + 1


@helper
def _measure_partner(
    one: Side, other: Side, at: int, last: int, batch: TermBatch, scale: float, row: np.ndarray
) -> None:
    to, to_last = one.partners[at], one.partners[last]
    term, partner = one.terms[at], other.terms[to]
    if not one.is_equal[at]:
        relation = relate(term, partner, batch.group_starts, batch.groups)
        for bit in range(_RELATION_BITS):
            row[bit] = relation >> bit & 1
        spelling, rival = get_spelling(term, batch.letters), get_spelling(partner, batch.letters)
        edits, length = count_edits(spelling, rival), max(len(spelling), len(rival))
        row[6], row[7] = 1 - edits / length, edits == 1
        row[8] = count_shared_start(spelling, rival) / min(len(spelling), len(rival))
        row[9] = dot_rows(one.vectors, at, other.vectors, to)
        row[10], row[11] = np.log1p(other.weights[to] / scale), term["kind"] == partner["kind"]
        row[12] = partner["stop_piece"] - partner["first_piece"] > 1
    row[13], row[14] = is_name(partner), partner["pause"] == COMMA
    row[15], row[16] = not keeps_place(one, other, at, -1), not keeps_place(one, other, last, 1)
    row[17] = abs(at / len(one.terms) - to / len(other.terms))
    row[18] = have_equal_keys(one.terms, at - 1, other.terms, to - 1)
    row[19] = have_equal_keys(one.terms, last + 1, other.terms, to_last + 1)
    # What stands in this run's place in the other text: a swap with its like changes the roles.
    before = _find_linked(one.partners, at, -1)
    heir = _find_linked(other.partners, one.partners[before] if before >= 0 else -1, 1)
    if row[15] and heir < len(other.terms):
        row[20], row[21] = (
            dot_rows(one.vectors, at, other.vectors, heir),
            is_name(other.terms[heir]),
        )
        row[22] = np.log1p(abs(other.partners[heir] - last))
    row[23] = other.terms[to_last + 1]["pause"] > 0 if to_last + 1 < len(other.terms) else True


@helper
def _measure_term(
    one: Side, other: Side, at: int, last: int, scale: float, row: np.ndarray
) -> None:
    term, weight = one.terms[at], 0.0
    for position in range(at, last + 1):
        weight += one.weights[position]
    row[term["kind"]] = 1
    row[6], row[7] = one.partners[at] == UNLINKED, one.is_equal[at]
    row[8], row[9], row[10] = np.log1p(weight / scale), np.log(last + 1 - at), weight == 0
    row[11], row[12] = is_name(term), term["stop_piece"] - term["first_piece"] > 1
    row[13], row[14] = term["pause"] == SENTENCE, term["pause"] == COMMA
    row[15] = starts_sentence(one.terms, last + 1) or one.terms[last + 1]["pause"] == COMMA
    row[16] = at > 0 and one.partners[at - 1] == UNLINKED
    row[17] = last + 1 < len(one.terms) and one.partners[last + 1] == UNLINKED
    row[20] = 2 / (1 + term["stop_letter"] - term["first_letter"])
    if not one.is_equal[at]:
        for to in range(*get_reach(at, len(one.terms), len(other.terms))):
            row[18] = max(row[18], dot_rows(one.vectors, at, other.vectors, to))
            row[19] = row[19] or term["stem"] == other.terms[to]["stem"]


@allocating_helper
def describe_edits(
    one: Side, other: Side, batch: TermBatch, scale: float, rows: np.ndarray, slots: np.ndarray
) -> int:
    """Write one side's edits into zeroed rows, and (key, class) into slots. Returns how many."""
    gaps = compare_gaps(one, other)
    count = at = 0
    while at < len(one.terms):
        last, to = find_run_end(one, at), one.partners[at]
        is_edit = not one.is_equal[at] or not (
            keeps_place(one, other, at, -1) and keeps_place(one, other, last, 1)
        )
        if is_edit:
            _measure_term(one, other, at, last, scale, rows[count])
            for column in range(GAP_WIDTH):
                rows[count, _TERM_WIDTH - GAP_WIDTH + column] = gaps[at, column]
            around = (at, at - 1, last + 1)
            for slot in range(3):
                _name_word(one.terms, around[slot], slots[count, slot])
            if to != UNLINKED:
                _measure_partner(one, other, at, last, batch, scale, rows[count, _TERM_WIDTH:])
                around = (one.partners[last], to - 1, one.partners[last] + 1)
                for slot in range(3):
                    _name_word(other.terms, around[slot], slots[count, 3 + slot])
            count += 1
        at = last + 1
    return count
