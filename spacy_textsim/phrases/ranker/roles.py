"""Each term's part in a phrase: from a Doc's tags, else from a small model, else by stop words."""

from functools import cache
from importlib.resources import files

import numpy as np
from spacy import symbols
from spacy.strings import get_string_id
from spacy.tokens import Doc

from ...core.compiled import kernel
from ...core.storage import unpack
from ...tables.characters import to_codes
from ...tables.pooling import find_largest
from ...tables.terms import DIGIT, Terms
from .clues import list_clues
from .spelling import Spelling
from .word_classes import Word

# A MODIFIER may be in a noun phrase, but cannot end it.
BREAK, VERB, MODIFIER, NOUN = range(4)
ROLES_FILE = "roles.safetensors"

_ADJECTIVES_FOLLOW = {"ca", "es", "fr", "it", "pt", "ro", "ar", "fa", "he", "id", "ms", "vi"}
_NAME_SIGNS = np.array(list(map(get_string_id, "+#")), np.uint64)
UNIT_SIGNS = to_codes("%$€£₽°")
_AMOD, _COMPOUND, _PARTICLE = map(get_string_id, ["amod", "compound", "prt"])
_ROLE_OF_TAG = np.full(symbols.SPACE + 1, BREAK, np.int8)
_ROLE_OF_TAG[[symbols.NOUN, symbols.PROPN, symbols.X]] = NOUN
_ROLE_OF_TAG[[symbols.ADJ, symbols.VERB]] = MODIFIER, VERB


def guess_roles(words: Spelling, lang: str, has_rules: bool) -> np.ndarray:
    terms, weights = words.terms, _load_weights(lang)
    is_number = (terms.kinds[terms.spans - [0, 1]] == DIGIT).all(axis=1)
    if weights is not None:
        # The neighbours of "WHO" must not read it as a pronoun.
        traits = words.traits * ~(words.is_stop_name & has_rules)[:, None]
        roles = _choose_roles(list_clues(terms, traits), weights, words.is_content & has_rules)
    else:
        roles = np.where(words.is_in(Word.STOP) | is_number, BREAK, NOUN).astype(np.int8)
    _attach_numbers(terms, np.flatnonzero(is_number), roles, UNIT_SIGNS)
    return roles


def read_roles(doc: Doc, spans: np.ndarray) -> np.ndarray:
    """The roles that a Doc's tags give to the terms at these character spans."""
    starts = doc.to_array("IDX").astype(np.int64)
    token_roles = _read_token_roles(doc)
    first, last = (np.searchsorted(starts, spans - [0, 1], side="right") - 1).T
    # spaCy cuts the sign off "C#".
    last -= (first < last) & np.isin(doc.to_array("ORTH"), _NAME_SIGNS)[last]
    roles = token_roles[last]
    # Only a word's last character ends a Chinese noun.
    if doc.lang_ in ("zh", "ja"):
        roles[:-1][(roles[:-1] == NOUN) & (last[1:] == last[:-1])] = MODIFIER
    # "model-based" and "user's" are several tokens.
    is_compound = (first < last) & (roles < MODIFIER) & (token_roles[first] >= MODIFIER)
    roles[is_compound] = MODIFIER
    return roles


def _read_token_roles(doc: Doc) -> np.ndarray:
    tags, relations, heads, is_stop = doc.to_array(["POS", "DEP", "HEAD", "IS_STOP"]).T
    roles = _ROLE_OF_TAG[tags]
    modifies = (relations == _AMOD) | (relations == _COMPOUND)
    roles[(roles == VERB) & modifies] = MODIFIER
    roles[(roles == MODIFIER) & (is_stop == 1)] = BREAK
    follows_head = heads.astype(np.int64) == -1
    roles[(relations == _PARTICLE) & follows_head] = VERB
    # "Windows 10", but not "20 euros".
    roles[(tags == symbols.NUM) & follows_head & (np.roll(roles, 1) == NOUN)] = NOUN
    if doc.lang_ in _ADJECTIVES_FOLLOW:
        # "énergie solaire thermique" ends in its adjectives.
        is_adjective = (roles == MODIFIER) & (modifies | (relations == 0))
        before = np.maximum.accumulate(np.where(is_adjective, 0, np.arange(len(roles))))
        roles[is_adjective & (roles[before] == NOUN)] = NOUN
    return roles


@cache
def _load_weights(lang: str) -> np.ndarray | None:
    path = files("spacy_textsim") / "data" / lang / ROLES_FILE
    return unpack("roles", path.read_bytes())[1]["weights"] if path.is_file() else None


@kernel
def _choose_roles(clues: np.ndarray, weights: np.ndarray, is_content: np.ndarray) -> np.ndarray:
    roles, votes = np.empty(len(clues), np.int8), np.empty(NOUN + 1, np.int64)
    for term in range(len(clues)):
        for role in range(NOUN + 1):
            votes[role] = 0
        for clue in range(clues.shape[1]):
            for role in range(NOUN + 1):
                votes[role] += weights[clues[term, clue], role]
        roles[term] = find_largest(votes, VERB if is_content[term] else 0, len(votes))
    return roles


@kernel
def _attach_numbers(
    terms: Terms, numbers: np.ndarray, roles: np.ndarray, units: np.ndarray
) -> None:
    """A number belongs to the noun before it, as in "error 404", unless it counts what follows."""
    for term in numbers:
        after, counts = term + 1, False
        if after < len(roles) and terms.follows[after]:
            start = terms.spans[after, 0]
            if terms.kinds[start] >= DIGIT:
                counts = roles[after] >= MODIFIER
            else:
                for unit in units:
                    counts |= terms.codes[start] == unit
        follows_word = terms.follows[term] and terms.kinds[terms.spans[term - 1, 0]] > DIGIT
        if follows_word and roles[term - 1] == NOUN and not counts:
            roles[term] = NOUN
