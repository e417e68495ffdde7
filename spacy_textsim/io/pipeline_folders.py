"""The folders that training writes."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..atomic import check_folder, replacing_folder

if TYPE_CHECKING:
    from spacy.language import Language

MARKER = "*/table.safetensors"  # a vectorizer's, whatever its name
PAGE_NAME = "report.html"
PAGE_TITLE = b"<title>Classes in "


def check_pipeline_folder(folder: Path, *inputs: Path | str | None) -> None:
    check_folder(folder, MARKER, *inputs)


def save_pipeline(nlp: "Language", folder: Path, page: str | None = None) -> None:
    with replacing_folder(folder, MARKER, _list_earlier_output(folder)) as draft:
        nlp.to_disk(draft)
        if page:
            (draft / PAGE_NAME).write_text(page, "utf-8")


def _list_earlier_output(folder: Path) -> list[str]:
    """The components and the page of the pipeline that is there, which hold words of its data."""
    from spacy.util import load_config

    names = []
    # If a file is missing or damaged, nothing shows what is ours, and it stays.
    with suppress(OSError, ValueError, KeyError):
        names += load_config(folder / "config.cfg")["nlp"]["pipeline"]
    with suppress(OSError):
        if PAGE_TITLE in (folder / PAGE_NAME).read_bytes():
            names.append(PAGE_NAME)
    return names
