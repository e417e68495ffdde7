"""Classifying with no labelled text."""

from collections.abc import Sequence

import numpy as np
from spacy.language import Language

from ...core.calibration import softmax
from ...core.errors import TextsimError
from ...core.progress import track
from ...tables.weighted import normalize
from ...vectors.job_encoder import EncoderChoice
from ..answers import Answers, blank_foreign
from ..labels import MAX_ROWS_TIMES_CLASSES
from ..space import Space, read_file
from .adaptation import Ridge, adapt_names
from .names import GivenNames, Names, read_names

# The names are adapted to this many distinct texts. A linear fit to their logits serves the rest.
SAMPLED_TEXTS = 10_000
# These slopes, for 2 and for 100 names, brought the mean confidence near the accuracy.
SLOPES = 0.4, 0.77


def ask_names(
    nlp: Language,
    texts: Sequence[str],
    classes: GivenNames,
    *,
    abstention: float | None,
    encoder: EncoderChoice,
    raw: bool,
    source: str,
) -> Answers:
    names = read_names(classes)
    _check(len(texts), len(names.classes), abstention or 0)
    content, space = read_file(nlp, texts, encoder, raw, source)
    probabilities, fits = _score(space, blank_foreign(content), _encode_names(space, names))
    is_labelled = probabilities.any(axis=1)
    if abstention and is_labelled.any():
        # A confidence stands for the chance that its answer is right.
        order = np.argsort(fits, kind="stable")
        given_up = np.cumsum(probabilities.max(axis=1)[order])
        is_labelled &= fits >= fits[order[given_up.searchsorted(abstention * given_up[-1])]]
    best = np.where(is_labelled, probabilities.argmax(axis=1), -1)
    labels = np.array([*names.classes, None], object)[best].tolist()
    return Answers(content, space.encoder, names.classes, probabilities, labels)


def _score(
    space: Space, texts: Sequence[str], name_vectors: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each text's probabilities, or zeros if it is blank, and how well its best class fits it."""
    # Sorting first makes the answers independent of the rows' order.
    distinct = sorted({text for text in texts if text.strip()})
    np.random.default_rng(0).shuffle(distinct)
    probabilities = np.zeros((len(distinct) + 1, len(name_vectors)), np.float32)
    fits, line = np.zeros(len(distinct) + 1, np.float32), None
    slope = float(np.interp(np.log(len(name_vectors)), np.log([2, 100]), SLOPES))
    for start in track(range(0, len(distinct), SAMPLED_TEXTS), "Classifying"):
        vectors = space.encode(distinct[start : start + SAMPLED_TEXTS])
        known = np.flatnonzero(vectors.any(axis=1))
        if not len(vectors := vectors[known]):
            continue
        logits = vectors @ line[0] + line[1] if line else adapt_names(vectors, name_vectors)
        if line is None and len(distinct) > SAMPLED_TEXTS:
            line = Ridge(vectors).fit(logits)
        probabilities[start + known] = softmax(slope * logits)
        fits[start + known] = logits.max(axis=1)
    # A text in which nothing is known gets the classes' shares of the file.
    sizes, is_unknown = probabilities.sum(axis=0) + 1, ~probabilities[:-1].any(axis=1)
    probabilities[:-1][is_unknown], fits[:-1][is_unknown] = sizes / sizes.sum(), -np.inf
    numbers = {text: number for number, text in enumerate(distinct)}
    places = np.array([numbers.get(text, -1) for text in texts], int)
    return probabilities[places], fits[places]


def _check(text_count: int, class_count: int, abstention: float) -> None:
    if not 0 <= abstention < 1:
        raise TextsimError(f"`abstention` is a share from 0 to below 1, not {abstention}.")
    if text_count * class_count > MAX_ROWS_TIMES_CLASSES:
        raise TextsimError(
            f"There are {text_count:,} texts and {class_count:,} classes, and the limit is "
            f"{MAX_ROWS_TIMES_CLASSES:,} texts times classes. Split the file."
        )


def _encode_names(space: Space, names: Names) -> np.ndarray:
    vectors = space.encode([wording for wordings in names.wordings for wording in wordings])
    starts = np.cumsum([0, *map(len, names.wordings[:-1])])
    sums = np.add.reduceat(vectors, starts)
    for name, vector in zip(names.classes, sums, strict=True):
        if not vector.any():
            raise TextsimError(f"The model knows no word of the class {name!r:.40}. Describe it.")
    return normalize(sums)
