"""Distil an encoder over the embedded table, and write it without its copy of that table."""

from pathlib import Path

import typer

from spacy_textsim.core.storage import pack
from spacy_textsim.tables.saved import load_embedded_table
from spacy_textsim.vectors.distillation.teacher import Teacher
from spacy_textsim.vectors.student.distillation import distill_encoder

TEACHER = "sentence-transformers/all-MiniLM-L6-v2"


def main(
    texts: Path, output: Path, cache: Path = Path("cache"), minutes: float | None = None
) -> None:
    lines, table = texts.read_text("utf-8").split("\n"), load_embedded_table("en")
    encoder = distill_encoder(lines, Teacher(TEACHER, cache), table, minutes=minutes)
    output.write_bytes(pack("encoder", *encoder.get_state(with_table=False)))


if __name__ == "__main__":
    typer.run(main)
