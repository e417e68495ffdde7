import pytest
from typer.testing import CliRunner

from spacy_textsim.cli import app


@pytest.fixture
def textsim(tmp_path, monkeypatch):
    """Runs a command in an empty folder, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, input=None):
        result = CliRunner().invoke(app, list(map(str, arguments)), input, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run
