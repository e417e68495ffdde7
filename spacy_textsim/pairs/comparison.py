"""The bulk calls that the paraphrase scorer serves."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from spacy.language import Language

from ..core.errors import TextsimError
from ..core.texts import Text, get_strings, number_distinct
from ..text.cleaning.cleaner import RAW
from ..vectors.content import Content, choose_cleaner, read_content
from ..vectors.foreign import find_foreign
from ..vectors.job_encoder import EncoderChoice, JobEncoder, choose_encoder
from .alignment.differences import Part, find_gravest, find_parts
from .alignment.reader import load_reader
from .check.explanation import complete_differences, cut_agreements
from .explanation import Explanation
from .likely.spelling import Frequencies
from .offsets import trace_parts
from .pipelines import (
    choose_scoring_pipeline,
    find_scorer,
    get_scorer,
    get_trained_stretches,
    make_likeness,
)

logger = logging.getLogger(__name__)


def compare(
    nlp: Language,
    pairs: Iterable[Sequence[Text]],
    *,
    strict: bool = True,
    corpus: Iterable[Text] | None = None,
    encoder: EncoderChoice = None,
    raw: bool = False,
) -> np.ndarray:
    """Score pairs of texts by whether they mean the same.

    nlp: A pipeline with a `paraphrase_scorer`. An English one borrows what it lacks. Without
        `strict`, a `sif_vectorizer` is enough.
    pairs: Pairs of strings, Docs or Spans, or a table of two columns. A missing text is blank.
    strict: False gives the likely score: whether the two are the same product, question, fault or
        post.
    corpus: The file that the pairs come from, which tells the likely score what is rare. By default
        the pairs' own texts.
    encoder: For the likely score, as in `find_duplicates`.
    raw: True reads the texts as they stand, with their markup, quotes and signatures.
    RETURNS: A float32 array with a probability for each pair. Texts in a language that the model
        does not know are scored too, and a warning is logged.
    RAISES: There is no scorer for the language, an item is not a pair of texts, or `strict` is
        given a `corpus` or an `encoder`.
    """
    if strict and (corpus is not None or encoder is not None):
        raise TextsimError("`corpus` and `encoder` serve the likely score. Set strict=False.")
    file = None if corpus is None else get_strings(corpus)
    chosen = None if strict else choose_encoder(nlp, encoder)
    content = read_pairs(nlp, pairs, raw, chosen, file or ())
    _warn_of_language(content)
    return score_strictly(nlp, content) if strict else score_likeness(nlp, content, encoder, file)


def explain(nlp: Language, text1: Text, text2: Text, *, raw: bool = False) -> Explanation:
    """Say where two texts agree and where they differ.

    nlp: A pipeline with a `paraphrase_scorer`. An English one borrows the embedded scorer.
    text1, text2: Strings, Docs or Spans.
    raw: True reads the texts as they stand, with their markup, quotes and signatures.
    RETURNS: An `Explanation`. Its offsets point into the texts as they were given.
    RAISES: There is no scorer for the language.
    """
    content = read_pairs(nlp, [(text1, text2)], raw)
    _warn_of_language(content)
    return explain_pair(nlp, content)


def read_pairs(
    nlp: Language,
    pairs: Iterable[Sequence[Text]],
    raw: bool,
    encoder: JobEncoder | None = None,
    corpus: Sequence[str] = (),
) -> Content:
    """All first texts, then all second ones. Only a corpus, or training, shows what recurs."""
    if len(getattr(pairs, "shape", ())) == 2:  # A data frame would give its columns.
        pairs = np.asarray(pairs, object).tolist()
    texts1, texts2 = [], []
    for position, pair in enumerate(pairs):
        if not isinstance(pair, tuple | list | np.ndarray) or len(pair) != 2:
            raise TextsimError(f"Pair {position} is {pair!r:.40}. Expected [(text1, text2), ...].")
        texts1.append(pair[0])
        texts2.append(pair[1])
    scorer = find_scorer(nlp)
    cleaner = RAW if scorer and scorer.cleaner.is_raw else choose_cleaner(nlp, raw, corpus)
    cleaner = cleaner.extend(get_trained_stretches(nlp))
    texts = get_strings(texts1) + get_strings(texts2)
    content = read_content(nlp, texts, cleaner, encoder, refuse=False)
    if not content.is_foreign.any():
        return content
    # A pair is one row, in the language of its first text unless the model knows that.
    rows = np.arange(len(texts1)) + len(texts1) * ~content.is_foreign[: len(texts1)]
    return replace(
        content, foreign=find_foreign(nlp, encoder, [content.texts[row] for row in rows])
    )


def score_strictly(nlp: Language, pairs: Content) -> np.ndarray:
    scoring = choose_scoring_pipeline(nlp)
    return get_scorer(scoring).compare(*_get_sides(pairs), scoring)


def score_likeness(
    nlp: Language, pairs: Content, encoder: EncoderChoice, corpus: list[str] | None = None
) -> np.ndarray:
    texts, rows = number_pairs(*_get_sides(pairs))
    counted = texts if corpus is None else list(dict.fromkeys(pairs.cleaner.clean(corpus)))
    likeness = make_likeness(nlp, encoder, Frequencies.count(counted), texts, reads_all=True)
    scores = likeness.score(likeness.weigh(rows))
    scores[rows[:, 0] == rows[:, 1]] = 1
    scores[np.array([not text.strip() for text in texts], bool)[rows].any(axis=1)] = 0
    return scores


def number_pairs(ones: Sequence[str], others: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """The distinct texts, and the pairs as their positions."""
    places, rows = number_distinct([*ones, *others])
    return list(places), rows.reshape(2, -1).T


def explain_pair(nlp: Language, pair: Content) -> Explanation:
    table = get_scorer(choose_scoring_pipeline(nlp)).table
    (parts,) = find_parts(load_reader(nlp.lang, table), *_get_sides(pair))
    (one, other), (given1, given2) = pair.texts, pair.originals
    differences = complete_differences(str(nlp.lang), one, other, parts.differences)
    agreements = cut_agreements(parts.agreements, differences, one, other)
    agreements, differences = (
        trace_parts(pair.cleaner, given1, given2, found) for found in (agreements, differences)
    )
    return Explanation(score_strictly(nlp, pair).item(), agreements, differences, pair)


def list_differences(nlp: Language, pairs: Content, limit: int) -> Iterator[tuple[list[Part], int]]:
    """Each pair's gravest differences, and the count of all."""
    sides, table = _get_sides(pairs), get_scorer(choose_scoring_pipeline(nlp)).table
    found = find_gravest(load_reader(nlp.lang, table), *sides, limit)
    for one, other, (parts, count) in zip(*sides, found, strict=True):
        if count < limit:  # Else the list is full already.
            parts = complete_differences(str(nlp.lang), one, other, parts)
            count = len(parts)
        yield parts[:limit], count


def _get_sides(pairs: Content) -> tuple[list[str], list[str]]:
    count = len(pairs.texts) // 2
    return pairs.texts[:count], pairs.texts[count:]


def _warn_of_language(pairs: Content) -> None:
    if pairs.foreign.summary:
        logger.warning(pairs.foreign.summary)
