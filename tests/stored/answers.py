"""All that our components write on a Doc, as JSON values that can be recorded and compared."""

import pytest


def read_answers(doc):
    answers = {
        "vector": doc._.sif_vector.tolist(),
        "cats": doc.cats,
        "labels": sorted(value for value in doc.user_data.values() if isinstance(value, str)),
        "filtered": [token.text for token in doc if token._.is_filtered],
        "expansions": doc._.expansions,
        "spans": {key: [span.text for span in group] for key, group in doc.spans.items()},
        "scores": {key: group.attrs.get("scores") for key, group in doc.spans.items()},
    }
    return _map_floats(answers, lambda number: round(number, 5))


def roughly(recorded):
    """Equal to the same answers from another processor."""
    return _map_floats(recorded, lambda number: pytest.approx(number, abs=2e-4))


def _map_floats(value, change):
    if isinstance(value, dict):
        return {key: _map_floats(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_map_floats(item, change) for item in value]
    return change(value) if isinstance(value, float) else value
