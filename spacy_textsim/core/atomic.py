"""Output that appears whole or not at all."""

import secrets
import shutil
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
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
def replacing_folder(
    path: Path, marker: str, list_stale: Callable[[Path], Collection[Path]] = lambda draft: ()
) -> Iterator[Path]:
    """Yield an empty temporary folder, which replaces `path` if the block succeeds.

    `marker` matches a file that only our outputs of this kind hold; see `check_folder`. Whatever
    else the earlier folder held is carried over, but for the relative paths that `list_stale`
    gives when it is shown the finished draft.
    """
    check_folder(path, marker)
    with _staged(path) as (draft, target):
        draft.mkdir()
        yield draft
        check_folder(path, marker)  # the block may have run for hours
        if target.exists():
            left = partial(_list_left, target, draft, list_stale(draft))
            shutil.copytree(target, draft, True, left, dirs_exist_ok=True)
        _move(draft, target)


def _list_left(
    target: Path, draft: Path, stale: Collection[Path], folder: str, names: list[str]
) -> list[str]:
    paths = (Path(folder, name).relative_to(target) for name in names)
    return [path.name for path in paths if path in stale or (draft / path).is_file()]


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
    stage = target.parent / f".textsim-{secrets.token_hex(6)}"
    try:
        # On Windows a draft would inherit a private folder's access list, and keep it when moved.
        stage.mkdir(0o777 if sys.platform == "win32" else 0o700)
        yield stage / target.name, target
    except BrokenPipeError:
        raise  # from a message printed in the block: the command line ends quietly on it
    except OSError as error:
        raise TextsimError(f"{path}: cannot be written: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            for inner in stage.rglob("*"):
                if inner.is_dir() and not inner.is_symlink():
                    inner.chmod(0o700)  # a read-only folder cannot be emptied
        shutil.rmtree(stage, ignore_errors=True)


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
