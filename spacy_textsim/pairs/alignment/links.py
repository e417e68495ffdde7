"""Links each term of one text to at most one of the other: equal runs first, then by likeness."""

from typing import NamedTuple

import numpy as np

from ...core.compiled import allocating_helper, helper, inlined, kernel
from ...tables.pooling import add_rows, dot_rows, normalize_row
from .phrases import is_digit
from .reader import TermBatch
from .relations import SAME_CLASS, SAME_SIDE, count_edits, count_shared_start, get_spelling, relate
from .rewriter import NEGATION, WORD
from .shared_text import trim

UNLINKED = -1
# A term's partner is sought this far from its own place, which keeps long texts linear.
REACH = 48
MIN_LINK_SCORE = 0.45

_EQUAL, _RELATED, _AKIN, _PER_EQUAL_NEIGHBOUR, _PER_DISTANCE = 1.5, 0.8, 0.5, 0.25, 0.15


class Side(NamedTuple):
    """What is left of one text after trimming."""

    terms: np.ndarray
    vectors: np.ndarray  # of length 1, or 0 for a term that the table does not know
    weights: np.ndarray  # their former lengths
    partners: np.ndarray
    is_equal: np.ndarray


class Links(NamedTuple):
    """The sides of many pairs, one after the other. Those of pair p are 2p and 2p + 1."""

    sides: Side
    bounds: np.ndarray


@helper
def get_reach(position: int, length: int, other_length: int) -> tuple[int, int]:
    centre = position * other_length // length
    return max(0, centre - REACH), min(other_length, centre + REACH + 1)


@helper
def have_equal_keys(one: np.ndarray, position: int, other: np.ndarray, other_position: int) -> bool:
    """Two places that are both outside their texts count as equal."""
    is_inside, other_is_inside = 0 <= position < len(one), 0 <= other_position < len(other)
    if is_inside and other_is_inside:
        return one[position]["key"] == other[other_position]["key"]
    return is_inside == other_is_inside


@helper
def _add_side(links: Links, number: int, terms: np.ndarray, batch: TermBatch) -> None:
    sides, start = links.sides, links.bounds[number]
    ids, rows, weights, vectors = batch.ids, batch.rows, batch.weights, sides.vectors
    for at in range(start, start + len(terms)):
        term = sides.terms[at] = terms[at - start]
        add_rows(ids, term["first_piece"], term["stop_piece"], rows, weights, vectors, at)
        sides.weights[at], sides.partners[at] = normalize_row(vectors, at), UNLINKED
    links.bounds[number + 1] = start + len(terms)


@allocating_helper
def _link_best_first(one: Side, other: Side, candidates: list[tuple[float, int, int, int]]) -> None:
    """A candidate is (cost, position, other position, length)."""
    costs = np.empty(len(candidates))
    for number, candidate in enumerate(candidates):
        costs[number] = candidate[0]
    for number in np.argsort(costs):
        _, start, other_start, length = candidates[number]
        for step in range(length):
            at, to = start + step, other_start + step
            if one.partners[at] == UNLINKED and other.partners[to] == UNLINKED:
                one.partners[at], other.partners[to] = to, at
                one.is_equal[at] = other.is_equal[to] = (
                    one.terms[at]["key"] == other.terms[to]["key"]
                )


@allocating_helper
def _link_equal_runs(one: Side, other: Side) -> None:
    terms, others = one.terms, other.terms
    runs = []
    for at in range(len(terms)):
        for to in range(*get_reach(at, len(terms), len(others))):
            if terms[at]["key"] != others[to]["key"]:
                continue
            if at and to and terms[at - 1]["key"] == others[to - 1]["key"]:
                continue
            length, room = 1, min(len(terms) - at, len(others) - to)
            while length < room and terms[at + length]["key"] == others[to + length]["key"]:
                length += 1
            if length > 1:
                runs.append((abs(at / len(terms) - to / len(others)) - length, at, to, length))
    _link_best_first(one, other, runs)


