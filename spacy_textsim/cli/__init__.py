"""The `textsim` command. Each command is one file, and imports its work only when it runs."""

import gc
import io
import logging
import signal
import sys
from contextlib import suppress

import typer

from ..core.errors import TextsimError
from ..core.first_run import FIRST_RUN
from ..core.terminal import escape_controls
from . import (
    audit,
    classify,
    compare,
    compile,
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
    audit.audit,
    keyphrases.keyphrases,
    topics.topics,
    distill.distill,
    export.export,
    convert.convert,
    features.features,
    compile.compile,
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
    _prepare_streams()
    FIRST_RUN.command = next(iter(sys.argv[1:]), None)
    # Ending by an exception, as Ctrl-C does, removes half-written output.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        # On Windows, click would take a query's ? or * for a wildcard.
        app(prog_name="textsim", windows_expand_args=False)
    except TextsimError as error:
        sys.exit(escape_controls(f"textsim: {error}"))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(escape_controls(f"textsim: {place}{error.strerror or error}."))
    except SystemExit as ending:
        if ending.code == 128 + signal.SIGINT:
            print("textsim: interrupted.", file=sys.stderr)
        raise
    finally:
        _drop_unwritten_output()
        gc.freeze()


def _drop_unwritten_output() -> None:
    """Results are flushed as they are printed. Python would report a failed one again on exit."""
    try:
        print(end="", flush=True)
    except OSError:
        with suppress(OSError):
            sys.stdout.close()


class _EscapingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return escape_controls(super().format(record))


def _prepare_streams() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Files and pipes get UTF-8, whatever the system's code page.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    handler = logging.StreamHandler()
    handler.setFormatter(_EscapingFormatter())
    messages = logging.getLogger("spacy_textsim")
    messages.addHandler(handler)
    messages.setLevel(logging.INFO)
    messages.propagate = False
