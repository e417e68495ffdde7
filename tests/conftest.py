import os
from pathlib import Path

import numpy as np
import pytest
import spacy
from hypothesis import settings

from spacy_textsim.io.readers import read_rows

TICKETS = Path(__file__).parents[1] / "assets" / "tickets.csv"

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def nlp():
    """The embedded English model. Tests must leave it unchanged."""
    nlp = spacy.blank("en")
    nlp.add_pipe("sif_vectorizer")
    nlp.add_pipe("paraphrase_scorer")
    return nlp


@pytest.fixture(scope="session")
def parser_name():
    """spaCy's small English pipeline. Without it a test is skipped, or in CI fails."""
    name = "en_core_web_sm"
    if not spacy.util.is_package(name):
        stop = pytest.fail if os.environ.get("TEXTSIM_REQUIRE_PARSER") else pytest.skip
        stop(f"This needs a parser: python -m spacy download {name}")
    return name


@pytest.fixture(scope="session")
def table(nlp):
    return nlp.get_pipe("sif_vectorizer").table


@pytest.fixture(scope="session")
def tickets():
    return read_rows(TICKETS).texts()


@pytest.fixture(scope="session")
def ticket_labels():
    return read_rows(TICKETS).values("label")


@pytest.fixture(scope="session")
def many_texts(tickets):
    """Distinct texts, each made of halves of two tickets."""
    rng, halves = np.random.default_rng(0), [text.split() for text in tickets]
    drawn = rng.integers(len(halves), size=(4000, 2))
    return list(
        dict.fromkeys(" ".join(halves[one][:5] + halves[other][5:]) for one, other in drawn)
    )
