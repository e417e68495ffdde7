"""Printing users' texts."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from .errors import TextsimError

# What a terminal obeys: control characters but tabs and line ends, and changes of direction.
_CONTROLS = re.compile(r"(?!\r\n)[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def escape_controls(text: str) -> str:
    """Write them as JSON does, so that JSON stays valid."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


@contextmanager
def printing() -> Iterator[None]:
    """What the block sends to standard output is written by its end, or the error says why not."""
    try:
        sys.stdout.flush()
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        raise  # the reader has seen enough: the command line ends quietly
    except OSError as error:
        raise TextsimError(f"standard output: cannot be written: {error.strerror}.") from error
