"""Print each benchmark as a table of us, the peer and the ratio."""

import importlib
from pathlib import Path
from typing import Annotated

import typer

from .corpora import Corpora
from .measuring import format_row

NAMES = (
    *("similarity", "languages", "encoding", "overheads", "first_run"),
    *("pairs", "merges", "lookalikes"),
    *("likely", "deduping", "search_quality", "search_answers", "search_speed", "searching"),
    *("classes", "classifying", "labelling", "auditing", "tagging", "tagging_ablation"),
    *("tagging_speed", "ranking", "ranking_speed", "topics", "topics_trust", "topics_speed"),
    *("wrapping", "foreign", "mends", "expanding", "encoder", "encoder_speed", "job_encoders"),
    *("named_encoder", "sharding", "scaling", "interfaces", "growth", "chart"),
)


def main(
    names: Annotated[list[str] | None, typer.Argument(help=f"Any of {', '.join(NAMES)}.")] = None,
    data: Annotated[Path, typer.Option(help="The folder of data sets.")] = Path("data"),
) -> None:
    if unknown := set(names or ()) - set(NAMES):
        raise typer.BadParameter(f"{min(unknown)} is none of {', '.join(NAMES)}.")
    for name in names or NAMES:
        module = importlib.import_module(f".{name}", __package__)
        header = getattr(module, "HEADER", (name, "Us", "Peer", "Peer's figure", "Ratio"))
        print(f"\n| {' | '.join(header)} |\n{'| --- ' * len(header)}|", flush=True)
        for row in module.run(Corpora(data)):
            print(row if isinstance(row, str) else format_row(row), flush=True)


if __name__ == "__main__":
    typer.run(main)
