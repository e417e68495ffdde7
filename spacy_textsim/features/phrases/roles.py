"""Each term's part in a phrase: from a Doc's tags, else from a small model, else by stop words."""

from functools import cache
from importlib.resources import files

import numpy as np
from spacy import symbols
from spacy.strings import get_string_id
from spacy.tokens import Doc
from spacy.util import get_lang_class

from ...compiled import kernel
from ...storage import unpack
from ...tables.hashing import hash_strings
from .clues import FORM, describe_terms, list_clues
from .terms import DIGIT, Terms

# A MODIFIER may be in a noun phrase, but cannot end it.
BREAK, VERB, MODIFIER, NOUN = range(4)
ROLES_FILE = "roles.safetensors"

_AMOD, _COMPOUND, _PARTICLE = map(get_string_id, ["amod", "compound", "prt"])
_ROLE_OF_TAG = np.full(symbols.SPACE + 1, BREAK, np.int8)
_ROLE_OF_TAG[[symbols.NOUN, symbols.PROPN, symbols.X]] = NOUN
_ROLE_OF_TAG[[symbols.ADJ, symbols.VERB]] = MODIFIER, VERB


def guess_roles(terms: Terms, lang: str) -> np.ndarray:
    weights = _load_weights(lang)
    if weights is not None:
        return _choose_roles(list_clues(terms), weights)
    forms = describe_terms(terms.codes, terms.kinds, terms.spans)[:, FORM]
    is_number = (terms.kinds[terms.spans - [0, 1]] == DIGIT).all(axis=1)
    return np.where(np.isin(forms, _hash_stop_words(lang)) | is_number, BREAK, NOUN).astype(np.int8)


def read_roles(doc: Doc, spans: np.ndarray) -> np.ndarray:
    """The roles that a Doc's tags give to the terms at these character spans."""
    starts = doc.to_array("IDX").astype(np.int64)
    token_roles = _read_token_roles(doc)
    first, last = (np.searchsorted(starts, spans - [0, 1], side="right") - 1).T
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
    return roles


@cache
def _load_weights(lang: str) -> np.ndarray | None:
    path = files("spacy_textsim") / "data" / lang / ROLES_FILE
    return unpack("roles", path.read_bytes())[1]["weights"] if path.is_file() else None


@cache
def _hash_stop_words(lang: str) -> np.ndarray:
    return hash_strings(list(get_lang_class(lang).Defaults.stop_words))


@kernel
def _choose_roles(clues: np.ndarray, weights: np.ndarray) -> np.ndarray:
    roles, votes = np.empty(len(clues), np.int8), np.empty(NOUN + 1, np.int64)
    for term in range(len(clues)):
        votes[:] = 0
        for clue in range(clues.shape[1]):
            for role in range(NOUN + 1):
                votes[role] += weights[clues[term, clue], role]
        roles[term] = votes.argmax()
    return roles
