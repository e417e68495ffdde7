"""What a cleaner took off a file's texts, for the summary and the pages."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from operator import ne
from typing import NamedTuple

from .cleaner import Cleaner, choose_sample
from .draft import Kind

EXAMPLE_LENGTH = 300


class Example(NamedTuple):
    kind: Kind
    wrapping: str
    said: str


class SetAside(NamedTuple):
    summary: str
    examples: list[Example]


def survey(cleaner: Cleaner, originals: Sequence[str], said: Sequence[str]) -> SetAside:
    changed = list(compress(originals, map(ne, originals, said)))
    return survey_sample(cleaner, [changed[at] for at in choose_sample(len(changed))], len(changed))


def survey_sample(cleaner: Cleaner, sample: Sequence[str], count: int) -> SetAside:
    """`sample` is from the `count` rows that have wrapping. The commonest kinds come first."""
    if not count:
        return SetAside("", [])
    counts: Counter[Kind] = Counter()
    examples: dict[Kind, Example] = {}
    for _, draft in cleaner.unwrap(sample):
        for kind in dict.fromkeys(piece.kind for piece in draft.pieces):
            counts[kind] += 1
            if kind not in examples:
                wrapping = " ".join(piece.text for piece in draft.pieces if piece.kind == kind)
                examples[kind] = Example(kind, _shorten(wrapping), _shorten(draft.text))
    kinds = [kind for kind, _ in counts.most_common()]
    summary = (
        f"Set aside wrapping in {count:,} text{'s' * (count != 1)}: {', '.join(kinds)}. "
        "--raw reads texts as they stand."
    )
    return SetAside(summary, [examples[kind] for kind in kinds])


def _shorten(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= EXAMPLE_LENGTH else f"{line[: EXAMPLE_LENGTH - 1]}…"
