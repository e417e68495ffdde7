"""The bulk calls on a Dask cluster."""

from ..core.errors import import_extra

import_extra("distributed", "dask")
import_extra("dask.dataframe", "dask")

from .connection import connect  # noqa: E402
from .frames import classify, embed, find_duplicates, list_keyphrases  # noqa: E402

__all__ = ["classify", "connect", "embed", "find_duplicates", "list_keyphrases"]
