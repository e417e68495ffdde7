"""The lexicon's word lists, as replacements for the generators."""

import random
import re
from collections import defaultdict

from spacy_textsim.tables.saved import load_embedded_table
from spacy_textsim.text.lexicon import load_lexicon

LEXICON = load_lexicon("en")
TABLE = load_embedded_table("en")
VOCABULARY = TABLE.splitter.tokenizer.get_vocab()
WORD = re.compile(r"\b[A-Za-z]{2,}\b(?!')")


def _relate(groups: list[tuple[list[str], list[str]]]) -> dict[str, list[str]]:
    related = defaultdict(list)
    for words, others in groups:
        for word in words:
            related[word] += [other for other in others if other != word]
    return {word: others for word, others in related.items() if others}


_SIDES = [[side.split() for side in line.split("|")] for line in LEXICON.opposites]
OPPOSITES = _relate([*_SIDES, *(sides[::-1] for sides in _SIDES)])
CLASSES = _relate([(line.split(), line.split()) for line in LEXICON.classes])
SYNONYMS = _relate([(line.split(), line.split()) for line in LEXICON.synonyms])


def replace_match(match: re.Match[str], word: str) -> str:
    word = word[:1].upper() + word[1:] if match[0][0].isupper() else word
    return match.string[: match.start()] + word + match.string[match.end() :]


def swap_listed_word(text: str, related: dict[str, list[str]], rng: random.Random) -> str | None:
    choices = [
        (match, stem, ending)
        for match in WORD.finditer(text)
        for ending in ("", "s", "ed", "ing")
        if match[0].endswith(ending)
        for stem in [match[0].lower().removesuffix(ending)]
        if stem in related and len(stem) > 2
    ]
    if not choices:
        return None
    match, stem, ending = rng.choice(choices)
    word = rng.choice(related[stem])
    word = (word.removesuffix("e") if len(ending) > 1 else word) + ending
    return replace_match(match, word) if word in VOCABULARY else None
