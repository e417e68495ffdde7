"""How a table is laid out: its delimiter, its quoting, its header and the column of its texts.

Nothing is guessed outside this package. Each answer is the user's, or one that the file leaves in
no doubt. Anything else is an error that names the option which settles it.
"""

from .dialect import Dialect, find_dialect, looks_like_table
from .header import TOP_ROWS, find_header
from .texts import find_texts

__all__ = ["TOP_ROWS", "Dialect", "find_dialect", "find_header", "find_texts", "looks_like_table"]
