"""The small classes of words that the rules for names and negations speak of."""

import json
from enum import IntEnum
from functools import cache
from importlib.resources import files

import numpy as np
from spacy.util import get_lang_class

from ...tables.hashes import build_map, find_values, hash_strings


class Word(IntEnum):
    """A bit for each class. data/phrase_words.json lists the words, and spaCy more stop words."""

    STOP = 1 << 0
    NEGATION = 1 << 1
    FAILURE = 1 << 2  # negates a verb after it: "fails to load"
    INFINITIVE = 1 << 3
    AUXILIARY = 1 << 4  # and whatever else may part a negation from its verb
    LIGHT_VERB = 1 << 5  # may lead on to another: "won't let me pay"
    DETERMINER = 1 << 6
    PARTICLE = 1 << 7
    PREPOSITION = 1 << 8  # a particle, unless a noun follows; as a negation, it has no subject
    ALTERNATIVE = 1 << 9
    IDLE = 1 << 10  # says little when negated: "not sure"
    NAME = 1 << 11  # a stop word that is a name when in capitals
    LABEL = 1 << 12  # takes a number or a letter as its name: "type 2"
    LETTERED = 1 << 13  # takes even a small "a"
    COUNTED = 1 << 14  # times and money, whose number names nothing
    MEASURE = 1 << 15
    ACTIVITY = 1 << 16  # a noun that looks like a verb
    TRANSITIVE = 1 << 17  # a verb if an object follows, else a plural
    ARTICLE = 1 << 18  # a determiner that only a noun phrase can follow
    VERB = 1 << 19  # one that the role model takes for a plural
    VAGUE = 1 << 20  # a modifier that adds nothing to a phrase


def classify_forms(forms: np.ndarray, lang: str) -> np.ndarray:
    return np.maximum(find_values(_map_classes(lang), forms), 0)


@cache
def load_classes(lang: str) -> dict[str, int]:
    listed = json.loads((files("spacy_textsim") / "data" / "phrase_words.json").read_text("utf-8"))
    classes = dict.fromkeys(get_lang_class(lang).Defaults.stop_words, Word.STOP.value)
    for name, words in listed.get(lang, {}).items():
        for word in words.split():
            classes[word] = classes.get(word, 0) | Word[name.upper()]
    return classes


@cache
def _map_classes(lang: str) -> np.ndarray:
    classes = load_classes(lang)
    return build_map(hash_strings(list(classes)), np.array(list(classes.values()), np.int64))
