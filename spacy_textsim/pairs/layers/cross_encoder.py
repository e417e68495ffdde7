import threading
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from thinc.api import ArgsKwargs, Model, torch2xp, xp2torch
from thinc.types import Floats2d

from ...tables.characters import replace_surrogates
from ..docs import Pairs
from .transformer import get_state, load_pretrained, set_state
from .windows import cut_windows, group_by_length

InT: TypeAlias = Pairs
OutT: TypeAlias = Floats2d

PIECES_PER_CALL = 512
# The shim switches dropout off and on around each prediction, so threads must take turns.
_TURN = threading.Lock()


def cross_encoder(name: str, *, window: int, gain: float) -> Model[InT, OutT]:
    """A transformer that reads both texts at once: (pairs,) -> (pairs, 2) logits.

    A pair of more than `window` pieces gets the lowest logits of its windows.
    """
    attrs = {"name": name, "window": window, "gain": gain}
    attrs.update(get_state=get_state, set_state=set_state)
    return Model("cross_encoder", forward, init=load_pretrained, dims={"nO": 2}, attrs=attrs)


def forward(model: Model[InT, OutT], pairs: InT, is_train: bool) -> tuple[OutT, Callable]:
    windows, bounds = _read_windows(model, pairs, is_train)
    shim, ops = model.shims[0], model.ops
    logits, calls = np.empty((len(windows), 2), np.float32), []
    for group in group_by_length(np.array(list(map(len, windows))), PIECES_PER_CALL):
        padded = ops.pad([ops.asarray2i(windows[at]) for at in group])
        with _TURN:
            output, callback = shim(ArgsKwargs((xp2torch(padded).long(),), {}), is_train)
        logits[group] = ops.to_numpy(torch2xp(output))
        calls.append((group, output, callback))
    starts_and_stops = zip(bounds, bounds[1:], strict=False)
    lowest = np.array([start + logits[start:stop].argmin(0) for start, stop in starts_and_stops])

    def backprop(d_lowest: OutT) -> list:
        d_logits = np.zeros_like(logits)
        np.put_along_axis(d_logits, lowest, ops.to_numpy(d_lowest), axis=0)
        for group, output, callback in calls:
            gradient = xp2torch(ops.asarray2f(d_logits[group]))
            callback(ArgsKwargs((output,), {"grad_tensors": gradient}))
        return []

    return ops.asarray2f(np.take_along_axis(logits, lowest, axis=0)), backprop


def _read_windows(model: Model, pairs: InT, is_train: bool) -> tuple[list[np.ndarray], list[int]]:
    """All the windows, and where each pair's start among them."""
    windows, bounds = [], [0]
    for texts in zip(pairs.texts1, pairs.texts2, strict=True):
        # Either order is as true, so training shows both.
        ordered = texts[::-1] if is_train and np.random.random() < 0.5 else texts
        encoding = model.attrs["tokenizer"].encode(*map(replace_surrogates, ordered))
        windows += cut_windows(encoding, model.attrs["window"])
        bounds.append(len(windows))
    return windows, bounds
