import sys

import pytest
from typer.testing import CliRunner

from spacy_textsim import TextsimError
from spacy_textsim.cli import app


@pytest.mark.parametrize(
    "command, message",
    [
        ("keyphrases .", "a folder or glob needs --workers"),
        ("dedupe *.jsonl", "a folder or glob needs --workers"),
        ("dedupe a.jsonl --shard-rows 500", "--shard-rows needs"),
        ("dedupe a.jsonl --memory-limit 4GB", "--memory-limit needs"),
        ("dedupe . --workers 1", "name a folder for the output"),
        ("embed . --workers 1 -o out", "Install the 'dask' extra"),
    ],
)
def test_what_is_missing_is_named(tmp_path, monkeypatch, command, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "spacy_textsim.cluster", raising=False)
    with pytest.raises(TextsimError, match=message):
        CliRunner().invoke(app, command.split(), catch_exceptions=False)
