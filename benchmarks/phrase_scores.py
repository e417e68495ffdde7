"""Keyphrase scores as the unsupervised literature reports them."""

from functools import cache

import snowballstemmer

_stem_word = cache(snowballstemmer.stemmer("porter").stemWord)


def stem_phrase(phrase: str) -> str:
    return " ".join(map(_stem_word, phrase.lower().split()))


def score_stemmed_f1(
    predicted: list[list[str]], gold: list[list[str]], k: int = 10, stem=stem_phrase
) -> float:
    """F1 x 100 of each text's first k phrases, with the counts summed over all texts.

    That is PromptRank's convention: Porter stems, and every gold phrase counts, present in the
    text or not. It is stricter in one way: two forms of one phrase earn one hit.
    """
    hits = given = wanted = 0
    for phrases, answers in zip(predicted, gold, strict=True):
        best = list(dict.fromkeys(phrase.lower() for phrase in phrases))[:k]
        hits += len(set(map(stem, best)) & set(map(stem, answers)))
        given += len(best)
        wanted += len(answers)
    return 200 * hits / max(given + wanted, 1)
