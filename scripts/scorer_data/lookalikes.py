"""Small edits that change a text's meaning. Each returns the new text, or None."""

import random
import re
from functools import cache
from string import ascii_lowercase, ascii_uppercase

import numpy as np
from words import (
    CLASSES,
    LEXICON,
    OPPOSITES,
    SYNONYMS,
    TABLE,
    VOCABULARY,
    WORD,
    replace_match,
    swap_listed_word,
)

from spacy_textsim.pairs.training.lookalikes import change_number

WEIGHTS = np.linalg.norm(TABLE.rows * TABLE.weights[:, None], axis=1)
CONTENT_WORDS = sorted(
    word
    for word, row in VOCABULARY.items()
    if word.isalpha() and len(word) > 2 and WEIGHTS[row] > 0.55 * np.median(WEIGHTS)
)
QUESTION_WORDS = ["when", "where", "why", "how", "who"]
UNITS = [entry.split()[0] for entry in LEXICON.units + LEXICON.currencies]

SYMBOLS = ["<", ">", "=", "+", "!=", ":)", ":(", "***"]

# The first code point, how many follow, and the longest word: Cyrillic, Greek, Chinese, emoji.
_UNKNOWN_SCRIPTS = [(0x430, 32, 9), (0x3B1, 17, 9), (0x4E00, 3000, 5), (0x1F600, 64, 1)]
_IS_CONTENT = set(CONTENT_WORDS)
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}\b")
_AUXILIARY = r"\b(is|are|was|were|can|could|will|would|should|does|do|did|has|have) "
_LINK = (
    r"to|from|into|than|with|for|over|against|by|before|after|behind|under|instead of|\w+s|\w+ed"
)


def make_code(rng: random.Random) -> str:
    shapes = [
        "AA-9999",
        "A999",
        "99999",
        "#9999999",
        "AAA9999A",
        "A9-99A",
        "v9.9.9",
        "999-AA",
        "99",
        rng.choice(["A9", "AA9", "A#", "A+", "AA++"]),
    ]
    letters = {"A": ascii_uppercase, "9": "0123456789"}
    return "".join(rng.choice(letters.get(mark, mark)) for mark in rng.choice(shapes))


def make_unknown_word(rng: random.Random) -> str:
    first, count, length = rng.choice(_UNKNOWN_SCRIPTS)
    return "".join(chr(first + rng.randrange(count)) for _ in range(rng.randint(1, length)))


def change_unknown_word(text: str, rng: random.Random) -> str | None:
    words = list(re.finditer(r"[^\x00-\u02ff\u2000-\u20ff]+", text))
    if not words:
        return None
    word, new = rng.choice(words), make_unknown_word(rng)
    return replace_match(word, rng.choice([new, new, word[0][:-1] + new[0], f"{new} {word[0]}"]))


def change_symbol(text: str, rng: random.Random) -> str | None:
    symbol = re.search(f"(?<= )(?:{'|'.join(map(re.escape, SYMBOLS))})(?= )", text)
    return symbol and replace_match(symbol, rng.choice(SYMBOLS))


def change_code_letter(text: str, rng: random.Random) -> str | None:
    letter = re.search(r"[A-Z](?=-?\d)|(?<=\d)[A-Z]", text)
    return letter and replace_match(letter, rng.choice(ascii_uppercase.replace(letter[0], "")))


def shorten_code(text: str, rng: random.Random) -> str | None:
    return re.sub(r"(?<=[A-Za-z])(?:\d|#|\++)(?!\S)|(?<=\d)[A-Z]\b", "", text, count=1)


def change_unit(text: str, rng: random.Random) -> str | None:
    unit = re.search(rf"(?<=\d )({'|'.join(UNITS)})s?\b", text)
    return unit and replace_match(
        unit, rng.choice([name for name in UNITS if name != unit[1]]) + "s"
    )


def change_name(text: str, rng: random.Random) -> str | None:
    names = list(_NAME.finditer(text))
    if not names:
        return None
    name = rng.choice(names)
    made_up = "".join(rng.choice("bdklmnrstv") + rng.choice("aeiou") for _ in range(3))
    return replace_match(name, rng.choice([*_find_neighbours(name[0].lower())[3:], made_up]))


