"""What reaches standard output and standard error, and what is left when writing fails."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_textsim import TextsimError
from spacy_textsim.cli.distill import _expand_wildcards
from spacy_textsim.io import writers
from spacy_textsim.io.rows import Rows
from tests.conftest import TICKETS

HOSTILE = "My order \x1b]0;title\x07 is\r late \x9b2J \u202e"
ESCAPED = r"My order \u001b]0;title\u0007 is\u000d late \u009b2J \u202e"


def run(*arguments, prelude="", stdout=subprocess.PIPE, **variables):
    code = f"{prelude}\nfrom spacy_textsim.cli import main; main()"
    environment = os.environ | variables
    environment.pop("PYTHONUNBUFFERED", None)
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments],
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=environment,
        encoding="utf-8",
    )
    messages = [line for line in done.stderr.splitlines() if not line.startswith("Compiling")]
    return done.returncode, done.stdout, messages


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
@pytest.mark.parametrize("arguments", [["compare", "a", "b"], ["dedupe", TICKETS], ["--help"]])
def test_a_full_standard_output_is_one_line(arguments):
    with Path("/dev/full").open("w") as full:
        status, _, [message] = run(*arguments, stdout=full)
    assert status == 1
    assert message.startswith("textsim: ") and message.endswith("No space left on device.")


def test_standard_output_is_utf8_under_any_code_page():
    status, printed, _ = run("compare", "Tea 茶 🙂", "Tea 茶 🙂", PYTHONIOENCODING="cp1252")
    assert (status, printed.splitlines()[1]) == (0, "Tea 茶 🙂")


def test_wildcards_reach_the_command_on_windows_too(tmp_path):
    (tmp_path / "a.csv").write_text("text\nTea\n")
    windows = "import os, types, typer.core as c\n"
    windows += "c.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'})"
    status, _, [message] = run("compare", tmp_path / "?.csv", prelude=windows)
    assert status == 1 and "?.csv: cannot be read" in message
    assert _expand_wildcards(tmp_path / "?.csv") == [tmp_path / "a.csv"]
    assert _expand_wildcards(tmp_path / "?.txt") == [tmp_path / "?.txt"]


def test_compare_escapes_control_characters(textsim):
    printed = textsim("compare", HOSTILE, "My order is late")
    assert printed.replace("\n", "").isprintable()
    assert r"\u001b" in printed


def test_messages_escape_control_characters():
    prelude = "import logging; from spacy_textsim import cli, TextsimError\n"
    prelude += "@cli.app.command()\ndef say(text: str):\n"
    prelude += "    logging.getLogger('spacy_textsim.say').info(text); raise TextsimError(text)"
    assert run("say", HOSTILE, prelude=prelude)[2] == [ESCAPED, f"textsim: {ESCAPED}"]


@pytest.mark.parametrize("is_terminal", [True, False])
def test_rows_are_escaped_only_for_a_terminal(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    writers.write_rows(Rows.from_columns({"text": [HOSTILE]}), None)
    printed = capsys.readouterr().out
    assert printed.strip().isprintable() == is_terminal
    assert json.loads(printed) == {"text": HOSTILE}


def fail_with(error):
    def write(*_, **__):
        raise error

    return write


@pytest.mark.parametrize("command", ["dedupe", "topics"])
@pytest.mark.parametrize("output", [["-o", "out.csv"], []])
def test_a_failed_output_leaves_the_earlier_report(textsim, monkeypatch, command, output):
    Path("page.html").write_text("earlier")
    monkeypatch.setattr(writers, "_write", fail_with(OSError(errno.ENOSPC, "No space")))
    with pytest.raises(TextsimError, match="^(out.csv|standard output): cannot be written"):
        textsim(command, TICKETS, "--report", "page.html", *output)
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"page.html": "earlier"}


def test_a_failed_report_leaves_the_earlier_output(textsim, monkeypatch):
    Path("out.csv").write_text("earlier")
    monkeypatch.setattr(Path, "write_text", fail_with(OSError(errno.ENOSPC, "No space")))
    with pytest.raises(TextsimError, match="^page.html: cannot be written"):
        textsim("dedupe", TICKETS, "--report", "page.html", "-o", "out.csv")
    assert Path("out.csv").read_text() == "earlier"


def test_a_reader_that_stops_early_still_gets_the_report(textsim, monkeypatch):
    monkeypatch.setattr(writers, "_write", fail_with(BrokenPipeError()))
    textsim("dedupe", TICKETS, "--report", "page.html")
    assert "<html" in Path("page.html").read_text("utf-8")
