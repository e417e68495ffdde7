"""Output that appears whole or not at all."""

import shutil
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from .errors import TextsimError


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` if the block succeeds."""
    with _staged(path) as (draft, target):
        yield draft
        _move(draft, target)


@contextmanager
def replacing_folder(path: Path, marker: str, stale: Collection[str] = ()) -> Iterator[Path]:
    """Yield an empty temporary folder, which replaces `path` if the block succeeds.

    `marker` matches a file that only our outputs of this kind hold; see `check_folder`. Whatever
    else the earlier folder held is carried over, but for the names in `stale`.
    """
    check_folder(path, marker)
    with _staged(path) as (draft, target):
        draft.mkdir()
        yield draft
        check_folder(path, marker)  # the block may have run for hours
        if target.exists():
            shutil.copytree(
                target, draft, True, partial(_list_left, target, draft, stale), dirs_exist_ok=True
            )
        _move(draft, target)


def _list_left(
    target: Path, draft: Path, stale: Collection[str], folder: str, names: list[str]
) -> list[str]:
    paths = (Path(folder, name).relative_to(target) for name in names)
    return [path.name for path in paths if str(path) in stale or (draft / path).is_file()]


def check_folder(path: Path, marker: str, *inputs: Path | str | None) -> None:
    """Refuse a destination unless it is new, empty, or an earlier output that holds `marker`."""
    check_parent(path)
    if not path.exists():
        return
    if not path.is_dir():
        raise TextsimError(f"{path}: this is a file, and the output is a folder.")
    if Path.cwd().is_relative_to(path.resolve()):
        raise TextsimError(f"{path}: the working folder cannot be replaced. Name a new folder.")
    if any(path.iterdir()) and not any(path.glob(marker)):
        raise TextsimError(
            f"{path}: this folder is not empty and not an earlier output (it has no {marker}). "
            "Name a new or empty folder."
        )
    for source in filter(None, inputs):
        if Path(source).resolve().is_relative_to(path.resolve()):
            raise TextsimError(f"{path}: the output would replace the input {source}.")


def check_parent(path: Path) -> None:
    """Refuse a destination whose folder is missing or cannot be written."""
    if not path.resolve().parent.is_dir():
        raise TextsimError(f"{path}: the folder {path.parent} does not exist.")
    with _staged(path):
        pass


@contextmanager
def _staged(path: Path) -> Iterator[tuple[Path, Path]]:
    """Yield a draft's path and its target, on one file system so that a rename joins them."""
    target = path.resolve()  # write through a symbolic link, as a shell does
    try:
        # The draft lies inside the private folder, so it gets the user's normal permissions.
        with tempfile.TemporaryDirectory(prefix=".textsim-", dir=target.parent) as stage:
            yield Path(stage, target.name), target
    except BrokenPipeError:
        raise  # from a message printed in the block: the command line ends quietly on it
    except OSError as error:
        raise TextsimError(f"{path}: cannot be written: {error.strerror or error}.") from error


def _move(draft: Path, target: Path) -> None:
    if target.exists():
        shutil.copymode(target, draft)  # a private file stays private
    if not (draft.is_dir() and target.exists()):
        draft.replace(target)
        return
    # No portable call swaps two folders, so the earlier one steps aside for an instant.
    earlier = draft.with_name(f"{draft.name}.earlier")
    try:
        target.rename(earlier)
        draft.rename(target)
    finally:
        if not target.exists():
            earlier.rename(target)
