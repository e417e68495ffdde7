import sys
from types import SimpleNamespace

import pytest

from spacy_textsim.core import progress


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", -1)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_terminal_gets_a_bar_and_a_log_none(monkeypatch, capsys, is_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    assert list(progress.track(range(3), "Counting")) == [0, 1, 2]
    assert ("Counting" in capsys.readouterr().err) == is_terminal


def test_a_notebook_gets_one_bar_which_vanishes(monkeypatch):
    shown = []
    output = SimpleNamespace(update=lambda data, raw: shown.append(data["text/html"]))
    ipython = SimpleNamespace(
        get_ipython=lambda: SimpleNamespace(kernel=None), display=lambda *_, **__: output
    )
    for name in "IPython", "IPython.display":
        monkeypatch.setitem(sys.modules, name, ipython)
    assert [list(progress.track("a", "Inner")) for _ in progress.track("ab", "Outer")] == [
        ["a"]
    ] * 2
    assert shown == [f'Outer <progress value="{done}" max="2"></progress>' for done in (0, 1)] + [
        ""
    ]
