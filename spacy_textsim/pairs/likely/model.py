"""The likely model's few weights: from a pair's evidence to a probability, and refitting them."""

import json
from dataclasses import asdict, dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any, Self

import numpy as np

from ...core.calibration import fit_logistic
from . import evidence
from .spelling import Frequencies

# Each kind of text has its own weights. A pair is a mixture of kinds.
KINDS = ("coded", "names", "prose", "long")
# Where the lone words of two texts that are otherwise spelt alike set them apart.
_TIMES_RUNS = (
    *("runs in common", "rarest lone word, lesser", "rarest lone word, greater"),
    *("has a lone number, lesser", "lone codes, lesser", "only lone codes, lesser"),
)
NAMES = (*evidence.NAMES, "meaning", *(f"{name}, times runs in common" for name in _TIMES_RUNS))
# What the file says of a pair, beyond its own rank.
CONTEXT = ("rank", "lesser gap to a better partner", "greater gap", "prose", "offset")
MEANING, _RUNS, _COVERED = map(NAMES.index, ("meaning", "runs in common", "words covered, lesser"))
PROSE = KINDS.index("prose")
_CLASH = NAMES.index("only lone codes, lesser")
_EVEN_RANK, _CLASHING_RANK = 0.5, -0.5

MIN_FLAGGED_ROWS, FLAGGED_SHARE = 20, 0.07
CLEAR_SCORE, FLAGGED_PER_CLEAR = 0.85, 1.25
# Files on other subjects mostly overlap by less than the first, and parts of one file by more.
_OVERLAPS = 0.6, 0.75

# How strongly a refit is drawn to the weights that it starts from.
_PULL = 4.0
# The offset, which moves the threshold, is freer than the weights.
_CONTEXT_SCALES = np.array([0.3, 1.5, 1.5, 0.0, 1.5])
_EVIDENCE_SCALE = 1.5


@dataclass(frozen=True)
class LikelyModel:
    """A pair's rank is its evidence times the weights of its kinds. The rest makes it a logit."""

    kinds: np.ndarray  # (KINDS, NAMES + 1), with an offset last
    context: np.ndarray  # (CONTEXT,)
    learned: np.ndarray  # (NAMES + 1,): what a user's labels add to the logit
    threshold: float
    profile: np.ndarray | None = None  # of the texts that `train pairs` fitted it to

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        kinds, context, learned = (
            np.array(values[name], np.float32) for name in ("kinds", "context", "learned")
        )
        profile = np.array(values["profile"], int) if "profile" in values else None
        return cls(kinds, context, learned, values["threshold"], profile)

    def to_json(self) -> dict[str, Any]:
        given = {name: value for name, value in asdict(self).items() if value is not None}
        return {name: np.round(np.float64(value), 4).tolist() for name, value in given.items()}

    def measure_familiarity(self, frequencies: Frequencies) -> float:
        """From 0 to 1: how far a file is of the kind whose labelled pairs set the threshold."""
        if self.profile is None:
            return 0.0
        return float(np.interp(frequencies.measure_overlap(self.profile), _OVERLAPS, (0, 1)))

    def rank(self, rows: np.ndarray, kinds: np.ndarray) -> np.ndarray:
        ranks = rows @ self.kinds[:, :-1].T + self.kinds[:, -1]
        # Spelling cannot tell "from Oslo to Rome" and its reverse from a harmless change of order.
        is_reordered = (rows[:, _COVERED] > 0.98) & (rows[:, _RUNS] < 0.98)
        ranks[is_reordered, PROSE] = np.minimum(ranks[is_reordered, PROSE], _EVEN_RANK)
        # The prose that the weights learn from has too few codes to show what a clash means.
        has_clash = rows[:, _CLASH] > 0
        ranks[has_clash, PROSE] = np.minimum(ranks[has_clash, PROSE], _CLASHING_RANK)
        return np.einsum("ij,ij->i", ranks, kinds)

    def add_learned(self, rows: np.ndarray) -> np.ndarray:
        return rows @ self.learned[:-1] + self.learned[-1]

    def refit(self, rows: np.ndarray, context: np.ndarray, targets: np.ndarray) -> Self:
        """Move as little as the labels allow. With a handful of them, it hardly moves."""
        logits, middle = context @ self.context + self.add_learned(rows), rows.mean(axis=0)
        columns = [logits[:, None], context * _CONTEXT_SCALES, (rows - middle) * _EVIDENCE_SCALE]
        table = np.hstack(columns).astype(float)
        usual = [1.0] + [0.0] * (table.shape[1] - 1)
        bounds = [(1, 1)] + [(None, None)] * (len(usual) - 1)
        shifts = np.array(fit_logistic(table, targets, usual, _PULL, bounds=bounds)[1:], np.float32)
        added = shifts[len(CONTEXT) :] * _EVIDENCE_SCALE
        return replace(
            self,
            context=self.context + shifts[: len(CONTEXT)] * _CONTEXT_SCALES,
            learned=self.learned + np.append(added, -added @ middle),
        )


