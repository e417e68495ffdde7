"""The student's vocabulary: the commonest whole words, and pieces for all the others."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import compress
from string import ascii_lowercase, digits, punctuation

from ...core.errors import TextsimError
from ...tables.frequencies import count_words, load_wordfreq
from ...tables.tokenizer import CONTINUATION
from ...tables.word_vectors import list_words

PIECE_SHARE = 0.1
MAX_PIECE_LENGTH = 5
MIN_CHARACTER_SHARE = 2e-7
MIN_SCRIPT_SHARE = 0.005


def estimate_word_shares(texts: Sequence[str], lang: str) -> dict[str, float]:
    """Half from the corpus and half from wordfreq, which knows words that the corpus lacks."""
    counts = count_words(texts, lang)
    total = sum(counts.values())
    # A word seen once is mostly chance, so it counts for less.
    shares = {word: (count - 0.7) / total / 2 for word, count in counts.items()}
    with suppress(TextsimError):
        listed = load_wordfreq(lang)
        general = {**listed, **{word: share for word in counts if (share := listed.get(word))}}
        for words, share in zip(list_words(list(general), lang), general.values(), strict=True):
            for word in filter(str.isalpha, words):
                shares[word] = shares.get(word, 0) + share / 2
    return shares


def choose_pieces(
    shares: Mapping[str, float], size: int, are_known: Callable[[Sequence[str]], list[bool]]
) -> list[str]:
    """What the teacher does not know gets no row, so that the table can say that it does not."""
    candidates = _choose_characters(shares)
    characters = list(compress(candidates, are_known(candidates)))
    pieces = dict.fromkeys(characters)
    pieces |= dict.fromkeys(CONTINUATION + letter for letter in characters if letter.isalnum())
    alphabet = set(characters)
    words = [word for word in shares if len(word) > 1 and alphabet.issuperset(word)]
    words.sort(key=lambda word: (-shares[word], word))
    word_count = max(0, int(size * (1 - PIECE_SHARE)) - len(pieces))
    pieces |= dict.fromkeys(words[:word_count])
    endings = _rank_endings(words[word_count:], pieces, shares)
    pieces |= dict.fromkeys(endings[: max(0, size - len(pieces))])
    return list(pieces)


def _choose_characters(shares: Mapping[str, float]) -> list[str]:
    """Stray letters of another script would give its texts vectors that mean nothing."""
    totals: dict[str, float] = {}
    for word, share in shares.items():
        for character in word:
            totals[character] = totals.get(character, 0) + share
    scripts: dict[str, float] = {}
    for character, total in totals.items():
        scripts[_get_script(character)] = scripts.get(_get_script(character), 0) + total
    common = {
        character
        for character, total in totals.items()
        if total > MIN_CHARACTER_SHARE and scripts[_get_script(character)] > MIN_SCRIPT_SHARE
    }
    return sorted(common.union(ascii_lowercase, digits, punctuation))


def _get_script(character: str) -> str:
    return unicodedata.name(character, "").split(" ")[0] if character.isalpha() else ""


def _rank_endings(
    rare_words: Sequence[str], known: Mapping[str, None], shares: Mapping[str, float]
) -> list[str]:
    """What is left of the rare words after their longest known start, commonest first."""
    totals: Counter[str] = Counter()
    for word in rare_words:
        start = next((end for end in range(len(word), 0, -1) if word[:end] in known), 0)
        rest, weight = word[start:], round(shares[word] * 1e9)
        parts = {rest[:2], rest[:3], rest[-2:], rest[-3:], rest}
        for part in parts:
            if len(part) > 1 and (len(part) <= MAX_PIECE_LENGTH or part in known):
                totals[CONTINUATION + part] += weight
    return sorted(totals, key=lambda piece: (-totals[piece], piece))
