"""The `textsim` command. Each command is one file, and imports its work only when it runs."""

import gc
import logging
import signal
import sys

import typer

from ..errors import TextsimError
from . import compare, convert, dedupe, distill, embed, export, features, index, search, train

app = typer.Typer(
    help="Find which short texts say the same thing.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    dedupe.dedupe,
    search.search,
    index.index,
    compare.compare,
    embed.embed,
    distill.distill,
    export.export,
    convert.convert,
    features.features,
):
    app.command()(command)
app.add_typer(train.app, name="train")


def main() -> None:
    # Imports make many objects and little garbage, so collecting often only slows the start.
    gc.set_threshold(1_000_000)
    messages = logging.getLogger("spacy_textsim")
    messages.addHandler(logging.StreamHandler())
    messages.setLevel(logging.INFO)
    messages.propagate = False
    # Ending by an exception, as Ctrl-C does, removes half-written output.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="textsim")
    except TextsimError as error:
        sys.exit(f"textsim: {error}")
    finally:
        gc.freeze()