@cache
def load_likely_model() -> LikelyModel:
    path = files("spacy_textsim") / "data" / "likely.json"
    return LikelyModel.from_json(json.loads(path.read_text("utf-8")))


def add_products(spellings: np.ndarray, meanings: np.ndarray) -> np.ndarray:
    """The rows that `NAMES` describes."""
    factors = spellings[:, [evidence.NAMES.index(name) for name in _TIMES_RUNS]]
    return np.column_stack([spellings, meanings, factors * spellings[:, :1]])


def mix_kinds(frequencies: Frequencies, lengths: np.ndarray) -> np.ndarray:
    """(pairs, KINDS), from the file's share of codes, its words a text, and the shorter length."""
    chunks = max(frequencies.chunk_count, 1)
    coded = np.interp(frequencies.numbered_count / chunks, (0.03, 0.09), (0, 1))
    names = (1 - coded) * np.interp(chunks / max(frequencies.text_count, 1), (3.5, 5.5), (1, 0))
    long = np.interp(lengths, (200, 500), (0, 1))
    short = np.outer(1 - long, [coded, names, 1 - coded - names])
    return np.column_stack([short, long]).astype(np.float32)


def describe_context(ranks: np.ndarray, rivals: np.ndarray | None, prose: np.ndarray) -> np.ndarray:
    """(pairs, CONTEXT). `rivals` has the best rank of each of a pair's two texts, if known."""
    rivals = np.column_stack([ranks, ranks]) if rivals is None else rivals
    gaps = np.log1p(np.maximum(np.sort(rivals, axis=-1) - ranks[:, None], 0))
    return np.column_stack([ranks, gaps, prose, np.ones(len(ranks))]).astype(np.float32)


def raise_threshold(threshold: float, best: np.ndarray, count: int, prose: float) -> float:
    """Keep a backlog from flooding. `best` has the best score of those of `count` rows with any.

    In prose, a subject that many rows share looks like a faint match. So a file of prose has only
    a few rows flagged, unless it shows by many clear matches that it is rich in duplicates.
    """
    clear = np.count_nonzero(best >= CLEAR_SCORE)
    allowed = int(max(MIN_FLAGGED_ROWS, FLAGGED_SHARE * count, FLAGGED_PER_CLEAR * clear))
    if len(best) <= allowed:
        return threshold
    return threshold + prose * max(0.0, float(np.sort(best)[-allowed]) - threshold)


def choose_threshold(probabilities: np.ndarray, matches: np.ndarray) -> float:
    """The one with the best F1. `matches` are labels or, for want of them, probabilities."""
    order = np.argsort(-probabilities)
    found = np.cumsum(matches[order])
    scores = found / (np.arange(1, len(order) + 1) + found[-1])
    return float(np.clip(probabilities[order[scores.argmax()]], 0.2, 0.8))
