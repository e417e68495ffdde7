from pathlib import Path

import pytest
import spacy
from hypothesis import settings

from spacy_textsim.io.reading import read_rows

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
def table(nlp):
    return nlp.get_pipe("sif_vectorizer").table


@pytest.fixture(scope="session")
def tickets():
    return read_rows(TICKETS).texts()


@pytest.fixture(scope="session")
def ticket_labels():
    return read_rows(TICKETS).values("label")
