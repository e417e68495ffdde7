"""The folders that training writes."""

import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.atomic import check_folder, replacing_folder

if TYPE_CHECKING:
    from spacy.language import Language

MARKER = "*/table.safetensors"  # a vectorizer's, whatever its name
PAGE_NAME = "report.html"
# Saved pipelines keep no list of their files, so only this tells our page from a user's.
PAGE_TITLE = b"<title>Classes in "


def check_pipeline_folder(folder: Path, *inputs: Path | str | None) -> None:
    check_folder(folder, MARKER, *inputs)


def save_pipeline(nlp: "Language", folder: Path, page: str | None = None) -> None:
    with replacing_folder(folder, MARKER, partial(_list_earlier_output, folder)) as draft:
        nlp.to_disk(draft)
        if page:
            (draft / PAGE_NAME).write_text(page, "utf-8")


def _list_earlier_output(folder: Path, draft: Path) -> set[Path]:
    """The components and the page of the pipeline that is there, which hold words of its data."""
    ours: set[Path] = set()
    # If the pipeline does not open, for any cause, nothing shows what is ours, and it stays.
    with suppress(Exception):
        ours |= _list_component_files(folder, draft)
    with suppress(OSError):
        if PAGE_TITLE in (folder / PAGE_NAME).read_bytes():
            ours.add(Path(PAGE_NAME))
    return ours - {parent for path in _list_paths(folder) - ours for parent in path.parents}


def _list_component_files(folder: Path, draft: Path) -> set[Path]:
    """Those that the draft does not replace. A component's own are those that it writes again."""
    import spacy

    names = spacy.util.load_config(folder / "config.cfg")["nlp"]["pipeline"]
    left = _list_paths(folder) - _list_paths(draft)
    doubtful = {path for path in left if path.parts[0] in names or path.stem in names}
    if not doubtful:
        return set()
    with tempfile.TemporaryDirectory() as copy:
        spacy.load(folder).to_disk(copy, exclude=["vocab"])
        return doubtful & _list_paths(Path(copy))


def _list_paths(folder: Path) -> set[Path]:
    return {path.relative_to(folder) for path in folder.rglob("*")}
