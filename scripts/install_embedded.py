"""Copy a trained component's file into the package, as the embedded English model's."""

from pathlib import Path

import typer

from spacy_textsim.core.storage import pack, unpack

MAX_BYTES = {
    "table.safetensors": 12_000_000,
    "scorer.safetensors": 3_000_000,
    "encoder.safetensors": 10_000_000,
}


def main(file: Path) -> None:
    if file.stat().st_size > MAX_BYTES[file.name]:
        raise typer.BadParameter(f"{file} is over {MAX_BYTES[file.name]:,} bytes.")
    data = file.read_bytes()
    if file.name == "scorer.safetensors":
        # `train pairs` fitted these to the scorer's pairs, which are no user's file.
        settings, arrays = unpack("scorer", data)
        del settings["cfg"]["threshold"], settings["cfg"]["likely"]
        data = pack("scorer", settings, arrays)
    Path("spacy_textsim", "data", file.name).write_bytes(data)


if __name__ == "__main__":
    typer.run(main)
