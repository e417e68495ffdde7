"""What stages tell each other about rows: numbers only, as (row, other, score, kind)."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pandas as pd

from ..duplicates.groups import KEPT, Verdicts
from ..duplicates.steps import choose_roles
from ..duplicates.verifier import Verifier
from ..pairs.likely.likeness import Likeness
from ..pairs.likely.spelling import Frequencies
from ..pairs.pipelines import make_likeness
from .partitions import get_reading
from .shipment import Shipped


class Kind(IntEnum):
    REPEAT = 0  # the same text as `other`, which is earlier
    PASSED = 1  # verified against `other`, which is earlier
    UNVERIFIABLE = 2  # a neighbour of `other` that the scorer cannot judge
    UNKNOWN = 3  # has no known word
    OPEN = 4  # goes on to the search
    CROWDED = 5  # had all its places for neighbours filled
    MEMBER = 6  # belongs to the chain of passed pairs that starts at `other`
    QUERY = 7  # a distinct text that is looked for
    CLOSE = 8  # has the neighbour `other`, which may be a sure duplicate
    DISTANT = 9  # has the neighbour `other`, which can be a likely duplicate at most
    LIKELY = 10  # a likely duplicate of `other`


def make_links(
    kind: Kind,
    rows: np.ndarray,
    others: np.ndarray | int = KEPT,
    scores: np.ndarray | float = 0,
) -> pd.DataFrame:
    links = pd.DataFrame({"row": rows, "other": others, "score": scores, "kind": int(kind)})
    return links.astype({"row": "int64", "other": "int64", "score": "float32", "kind": "int8"})


NO_LINKS = make_links(Kind.PASSED, np.empty(0))


def choose_kind(links: pd.DataFrame, *kinds: Kind) -> pd.DataFrame:
    """Also takes a Dask frame."""
    return links[links["kind"].isin(list(map(int, kinds)))]


def join_links(*parts: pd.DataFrame) -> pd.DataFrame:
    return pd.concat(parts, ignore_index=True)


def report_verdicts(verdicts: Verdicts, rows: np.ndarray) -> pd.DataFrame:
    """`rows` gives the input's numbers for the positions that the verdicts speak of."""
    chosen = {
        Kind.PASSED: verdicts.scores >= verdicts.threshold,
        Kind.UNVERIFIABLE: np.isnan(verdicts.scores),
    }
    later, earlier = rows[verdicts.pairs].T
    links = [
        make_links(kind, later[mask], earlier[mask], verdicts.scores[mask])
        for kind, mask in chosen.items()
    ]
    return join_links(*links)


@dataclass(frozen=True)
class Judge:
    """The settings that every part of one de-duplication shares."""

    model: Shipped
    threshold: float
    verify: bool
    reference_count: int | None  # with `against`, whose rows come first
    frequencies: Frequencies | None = None  # of the whole input, in the stages that need them

    def make_likeness(self, texts: list[str]) -> Likeness:
        nlp, encoder = self.model.load_with_encoder()
        return make_likeness(nlp, encoder, self.frequencies or Frequencies.count([]), texts)

    def prepare(self, texts: pd.DataFrame) -> tuple[Verifier, Verdicts]:
        reading = get_reading(texts)
        likeness = self.make_likeness(reading.texts)
        verifier = Verifier(self.model.load(), reading, self.verify, self.threshold, likeness)
        return verifier, Verdicts(verifier.score, self.threshold, len(texts))

    def choose_roles(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return choose_roles(rows, self.reference_count)

    def limit_pointers(self, rows: np.ndarray) -> np.ndarray | int:
        """For each row, the number below which the row that it points to must lie."""
        return rows if self.reference_count is None else self.reference_count