def change_polarity(text: str, rng: random.Random) -> str | None:
    if re.search(r"n't|\b(not|never|no)\b", text):
        plain = text.replace("can't", "can").replace("won't", "will")
        return plain if plain != text else re.sub(r"n't|\b(not|never|no) ", "", text, count=1)
    if text.endswith("?"):  # "Isn't it?" asks what "Is it?" asks.
        return None
    return re.sub(
        _AUXILIARY, rf"\1 {rng.choice(['not', 'not', 'never', 'no longer'])} ", text, count=1
    )


def use_opposite(text: str, rng: random.Random) -> str | None:
    return swap_listed_word(text, OPPOSITES, rng)


def use_classmate(text: str, rng: random.Random) -> str | None:
    return swap_listed_word(text, CLASSES, rng)


def swap_roles(text: str, rng: random.Random) -> str | None:
    """Two names, numbers or nouns trade places across a preposition or a verb."""
    article = r"(?:the|a|my|your|our|his|her) "
    for pattern in (
        rf"\b([A-Z][a-z]{{2,}})( (?:\w+ )?(?:{_LINK}) (?:the )?)([A-Z][a-z]{{2,}})\b",
        r"\b(\d+)( (?!and|or)(?:[a-z]+ ){1,6}\$?)(\d+)\b",
        rf"(?<=from )(\w{{3,}})( to (?:{article})?)(\w{{3,}})\b",
        rf"(?:(?<=[Tt]he )|(?<=[Mm]y ))(\w{{3,}})( (?:{_LINK}) {article})(\w{{3,}})\b",
    ):
        match = re.search(pattern, text)
        if match and match[1] != match[3]:
            return text[: match.start()] + match[3] + match[2] + match[1] + text[match.end() :]
    return None


def change_question_word(text: str, rng: random.Random) -> str | None:
    word = re.match(rf"(?i)({'|'.join(QUESTION_WORDS)}) (?=do|did|can|is|was|are|will)", text)
    others = word and [other for other in QUESTION_WORDS if other != word[1].lower()]
    return word and replace_match(word, rng.choice(others) + " ")


def change_content_word(text: str, rng: random.Random) -> str | None:
    """Into any word, a distant neighbour, or a real word spelled nearly alike."""
    words = [match for match in WORD.finditer(text) if match[0].lower() in _IS_CONTENT]
    if not words:
        return None
    match = rng.choice(words)
    word = match[0].lower()
    respelled = [
        word[:at] + letter + word[at + 1 :]
        for at in range(len(word) - 1)
        for letter in ascii_lowercase
    ]
    choices = rng.choice(
        [
            [rng.choice(CONTENT_WORDS)],
            [rng.choice(list(CLASSES))],
            _find_neighbours(word)[20:],
            [other for other in respelled if other in CLASSES or other in SYNONYMS],
        ]
    )
    choices = [other for other in choices if other != word and other not in SYNONYMS.get(word, ())]
    return replace_match(match, rng.choice(choices)) if choices else None


@cache
def _get_content_vectors() -> np.ndarray:
    return TABLE.encode(CONTENT_WORDS[::3])


@cache
def _find_neighbours(word: str) -> list[str]:
    scores = _get_content_vectors() @ TABLE.encode([word])[0]
    best = np.argpartition(-scores, 40)[:40]
    ranked = [CONTENT_WORDS[3 * at] for at in best[np.argsort(-scores[best])]]
    return [other for other in ranked if other[:4] != word[:4]]


LOOKALIKES = {
    change_number: 8,
    change_code_letter: 8,
    shorten_code: 8,
    change_unit: 8,
    change_unknown_word: 20,
    change_symbol: 20,
    change_name: 3,
    change_polarity: 2,
    use_opposite: 3,
    use_classmate: 1.5,
    swap_roles: 10,
    change_question_word: 2,
    change_content_word: 2.5,
}
