from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Dropout, Model, Ragged, chain, expand_window, noop
from thinc.types import Floats2d

from ...core.errors import TextsimError
from ...nn.cpu import on_cpu
from ...nn.dense import dense
from ...nn.lstm import lstm

InT: TypeAlias = tuple[list[Doc], Floats2d]
OutT: TypeAlias = tuple[Floats2d, Floats2d]


@registry.architectures("spacy-textsim.JointRNN.v1")
@on_cpu
def build_joint_rnn(
    tok2vec: Model[list[Doc], list[Floats2d]],
    window: int = 1,
    width: int = 64,
    bidirectional: bool = True,
    gated: bool = True,
) -> Model[InT, OutT]:
    """The joint-layer RNN (Zhang et al., 2016): Docs and hints -> (tokens, 2) and (tokens, 5).

    x(t) joins the vectors of the `window` tokens around t, and t's hints.
    h1(t) = f(W1 x(t) + U1 h1(t-1)), whose logits say keyword or not.
    h2(t) = f(W2 h1(t) + U2 h2(t-1)), whose logits say Not, Single, Begin, Middle or End.
    """
    if window < 1 or window % 2 == 0 or width < 1:
        raise TextsimError(f"`window` must be odd and `width` positive, not {window} and {width}.")
    widen: Model = expand_window(window // 2) if window > 1 else noop()
    layers: list[Model] = [tok2vec, widen]
    for classes in (2, 5):
        cells = lstm(width, bidirectional=bidirectional, gated=gated)
        layers += [chain(Dropout(), cells), dense(classes, rectify=False)]
    return Model("joint_rnn", forward, init=init, layers=layers, refs={"tok2vec": tok2vec})


def forward(model: Model[InT, OutT], X: InT, is_train: bool) -> tuple[OutT, Callable]:
    tok2vec, widen, first, keyword_head, second, phrase_head = model.layers
    docs, hints = X
    vectors, backprop_vectors = tok2vec(docs, is_train)
    rows = _join(tok2vec, vectors)
    windows, backprop_windows = widen(rows, is_train)
    lengths, columns = rows.lengths, windows.dataXd.shape[1]
    h1, backprop_h1 = first(Ragged(np.hstack([windows.dataXd, hints]), lengths), is_train)
    h2, backprop_h2 = second(h1, is_train)
    keywords, backprop_keywords = keyword_head(h1.dataXd, is_train)
    phrases, backprop_phrases = phrase_head(h2.dataXd, is_train)

    def backprop(dY: OutT) -> InT:
        d_h1 = backprop_h2(Ragged(backprop_phrases(dY[1]), lengths)).dataXd
        d_inputs = backprop_h1(Ragged(d_h1 + backprop_keywords(dY[0]), lengths)).dataXd
        d_rows = backprop_windows(Ragged(np.ascontiguousarray(d_inputs[:, :columns]), lengths))
        d_vectors = np.split(d_rows.dataXd, np.cumsum([len(doc) for doc in docs])[:-1])
        backprop_vectors(list(map(tok2vec.ops.asarray, d_vectors)))
        return X

    return (keywords, phrases), backprop


def init(model: Model[InT, OutT], X: InT | None = None, Y: OutT | None = None) -> None:
    if X is None:
        return
    tok2vec, widen, *rest = model.layers
    docs, hints = X
    windows = widen.predict(_join(tok2vec, tok2vec.initialize(X=docs).predict(docs)))
    states = Ragged(np.hstack([windows.dataXd, hints]), windows.lengths)
    for cells, head in (rest[:2], rest[2:]):
        states = cells.initialize(X=states).predict(states)
        head.initialize(X=states.dataXd)


def _join(tok2vec: Model, vectors: list[Any]) -> Ragged:
    """The tok2vec may be on a GPU."""
    filled = [tok2vec.ops.to_numpy(rows) for rows in vectors if len(rows)]
    return Ragged(np.concatenate(filled), np.array(list(map(len, filled)), np.int32))
