import numpy as np
import pytest


@pytest.fixture(scope="session")
def many_texts(tickets):
    """Distinct texts, each made of halves of two tickets."""
    rng, halves = np.random.default_rng(0), [text.split() for text in tickets]
    drawn = rng.integers(len(halves), size=(4000, 2))
    return list(
        dict.fromkeys(" ".join(halves[one][:5] + halves[other][5:]) for one, other in drawn)
    )
