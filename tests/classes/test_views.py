import numpy as np
import pytest

from spacy_textsim.classes.heads.views import OPENING_DECAY, take_views
from spacy_textsim.tables.weighted import normalize


def test_the_views_follow_their_formulas(table, tickets):
    lookup = table.look_up([*tickets[:40], "", "card"])
    word_weights = np.random.default_rng(0).choice(
        np.float32([0, 0.5, 1]), len(lookup.words.hashes)
    )
    weights = table.weights[lookup.words.ids] * word_weights.repeat(
        np.diff(lookup.words.piece_bounds)
    )
    views = take_views(lookup, word_weights)
    for text, (start, stop) in enumerate(views.ranges):
        kept = start + np.flatnonzero(weights[start:stop])
        rows = table.rows[lookup.words.ids[kept]].astype(float)
        heard = rows * np.sqrt(weights[kept] / np.linalg.norm(rows, axis=1))[:, None]
        extremes = np.append(heard.max(axis=0, initial=0), heard.min(axis=0, initial=0))
        opening = OPENING_DECAY ** np.arange(len(kept)) @ heard
        assert views.whole[kept] @ rows == pytest.approx(normalize(weights[kept] @ rows), abs=1e-4)
        assert views.opening[kept] @ rows == pytest.approx(normalize(opening), abs=1e-3)
        assert views.extremes[text] == pytest.approx(normalize(extremes), abs=1e-4)
