"""Defaults and limits, which the command line reads before it imports anything heavy."""

from .errors import TextsimError

DEFAULT_THRESHOLD = 0.92
MAX_ROWS = 20_000_000


def check_threshold(threshold: float) -> None:
    if not 0 < threshold <= 1:
        raise TextsimError(f"The threshold must be above 0 and at most 1, not {threshold}.")


def check_row_count(count: int, cure: str = "Split them.") -> None:
    if count > MAX_ROWS:
        raise TextsimError(
            f"There are {count:,} texts, and one machine takes up to {MAX_ROWS:,}. {cure}"
        )
