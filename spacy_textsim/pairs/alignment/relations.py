"""How two unequal terms are related: by the word lists, and by their spelling."""

from collections.abc import Callable

import numpy as np

from ...core.compiled import allocating_helper, helper, inlined
from ...tables.hashes import MISSING, build_map, get_value
from ...text.lexicon import Lexicon

# Bits of a relation.
SAME_STEM, SYNONYM, SAME_CLASS, SAME_SIDE, OPPOSITE, NEGATED = (1 << bit for bit in range(6))

MAX_SPELLED_LENGTH = 24

# A group is `4 * line + list`. The two sides of a line of opposites differ in the lowest bit.
_SYNONYMS, _CLASSES, _LEFT, _RIGHT = range(4)
_RELATION_IN_GROUP = (SYNONYM, SAME_CLASS, SAME_SIDE, SAME_SIDE)


def index_groups(
    lexicon: Lexicon, read_terms: Callable[[list[str]], tuple[np.ndarray, ...]]
) -> tuple[np.ndarray, np.ndarray]:
    """The last two fields of a `TermBatch`."""
    sides = [line.split("|") for line in lexicon.opposites]
    lists = {
        _SYNONYMS: lexicon.synonyms,
        _CLASSES: lexicon.classes,
        _LEFT: [left for left, _ in sides],
        _RIGHT: [right for _, right in sides],
    }
    terms, bounds = read_terms([line for lines in lists.values() for line in lines])
    numbers = np.concatenate([4 * np.arange(len(lines)) + name for name, lines in lists.items()])
    groups = np.stack(
        [terms["stem"], np.repeat(numbers, np.diff(bounds)).astype(np.uint64)], axis=1
    )
    groups = groups[np.argsort(groups[:, 0], kind="stable")]
    return build_map(*np.unique(groups[:, 0], return_index=True)), groups


@helper
def relate(one: np.void, other: np.void, group_starts: np.ndarray, groups: np.ndarray) -> int:
    if one["stem"] == other["stem"]:
        return SAME_STEM
    is_negated = one["negated_stem"] == other["stem"] or other["negated_stem"] == one["stem"]
    relation = NEGATED * is_negated
    first, other_first = (
        get_value(group_starts, one["stem"]),
        get_value(group_starts, other["stem"]),
    )
    if MISSING in (first, other_first):
        return relation
    for row in range(first, len(groups)):
        if groups[row, 0] != one["stem"]:
            break
        for other_row in range(other_first, len(groups)):
            if groups[other_row, 0] != other["stem"]:
                break
            group, other_group = np.int64(groups[row, 1]), np.int64(groups[other_row, 1])
            if group == other_group:
                relation |= _RELATION_IN_GROUP[group % 4]
            elif group ^ other_group == 1 and group % 4 >= _LEFT:
                relation |= OPPOSITE
    return relation


@inlined
def get_spelling(term: np.void, letters: np.ndarray) -> np.ndarray:
    return letters[term["first_letter"] : term["stop_letter"]]


@allocating_helper
def count_edits(one: np.ndarray, other: np.ndarray) -> int:
    """Letters added, dropped, changed or swapped. Long terms count as wholly different."""
    if max(len(one), len(other)) > MAX_SPELLED_LENGTH:
        return max(len(one), len(other))
    costs = np.empty((len(one) + 1, len(other) + 1), np.int64)
    for row in range(len(one) + 1):
        for column in range(len(other) + 1):
            if not row or not column:
                costs[row, column] = row + column
                continue
            cost = costs[row - 1, column - 1] + (one[row - 1] != other[column - 1])
            cost = min(cost, costs[row - 1, column] + 1, costs[row, column - 1] + 1)
            is_swap = row > 1 and column > 1 and one[row - 1] == other[column - 2]
            if is_swap and one[row - 2] == other[column - 1]:
                cost = min(cost, costs[row - 2, column - 2] + 1)
            costs[row, column] = cost
    return costs[len(one), len(other)]


@helper
def count_shared_start(one: np.ndarray, other: np.ndarray) -> int:
    length = 0
    while length < min(len(one), len(other)) and one[length] == other[length]:
        length += 1
    return length
