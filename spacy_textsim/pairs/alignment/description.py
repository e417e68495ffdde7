from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.compiled import kernel
from ...tables.table import Table
from ...text.lexicon import Lexicon
from .edits import EDIT_WIDTH, SLOT_COUNT, describe_edits
from .links import Links, get_side, link_pairs
from .reader import TermBatch, TermReader
from .totals import TOTAL_WIDTH, describe_pair


class Description(NamedTuple):
    totals: np.ndarray  # (pairs, TOTAL_WIDTH)
    edits: np.ndarray  # (edits, EDIT_WIDTH)
    slots: np.ndarray  # (edits, SLOT_COUNT, 2): the key and the class of each word
    edit_counts: np.ndarray  # (pairs,)


# The alignment is several kernels and not one, so that they can be compiled side by side.
@kernel
def _describe_totals(batch: TermBatch, links: Links, scale: float, totals: np.ndarray) -> None:
    for pair in range(len(totals)):
        one, other = get_side(links, 2 * pair), get_side(links, 2 * pair + 1)
        was_trimmed = len(one.terms) < batch.bounds[pair + 1] - batch.bounds[pair]
        describe_pair(one, other, batch.letters, scale, was_trimmed, totals[pair])


@kernel
def _describe_edits(batch: TermBatch, links: Links, scale: float, out: Description) -> int:
    count = 0
    for side in range(len(links.bounds) - 1):
        one, other = get_side(links, side), get_side(links, side ^ 1)
        added = describe_edits(one, other, batch, scale, out.edits[count:], out.slots[count:])
        out.edit_counts[side // 2] += added
        count += added
    return count


class Describer:
    """Pairs of strings as numbers, for one language and one table."""

    def __init__(self, lexicon: Lexicon, table: Table) -> None:
        self.reader = TermReader(lexicon, table)
        # Weights are measured against a typical word's, so that a table's scale does not matter.
        sample = slice(None, None, len(table.weights) // 1000 + 1)
        lengths = np.linalg.norm(table.rows[sample].astype(np.float32), axis=1)
        self._scale = float(np.mean(lengths) * np.mean(table.weights[sample])) or 1.0

    def __call__(self, texts1: Sequence[str], texts2: Sequence[str]) -> Description:
        batch = self.reader.read([*texts1, *texts2])
        out = Description(
            np.zeros((len(texts1), TOTAL_WIDTH), np.float32),
            np.zeros((len(batch.terms), EDIT_WIDTH), np.float32),
            np.zeros((len(batch.terms), SLOT_COUNT, 2), np.uint64),
            np.zeros(len(texts1), np.int32),
        )
        links = link_pairs(batch)
        _describe_totals(batch, links, self._scale, out.totals)
        count = _describe_edits(batch, links, self._scale, out)
        return out._replace(edits=out.edits[:count], slots=out.slots[:count])
