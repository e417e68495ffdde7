import sys

import pytest

from spacy_textsim import TextsimError
from spacy_textsim.vectors.sessions import open_session


def test_a_missing_onnxruntime_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(TextsimError, match="needs onnxruntime.*Python 3.14"):
        open_session(b"")
