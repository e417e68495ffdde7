"""SEAN: semantic expansion and an attention network, as an architecture for `textcat`."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from thinc.api import Dropout, Model, chain
from thinc.types import Floats2d, Ragged

from ...core.calibration import fit_temperature
from ...core.errors import TextsimError
from ...nn.cpu import on_cpu
from ...nn.dense import dense
from ...nn.lstm import lstm
from ...nn.table_embed import build_table_embed
from .expanded_text import ExpandedText
from .parsed_tokens import parsed_tokens
from .word_attention import word_attention

InT: TypeAlias = list[Doc]
OutT: TypeAlias = Floats2d

# Predicting in parts keeps memory flat, and the rows in the processor's cache.
_DOCS_PER_PART = 128


class Sean(Model[InT, OutT]):
    """Its layers are the expanded text, the LSTM, the attention and the output."""


@registry.architectures("spacy-textsim.SEAN.v1")
@on_cpu
def build_sean(
    width: int = 64,
    embed_width: int = 96,
    bidirectional: bool = True,
    vectorizer: str = "sif_vectorizer",
    expander: str | None = "semantic_unit_expander",
    k: int | None = None,
    pool_expansions: bool = True,
    hashed_rows: int = 5000,
    syntax: bool = True,
    correct_spelling: bool = True,
    typo_rate: float = 0.5,
    word_dropout: float = 0.12,
    text_vector: bool = True,
    text_vector_dropout: float = 0.0,
    nO: int | None = None,
) -> Model[InT, OutT]:
    """The text and its expansions, an LSTM, word attention, and a softmax over the labels."""
    if min(width, embed_width, 1 if k is None else k) < 1:
        raise TextsimError("SEAN's `width`, `embed_width` and `k` must be 1 or more.")
    if not all(0 <= rate < 1 for rate in (typo_rate, word_dropout, text_vector_dropout)):
        raise TextsimError("SEAN's `typo_rate` and dropouts must be from 0 to below 1.")
    embed = build_table_embed(
        embed_width, vectorizer, hashed_rows=hashed_rows, train_command="classes"
    )
    tokens = parsed_tokens(embed, syntax=syntax, word_dropout=word_dropout)
    text = ExpandedText(tokens, expander, k, pool_expansions)
    encoder = lstm(width, bidirectional=bidirectional, nI=embed_width)
    output = dense(nO, rectify=False)  # type: ignore[arg-type]  # Else `init` counts the labels.
    return Sean(
        "sean",
        forward,
        init=init,
        layers=[text, encoder, word_attention(width), chain(Dropout(), output)],
        dims={"nO": nO},
        refs={"table": embed.get_ref("table")},
        attrs={
            "multi_label": False,
            "correct_spelling": correct_spelling,
            "raw_wordfreq": True,  # Saved weights that do not say otherwise were trained so.
            "typo_rate": typo_rate,
            "text_vector": text_vector,
            "text_vector_dropout": text_vector_dropout,
            "temperature": 1.0,
            "calibrate": calibrate,
        },
    )


def forward(model: Model[InT, OutT], docs: InT, is_train: bool) -> tuple[OutT, Callable]:
    """`textcat` hands back scores minus truths, the gradient of cross-entropy at the logits."""
    if is_train:
        logits, backprop = _compute_logits(model, docs, True)
        return model.ops.softmax(logits), backprop
    logits = _predict_logits(model, docs) / np.float32(model.attrs["temperature"])
    return model.ops.softmax(logits), lambda dY: []


def _predict_logits(model: Model, docs: InT) -> Any:
    parts = [docs[start : start + _DOCS_PER_PART] for start in range(0, len(docs), _DOCS_PER_PART)]
    empty = np.zeros((0, model.get_dim("nO")), np.float32)
    return np.vstack([empty, *(_compute_logits(model, part, False)[0] for part in parts)])


def _compute_logits(model: Model, docs: InT, is_train: bool) -> tuple[Any, Callable]:
    text, encoder, attention, output = model.layers
    spelled = mend_spelling(model, docs, model.attrs["typo_rate"] * is_train)
    positions, backprop_text = text((docs, spelled), is_train)
    states, backprop_encoder = encoder(positions, is_train)
    pooled, backprop_attention = attention(states, is_train)
    logits, backprop_output = output(_join_text_vector(model, pooled, spelled, is_train), is_train)

    def backprop(d_logits: OutT) -> InT:
        d_pooled = backprop_output(d_logits)[:, : pooled.shape[1]]
        return backprop_text(backprop_encoder(backprop_attention(d_pooled)))

    return logits, backprop


def mend_spelling(model: Model, docs: InT, typo_rate: float = 0.0) -> InT:
    from ...expansion.speller import get_speller, respell

    if not model.attrs["correct_spelling"]:
        return docs
    source: Any = model.get_ref("table")
    splitter, lang = source.table.splitter, source.vectorizer.lang
    return respell(docs, get_speller(splitter, lang, model.attrs["raw_wordfreq"]), typo_rate)


def _join_text_vector(model: Model, pooled: np.ndarray, docs: InT, is_train: bool) -> np.ndarray:
    if not model.attrs["text_vector"]:
        return pooled
    # Joining a Doc's text is slow, so the vectorizer's own result is used where it is there.
    source: Any = model.get_ref("table")
    key = source.vectorizer.user_data_key
    missing = iter(source.table.encode([doc.text for doc in docs if key not in doc.user_data]))
    vectors = np.array(
        [doc.user_data[key] if key in doc.user_data else next(missing) for doc in docs]
    )
    kept = 1 - model.attrs["text_vector_dropout"]
    share = np.random.random((len(docs), 1)) < kept if is_train else kept
    return np.hstack([pooled, vectors * np.float32(0.5 * vectors.shape[1] ** 0.5) * share])


def init(model: Model[InT, OutT], X: InT | None = None, Y: OutT | None = None) -> None:
    text, encoder, attention, output = model.layers
    model.attrs["raw_wordfreq"] = False
    if Y is not None:
        model.set_dim("nO", Y.shape[1], force=True)
    text.initialize()
    encoder.initialize()
    states = model.ops.alloc2f(1, encoder.get_dim("nO"))
    attention.initialize(X=Ragged(states, model.ops.asarray1i([1])))
    source: Any = model.get_ref("table")
    width = states.shape[1] + model.attrs["text_vector"] * source.table.width
    output.layers[1].set_dim("nO", model.get_dim("nO"), force=True)
    output.initialize(X=model.ops.alloc2f(1, width))


def calibrate(model: Model, examples: Sequence[Example], labels: Sequence[str]) -> None:
    """Set the softmax's temperature to the one with the least cross-entropy."""
    truths = np.array([[eg.reference.cats.get(label, 0) for label in labels] for eg in examples])
    targets = truths.reshape(len(examples), len(labels)) > 0.5
    logits = _predict_logits(model, [example.predicted for example in examples]).astype(float)
    has_class = targets.sum(axis=1) == 1
    slope, _ = fit_temperature(logits[has_class], targets[has_class], np.zeros(len(labels)))
    model.attrs["temperature"] = 1 / slope
