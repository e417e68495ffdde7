"""The bulk calls that the paraphrase scorer serves."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language

from ..core.errors import TextsimError
from ..core.texts import Text, get_strings, number_distinct
from ..vectors.job_encoder import EncoderChoice
from .alignment.differences import Part, find_gravest, find_parts
from .alignment.reader import load_reader
from .check.explanation import complete_differences, cut_agreements
from .likely.spelling import Frequencies
from .pipelines import get_scorer, make_likeness


@dataclass(frozen=True)
class Explanation:
    """What `explain` finds in two texts.

    score: The probability that they mean the same.
    agreements: A `Part` for each stretch in which they agree.
    differences: A `Part` for each stretch in which they differ, the gravest first.
    """

    score: float
    agreements: list[Part]
    differences: list[Part]


def compare(
    nlp: Language,
    pairs: Iterable[Sequence[Text]],
    *,
    strict: bool = True,
    corpus: Iterable[Text] | None = None,
    encoder: EncoderChoice = None,
) -> np.ndarray:
    """Score pairs of texts by whether they mean the same.

    nlp: A pipeline with a `paraphrase_scorer`. Without `strict`, a `sif_vectorizer` is enough.
    pairs: Pairs of strings, Docs or Spans.
    strict: False gives the likely score: whether the two are the same product, question, fault or
        post.
    corpus: The file that the pairs come from, which tells the likely score what is rare. By default
        the pairs' own texts.
    encoder: For the likely score, as in `find_duplicates`.
    RETURNS: A float32 array with a probability for each pair.
    RAISES: The pipeline has no scorer, an item is not a pair of texts, or `strict` is given a
        `corpus` or an `encoder`.
    """
    ones, others = _get_sides(pairs)
    if strict:
        if corpus is not None or encoder is not None:
            raise TextsimError("`corpus` and `encoder` serve the likely score. Set strict=False.")
        return get_scorer(nlp).compare(ones, others, nlp)
    texts, rows = number_pairs(ones, others)
    counted = texts if corpus is None else list(dict.fromkeys(get_strings(corpus)))
    likeness = make_likeness(nlp, encoder, Frequencies.count(counted), texts, reads_all=True)
    scores = likeness.score(likeness.weigh(rows))
    scores[rows[:, 0] == rows[:, 1]] = 1
    scores[np.array([not text.strip() for text in texts], bool)[rows].any(axis=1)] = 0
    return scores


def number_pairs(ones: Sequence[str], others: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """The distinct texts, and the pairs as their positions."""
    places, rows = number_distinct([*ones, *others])
    return list(places), rows.reshape(2, -1).T


def explain(nlp: Language, text1: Text, text2: Text) -> Explanation:
    """Say where two texts agree and where they differ.

    nlp: A pipeline with a `paraphrase_scorer`.
    text1, text2: Strings, Docs or Spans.
    RETURNS: An `Explanation`.
    RAISES: The pipeline has no scorer.
    """
    scorer, sides = get_scorer(nlp), _get_sides([(text1, text2)])
    (parts,) = find_parts(load_reader(nlp.lang, scorer.table), *sides)
    (one,), (other,) = sides
    differences = complete_differences(str(nlp.lang), one, other, parts.differences)
    agreements = cut_agreements(parts.agreements, differences, one, other)
    return Explanation(scorer.compare(*sides, nlp).item(), agreements, differences)


def list_differences(
    nlp: Language, pairs: Iterable[Sequence[Text]], limit: int
) -> Iterator[tuple[list[Part], int]]:
    """Each pair's gravest differences, and the count of all."""
    sides = _get_sides(pairs)
    found = find_gravest(load_reader(nlp.lang, get_scorer(nlp).table), *sides, limit)
    for one, other, (parts, count) in zip(*sides, found, strict=True):
        if count < limit:  # Else the list is full already.
            parts = complete_differences(str(nlp.lang), one, other, parts)
            count = len(parts)
        yield parts[:limit], count


def _get_sides(pairs: Iterable[Sequence[Text]]) -> tuple[list[str], list[str]]:
    texts1, texts2 = [], []
    for position, pair in enumerate(pairs):
        if not isinstance(pair, tuple | list | np.ndarray) or len(pair) != 2:
            raise TextsimError(f"Pair {position} is {pair!r:.40}. Expected [(text1, text2), ...].")
        texts1.append(pair[0])
        texts2.append(pair[1])
    return get_strings(texts1), get_strings(texts2)
