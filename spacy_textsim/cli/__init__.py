"""The `textsim` command. Each command is one file, and imports its work only when it runs."""

import gc
import logging
import signal
import sys

import typer

from ..errors import TextsimError
from . import (
    classify,
    compare,
    convert,
    dedupe,
    distill,
    embed,
    export,
    features,
    index,
    keyphrases,
    search,
    topics,
    train_classes,
    train_keyphrases,
    train_pairs,
    train_vectors,
)

app = typer.Typer(
    help="Find which short texts say the same thing, what each is about and where it belongs.",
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
    classify.classify,
    keyphrases.keyphrases,
    topics.topics,
    distill.distill,
    export.export,
    convert.convert,
    features.features,
):
    app.command()(command)
train = typer.Typer(help="Train a pipeline on your own labelled rows.", no_args_is_help=True)
for trainer in (
    train_vectors.vectors,
    train_pairs.pairs,
    train_keyphrases.keyphrases,
    train_classes.classes,
):
    train.command()(trainer)
app.add_typer(train, name="train")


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
