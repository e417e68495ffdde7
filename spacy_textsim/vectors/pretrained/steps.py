"""The modules that follow a sentence-transformers model's transformer, in NumPy."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ...tables.weighted import normalize

# Each takes (texts, length, width), and the number of leading tokens to leave out.
POOLINGS: dict[str, Callable[[np.ndarray, int], np.ndarray]] = {
    "cls": lambda states, skip: states[:, skip],
    "max": lambda states, skip: states[:, skip:].max(axis=1),
    "mean": lambda states, skip: states[:, skip:].mean(axis=1),
    "mean_sqrt_len_tokens": lambda states, skip: (
        states[:, skip:].sum(axis=1) / (states.shape[1] - skip) ** 0.5
    ),
    "weightedmean": lambda states, skip: np.average(
        states[:, skip:], axis=1, weights=np.arange(skip, states.shape[1], dtype=np.float32) + 1
    ),
    "lasttoken": lambda states, skip: states[:, -1],
}
# As older configs name them, in the same order.
POOLING_FLAGS = [
    "pooling_mode_cls_token",
    "pooling_mode_max_tokens",
    "pooling_mode_mean_tokens",
    "pooling_mode_mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens",
    "pooling_mode_lasttoken",
]
ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "torch.nn.modules.activation.Tanh": np.tanh,
    "torch.nn.modules.linear.Identity": np.asarray,
}


def can_apply(step: Mapping[str, Any]) -> bool:
    if step["type"] == "Dense":
        return step.get("activation_function") in ACTIVATIONS and not step.get("use_residual")
    return step["type"] in ("Pooling", "Normalize")


def apply_steps(
    steps: list[dict[str, Any]],
    weights: Mapping[str, np.ndarray],
    prompt_length: int,
    states: np.ndarray,
) -> np.ndarray:
    """A step is a module's config, with its `type`. Its weights' names start with its number."""
    for number, step in enumerate(steps):
        if step["type"] == "Pooling":
            skip = 0 if step.get("include_prompt", True) else prompt_length
            skip = min(skip, states.shape[1] - 1)
            states = np.hstack([POOLINGS[mode](states, skip) for mode in _list_modes(step)])
        elif step["type"] == "Dense":
            # Unlike `@`, this adds in the same order whatever the size of the batch.
            states = np.einsum("...i,oi->...o", states, weights[f"{number}.linear.weight"])
            states += weights.get(f"{number}.linear.bias", 0)
            states = ACTIVATIONS[step["activation_function"]](states)
        else:
            states = normalize(states)
    return states


def _list_modes(step: Mapping[str, Any]) -> list[str]:
    flagged = [mode for mode, flag in zip(POOLINGS, POOLING_FLAGS, strict=True) if step.get(flag)]
    modes = step.get("pooling_mode") or flagged or "mean"
    return [modes] if isinstance(modes, str) else modes
