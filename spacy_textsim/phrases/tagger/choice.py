"""From the phrase head's logits to each text's best phrases."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ...core.calibration import fit_logistic, sigmoid
from ...nn.token_batch import TokenBatch
from ..keyphrase import Stretches
from .memory import PhraseMemory, hash_spans, key_by_text
from .span_labels import list_likely_spans, weigh_valid_labels

MIN_PROBABILITY = 0.005
UNTUNED_WEIGHTS = [1.0] + [0.0] * 8
UNTUNED_THRESHOLD = 0.35
# How strongly tuning is drawn towards the network's own probability.
UNTUNED_PULL = 5
# The weights that version 0.1.0 saved end before these.
MEMORY_EVIDENCE = slice(6, None)
# In tuning, a text with only new phrases counts this many times. Later texts bring more of them
# than a held-out part of the training file does.
NEW_TEXT_COUNT = 3

Choice = tuple[int, int, float]  # the first token, the end and the score


class Candidates(NamedTuple):
    """Each text's distinct phrases, at their likeliest places."""

    texts: np.ndarray
    bounds: np.ndarray  # (phrases, 2), counting from the text's first token
    evidence: np.ndarray  # (phrases, weights)


def list_candidates(
    logits: np.ndarray, tokens: TokenBatch, memory: PhraseMemory, edge_punctuation: bool
) -> Candidates:
    bounds, chances = list_likely_spans(weigh_valid_labels(logits, tokens.lengths), MIN_PROBABILITY)
    is_kept = _is_presentable(bounds, tokens, edge_punctuation)
    is_kept |= memory.knows(hash_spans(tokens.words, bounds))
    order = np.flatnonzero(is_kept)[np.argsort(-chances[is_kept], kind="stable")]
    bounds, chances, texts = bounds[order], chances[order], tokens.texts[bounds[order, 0]]
    keys = key_by_text(hash_spans(tokens.words, bounds), texts)
    _, best, phrases = np.unique(keys, return_index=True, return_inverse=True)
    phrase_totals, text_totals = np.bincount(phrases, chances), np.bincount(texts, chances)
    bounds, top, texts = bounds[best], chances[best], texts[best]
    counts = memory.look_up(hash_spans(tokens.words, bounds))
    evidence = [
        np.log(top / np.maximum(1 - top, 1e-6)),
        np.ones(len(top)),
        np.log(top),
        np.log(phrase_totals / top),
        np.log(text_totals[texts]),
        np.log(bounds[:, 1] - bounds[:, 0]),
        counts[:, 0] > 0,
        np.log1p(counts),
    ]
    return Candidates(texts, bounds - tokens.starts[texts, None], np.column_stack(evidence))


def _is_presentable(bounds: np.ndarray, tokens: TokenBatch, edge_punctuation: bool) -> np.ndarray:
    is_bad_edge = tokens.is_space | (tokens.is_punct & (not edge_punctuation))
    content = np.cumsum(np.append(0, ~(tokens.is_space | tokens.is_punct | tokens.is_stop)))
    starts, ends = bounds.T
    return (content[ends] > content[starts]) & ~is_bad_edge[starts] & ~is_bad_edge[ends - 1]


def drop_barred(candidates: Candidates, docs: Sequence[Doc], barred: Stretches) -> Candidates:
    if not any(barred):
        return candidates
    is_free = []
    for text, (first, stop) in zip(candidates.texts, candidates.bounds.tolist(), strict=True):
        span = docs[text][first:stop]
        is_free.append(all(b <= span.start_char or span.end_char <= a for a, b in barred[text]))
    return Candidates(*(column[np.array(is_free, bool)] for column in candidates))


def choose_phrases(
    candidates: Candidates, weights: Sequence[float], threshold: float, limit: int, count: int
) -> list[list[Choice]]:
    """For each of `count` texts, its best phrases that do not overlap."""
    scores = sigmoid(sum(map(np.multiply, candidates.evidence.T, weights)))
    order = np.lexsort((*candidates.bounds.T, -scores))
    order = order[scores[order] >= threshold]
    chosen: list[list[Choice]] = [[] for _ in range(count)]
    columns = candidates.texts[order], *candidates.bounds[order].T, scores[order]
    for text, start, end, score in zip(*(column.tolist() for column in columns), strict=True):
        own = chosen[text]
        if len(own) < limit and all(end <= first or stop <= start for first, stop, _ in own):
            own.append((start, end, score))
    return chosen


def tune_choice(
    candidates: Candidates,
    docs: Sequence[Doc],
    gold: Sequence[set[str]],
    counts: np.ndarray,
    limit: int,
) -> dict[str, Any]:
    """The weights, threshold and count that suit these texts, each taken `counts` times."""

    def is_right(text: int, start: int, end: int) -> bool:
        return docs[text][start:end].text.lower() in gold[text]

    hits = np.array(list(map(is_right, candidates.texts.tolist(), *candidates.bounds.T.tolist())))
    rows = np.arange(len(hits)).repeat(counts[candidates.texts])
    pull = UNTUNED_PULL * float(counts.mean())
    weights = fit_logistic(candidates.evidence[rows], hits[rows], UNTUNED_WEIGHTS, pull)
    ranked = [
        [(score, is_right(text, start, end)) for start, end, score in own]
        for text, own in enumerate(choose_phrases(candidates, weights, 0, limit, len(docs)))
    ]
    repeated = [ranked[text] for text in np.arange(len(docs)).repeat(counts)]
    threshold, count = fit_cut(repeated, counts @ list(map(len, gold)), float(counts.mean()))
    return {"weights": weights, "threshold": threshold, "count": count}


def fit_cut(
    ranked: Sequence[Sequence[tuple[float, bool]]], wanted: int, margin: float = 1
) -> tuple[float, int | None]:
    """The threshold and count a text with the best F1, given each text's (score, is right).

    A change from the untuned cut must win about `margin` more phrases.
    """
    rows = [(rank, *one) for own in ranked for rank, one in enumerate(own)]
    ranks, scores, is_right = np.array(rows, float).reshape(-1, 3).T

    def measure_gain(cut: tuple[float, int | None]) -> float:
        is_given = (scores >= cut[0]) & (ranks < (cut[1] or np.inf))
        doubt = 3 * abs(cut[0] - UNTUNED_THRESHOLD) + (cut[1] is not None)
        return (is_right[is_given].sum() - margin * doubt) / (is_given.sum() + wanted)

    counts = [None, *range(min(int(ranks.max(initial=0)), 20), 0, -1)]
    cuts = [(step / 40, count) for step in range(1, 29) for count in counts]
    return max(cuts, key=measure_gain)
