"""Print each benchmark as a table of us, the peer and the ratio."""

import importlib
from pathlib import Path
from typing import Annotated

import typer

from .corpora import Corpora
from .measuring import format_row

NAMES = ("similarity", "encoding", "overheads", "pairs", "merges", "deduping", "searching")


def main(
    names: Annotated[list[str] | None, typer.Argument(help=f"Any of {', '.join(NAMES)}.")] = None,
    data: Annotated[Path, typer.Option(help="The folder of data sets.")] = Path("data"),
) -> None:
    if unknown := set(names or ()) - set(NAMES):
        raise typer.BadParameter(f"{min(unknown)} is none of {', '.join(NAMES)}.")
    for name in names or NAMES:
        print(f"\n| {name} | Us | Peer | Peer's figure | Ratio |\n{'| --- ' * 5}|", flush=True)
        for row in importlib.import_module(f".{name}", __package__).run(Corpora(data)):
            print(format_row(row), flush=True)


if __name__ == "__main__":
    typer.run(main)
