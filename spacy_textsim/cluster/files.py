"""The files that a folder or a glob names."""

import glob
import logging
from pathlib import Path

from ..core.errors import TextsimError
from ..io.formats import EXTENSIONS, extension_of, is_parquet, name_of

logger = logging.getLogger(__name__)

JOB_FILE = "_textsim.json"
COMPLETE_FILE = "_SUCCESS"


def list_files(source: Path) -> list[Path]:
    """Absolute, in sorted name order. Names that start with `_` or `.` are never data."""
    if source.is_file():
        found = [source]
    else:
        pattern = str(Path(glob.escape(str(source)), "*") if source.is_dir() else source)
        matches = map(Path, sorted(glob.glob(pattern, recursive=True)))  # noqa: PTH207
        found = [path for path in matches if not _is_private(path, source)]
    files = [path for path in found if _holds_rows(path)]
    if not files:
        cure = "Leave out --workers and --scheduler" if source.is_file() else "Check the name"
        raise TextsimError(
            f"{name_of(source)}: this names no Parquet or JSON Lines file, and a cluster reads "
            f"only those. {cure}, or save the rows in one of these formats."
        )
    others = [path for path in set(found) - set(files) if source.is_dir() or not path.is_dir()]
    if others:
        logger.warning(
            f"{source}: left out {len(others):,} that are not Parquet or JSON Lines files, "
            f"such as {min(others)}."
        )
    for folder in {path.parent for path in files}:
        if (folder / JOB_FILE).exists() and not (folder / COMPLETE_FILE).exists():
            raise TextsimError(f"{folder}: this output is not complete. Run its command again.")
    return [path.absolute() for path in files]


def _is_private(path: Path, source: Path) -> bool:
    return any(part.startswith("_") for part in path.parts if part not in source.parts)


def _holds_rows(path: Path) -> bool:
    is_json = EXTENSIONS.get(extension_of(path)) in ("json", "jsonl")
    return (is_json or is_parquet(path)) and not path.is_dir()