@helper
def _link_compounds(parts: Side, wholes: Side, letters: np.ndarray) -> None:
    """Link "log in" to "login", but not "in valid" to "invalid"."""
    for at in range(len(parts.terms) - 1):
        if parts.partners[at] != UNLINKED or parts.partners[at + 1] != UNLINKED:
            continue
        head, tail = (
            get_spelling(parts.terms[at], letters),
            get_spelling(parts.terms[at + 1], letters),
        )
        if parts.terms[at]["kind"] == NEGATION or (is_digit(head[-1]) and is_digit(tail[0])):
            continue
        for to in range(*get_reach(at, len(parts.terms), len(wholes.terms))):
            length = wholes.terms[to]["stop_letter"] - wholes.terms[to]["first_letter"]
            if wholes.partners[to] != UNLINKED or length != len(head) + len(tail):
                continue
            if wholes.terms[to]["negated_stem"] == parts.terms[at + 1]["stem"]:
                continue
            whole = get_spelling(wholes.terms[to], letters)
            if (
                count_shared_start(whole, head) + count_shared_start(whole[len(head) :], tail)
                == length
            ):
                parts.partners[at] = parts.partners[at + 1] = to
                parts.is_equal[at] = parts.is_equal[at + 1] = wholes.is_equal[to] = True
                wholes.partners[to] = at
                break


@allocating_helper
def _link_similar(one: Side, other: Side, batch: TermBatch) -> None:
    terms, others, letters = one.terms, other.terms, batch.letters
    candidates = []
    for at in range(len(terms)):
        if one.partners[at] != UNLINKED:
            continue
        spelling = get_spelling(terms[at], letters)
        for to in range(*get_reach(at, len(terms), len(others))):
            if other.partners[to] != UNLINKED:
                continue
            term, candidate = terms[at], others[to]
            score = float(dot_rows(one.vectors, at, other.vectors, to))
            relation = relate(term, candidate, batch.group_starts, batch.groups)
            if term["key"] == candidate["key"]:
                score = _EQUAL
            elif relation & ~(SAME_CLASS | SAME_SIDE):
                score = max(score, _RELATED)
            elif relation or term["kind"] == candidate["kind"] != WORD:
                score = max(score, _AKIN)
            else:
                rival = get_spelling(candidate, letters)
                is_close = spelling[0] == rival[0] or spelling[-1] == rival[-1]
                if is_close and abs(len(spelling) - len(rival)) <= 2:
                    edits = count_edits(spelling, rival)
                    score = max(score, 1 - 1.5 * edits / max(len(spelling), len(rival)))
            for step in (-1, 1):
                score += _PER_EQUAL_NEIGHBOUR * have_equal_keys(terms, at + step, others, to + step)
            if score > MIN_LINK_SCORE:
                distance = abs(at / len(terms) - to / len(others))
                candidates.append((_PER_DISTANCE * distance - score, at, to, 1))
    _link_best_first(one, other, candidates)


@inlined
def get_terms(batch: TermBatch, text: int) -> np.ndarray:
    return batch.terms[batch.bounds[text] : batch.bounds[text + 1]]


@allocating_helper
def get_side(links: Links, number: int) -> Side:
    own = slice(links.bounds[number], links.bounds[number + 1])
    terms, vectors, weights, partners, is_equal = links.sides
    return Side(terms[own], vectors[own], weights[own], partners[own], is_equal[own])


@kernel
def _link_pairs(batch: TermBatch, links: Links) -> None:
    pair_count = len(links.bounds) // 2
    for pair in range(pair_count):
        terms, others = trim(get_terms(batch, pair), get_terms(batch, pair_count + pair))
        _add_side(links, 2 * pair, terms, batch)
        _add_side(links, 2 * pair + 1, others, batch)
        one, other = get_side(links, 2 * pair), get_side(links, 2 * pair + 1)
        _link_equal_runs(one, other)
        _link_compounds(one, other, batch.letters)
        _link_compounds(other, one, batch.letters)
        _link_similar(one, other, batch)


def link_pairs(batch: TermBatch) -> Links:
    """Each text of the batch's first half, with the one at its place in the second."""
    size = len(batch.terms)
    sides = Side(
        np.empty_like(batch.terms),
        np.zeros((size, batch.rows.shape[1]), np.float32),
        np.empty(size, np.float32),
        np.empty(size, np.int64),
        np.zeros(size, bool),
    )
    links = Links(sides, np.zeros(len(batch.bounds), np.int64))
    _link_pairs(batch, links)
    return links
