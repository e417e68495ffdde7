"""Duplicates in numbers and in a few sentences."""

from typing import NamedTuple

import numpy as np

from .groups import KEPT
from .outcome import Outcome
from .output import list_pairs
from .repeats import spell_group


class Counts(NamedTuple):
    """What the summary tells, on one machine and on a cluster."""

    rows: int
    duplicates: int
    blank: int
    unknown: int
    unverified: int
    likely: int = 0


def count_outcomes(found: Outcome) -> Counts:
    sure, likely = (int(np.sum(at != KEPT)) for at in (found.duplicate_of, found.likely_of))
    notes = found.blank_count, found.unknown_count, found.unverified_count
    return Counts(len(found.duplicate_of), sure, *notes, likely)


def find_conflicts(found: Outcome, pointers: np.ndarray) -> list[list[int]]:
    """The pairs (row, kept row) that have two labels which differ in more than case."""
    own, others = found.inputs.source.labels, found.inputs.target.labels
    if own is None or others is None:
        return []
    return [
        [row, kept]
        for row, kept in list_pairs(pointers)
        if len({spell_group(own[row]).casefold(), spell_group(others[kept]).casefold()} - {""}) > 1
    ]


def summarize(found: Outcome, drop_likely: bool) -> list[str]:
    against = found.inputs.against
    groups = len(np.unique(found.duplicate_of[found.duplicate_of != KEPT]))
    where = f"of rows in {against.name}" if against else f"in {_count(groups, 'group')}"
    lines = [describe_counts(count_outcomes(found), where, drop_likely)]
    if found.inputs.source.labels is not None:
        sure, likely = (
            len(find_conflicts(found, p)) for p in (found.duplicate_of, found.likely_of)
        )
        lines.append(f"Labels conflict in {sure:,} sure and {likely:,} likely matches.")
    return lines + describe_decisions(found) + found.inputs.content.notes


def describe_counts(counts: Counts, where: str, drop_likely: bool = False) -> str:
    rows, duplicates, blank, unknown, unverified, likely = counts
    found, kept = f"{_count(duplicates, 'duplicate')} {where}", rows - duplicates
    likely_ones = _count(likely, "likely duplicate")
    if drop_likely:
        found, kept = f"{found}, {likely_ones}", kept - likely
    sentences = [f"{_count(rows, 'row')}: {found}, {kept:,} kept."]
    if likely and not drop_likely:
        sentences.append(f"The kept rows include {likely_ones}.")
    if blank:
        sentences.append(f"Kept {_count(blank, 'empty text')}.")
    if unknown:
        sentences.append(f"Compared {_count(unknown, 'text')} with no known word by spelling.")
    if unverified:
        sentences.append(f"Could not verify {_count(unverified, 'pair')}.")
    return " ".join(sentences)


def describe_decisions(found: Outcome) -> list[str]:
    if not found.decisions:
        return []
    present = {*found.inputs.source.texts, *found.inputs.target.texts}
    absent = [item[:2] for item in found.decisions if not present.issuperset(item[:2])]
    read = f"Read {_count(len(found.decisions), 'decision')}."
    if absent:
        text = next(text for text in absent[0] if text not in present)
        read += f" In {len(absent):,} of them, a text is in no row, such as {text[:60]!r}."
    return [read, *describe_precision(*found.precision)]


def describe_precision(accepted: int, decided: int) -> list[str]:
    if not decided:
        return []
    from scipy.stats import binomtest

    low, high = binomtest(accepted, decided).proportion_ci(method="wilson")
    return [
        f"Of {_count(decided, 'decided pair')} that had counted as likely, you accepted "
        f"{accepted:,}: a precision of {accepted / decided:.0%} (95% interval {low:.0%} to "
        f"{high:.0%}). That holds for pairs like those you decided, which are no random sample."
    ]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
