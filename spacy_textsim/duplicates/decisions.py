"""A person's word on pairs of texts. It names texts and not rows, so it outlasts their order."""

from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ..core.errors import TextsimError
from ..core.texts import Text, get_string
from ..io.formats import name_of
from .decision_file import read_decisions
from .groups import KEPT, find_roots


class Decision(NamedTuple):
    text1: str
    text2: str
    is_same: bool


class Choice(NamedTuple):
    """An accepted pair, and the one of its texts that is to be kept."""

    text1: str
    text2: str
    is_same: bool
    keep: str


GivenDecisions = Iterable[Sequence[Text | bool]] | str | Path


class _Sets:
    """Disjoint sets, each named by its least member."""

    def __init__(self) -> None:
        self._parents: dict[Any, Any] = {}

    def find(self, member: Any) -> Any:
        path = []
        while member in self._parents:
            path.append(member)
            member = self._parents[member]
        self._parents.update(dict.fromkeys(path, member))
        return member

    def join(self, one: Any, other: Any) -> None:
        root, joined = sorted((self.find(one), self.find(other)))
        if root != joined:
            self._parents[joined] = root


class Decisions:
    def __init__(self, given: GivenDecisions, texts: Sequence[str]) -> None:
        """`texts` only serve to name the rows of decisions that contradict each other."""
        self._path = Path(given) if isinstance(given, str | Path) else None
        items = read_decisions(Path(given)) if isinstance(given, str | Path) else given
        self._listed = [_read(at, item) for at, item in enumerate(items)]
        self.given = list(dict.fromkeys(self._listed))
        self.all = list(dict.fromkeys(Decision(*item[:3]) for item in self.given))
        self._same = _Sets()
        for one, other, is_same in self.all:
            if is_same:
                self._same.join(one, other)
        for one, other, is_same in self.all:
            if not is_same and self._same.find(one) == self._same.find(other):
                self._refuse(one, other, texts)
        self.chosen = self._order_chosen()

    def locate(self, texts: Sequence[str], groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The accepted and the rejected pairs of rows within each group, as (later, earlier).

        What is decided for a text holds for all that were accepted with it.
        """
        decided = {text for one, other, _ in self.all for text in (one, other)}
        rows: dict[str, dict[int, list[int]]] = {}
        for row, text in enumerate(texts if decided else ()):
            if text in decided:
                rows.setdefault(self._same.find(text), {}).setdefault(groups[row], []).append(row)
        members = (listed for by_group in rows.values() for listed in by_group.values())
        accepted = [(row, listed[0]) for listed in members for row in listed[1:]]
        rejected = [
            (max(row, other_row), min(row, other_row))
            for one, other, is_same in self.all
            if not is_same
            for group, listed in rows.get(self._same.find(one), {}).items()
            for row in listed
            for other_row in rows.get(self._same.find(other), {}).get(group, ())
        ]
        return np.array(accepted, int).reshape(-1, 2), np.array(rejected, int).reshape(-1, 2)

    def _order_chosen(self) -> list[str]:
        """The texts that were chosen to be kept, each before any that it was preferred to."""
        choices = [item for item in self.given if isinstance(item, Choice)]
        sorter = TopologicalSorter({choice.keep: () for choice in reversed(choices)})
        for one, other, _, keep in choices:
            if one != other:
                sorter.add(other if keep == one else one, keep)
        chosen = {choice.keep for choice in choices}
        try:
            return [text for text in sorter.static_order() if text in chosen]
        except CycleError as error:
            self._blame(error.args[1], "they disagree about the text to keep")

    def _refuse(self, one: str, other: str, texts: Sequence[str]) -> NoReturn:
        root = self._same.find(one)
        chain = dict.fromkeys(t for d in self.all for t in d[:2] if self._same.find(t) == root)
        rows = {text: row for row, text in reversed(list(enumerate(texts, 1))) if text in chain}
        names = {
            t: f"input row {rows[t]} ({t!r:.30})" if t in rows else f"{t!r:.30}" for t in chain
        }
        between = [name for text, name in names.items() if text not in (one, other)]
        cause = f"accepted through {', '.join(between[:5])}" if between else "accepted"
        cause = "one text" if one == other else cause
        self._blame(chain, f"{names[one]} and {names[other]} are rejected, but also {cause}")

    def _blame(self, texts: Iterable[str], cause: str) -> NoReturn:
        """Names the decisions among these texts: by a file's rows, else by their positions."""
        among, first = set(texts), 1 if self._path else 0
        places = [at for at, item in enumerate(self._listed, first) if among.issuperset(item[:2])]
        listed = ", ".join(map(str, places[:20])) + ", ..." * (len(places) > 20)
        where = f"{name_of(self._path)}: the decisions in rows" if self._path else "The decisions"
        raise TextsimError(f"{where} {listed} contradict each other: {cause}. Remove one of them.")


def _read(position: int, item: Any) -> Decision | Choice:
    if (
        not isinstance(item, tuple | list)
        or len(item) not in (3, 4)
        or item[2] not in (True, False)
    ):
        raise TextsimError(
            f"Decision {position} is {item!r:.60}. Expected (text1, text2, True or False)."
        )
    decision = Decision(get_string(item[0]), get_string(item[1]), bool(item[2]))
    if len(item) == 3 or item[3] is None:
        return decision
    if not decision.is_same or (keep := get_string(item[3])) not in decision[:2]:
        raise TextsimError(
            f"Decision {position} names a text to keep, which must be one of an accepted pair."
        )
    return Choice(*decision, keep)


def obey(pointers: np.ndarray, accepted: np.ndarray, rejected: np.ndarray) -> np.ndarray:
    """Join the accepted pairs, then follow each pointer unless that would join a rejected pair.

    Every row then points to the earliest of its group.
    """
    roots = find_roots(pointers)
    touched = np.flatnonzero(np.isin(roots, roots[np.concatenate([accepted, rejected])]))
    sets, rivals = _Sets(), {}  # type: ignore[var-annotated]
    for later, earlier in accepted.tolist():
        sets.join(later, earlier)
    for pair in rejected.tolist():
        for row, rival in (pair, pair[::-1]):
            rivals.setdefault(sets.find(row), set()).add(rival)
    for row, root in zip(touched.tolist(), roots[touched].tolist(), strict=True):
        own, other = sets.find(row), sets.find(root)
        if own != other and all(sets.find(rival) != other for rival in rivals.get(own, ())):
            sets.join(own, other)
            rivals[min(own, other)] = rivals.pop(own, set()) | rivals.pop(other, set())
    roots[touched] = [sets.find(row) for row in touched.tolist()]
    return np.where(roots == np.arange(len(roots)), KEPT, roots)
