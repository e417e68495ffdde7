"""Copy a trained component's file into the package, as the embedded English model's."""

import shutil
from pathlib import Path

import typer

MAX_BYTES = {
    "table.safetensors": 12_000_000,
    "scorer.safetensors": 3_000_000,
    "encoder.safetensors": 10_000_000,
}


def main(file: Path) -> None:
    if file.stat().st_size > MAX_BYTES[file.name]:
        raise typer.BadParameter(f"{file} is over {MAX_BYTES[file.name]:,} bytes.")
    shutil.copy(file, Path("spacy_textsim", "data"))


if __name__ == "__main__":
    typer.run(main)
