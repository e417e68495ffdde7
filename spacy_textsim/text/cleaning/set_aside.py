"""What a cleaner took off a file's texts, for the summary and the pages."""

from collections.abc import Sequence
from typing import NamedTuple

from .cleaner import Cleaner


class SetAside(NamedTuple):
    summary: str
    examples: list[tuple[str, str]]


def survey(cleaner: Cleaner, originals: Sequence[str], said: Sequence[str]) -> SetAside:
    changed = [pair for pair in zip(originals, said, strict=True) if pair[0].strip() != pair[1]]
    return SetAside(f"Set aside wrapping in {len(changed):,} rows." * bool(changed), changed[:5])
