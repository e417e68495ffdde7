"""Semantic units: the noun, verb and adjective phrases of a batch of Docs."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from spacy.attrs import DEP, HEAD, IS_PUNCT, IS_SPACE, IS_STOP, ORTH, POS, SPACY, TAG
from spacy.strings import StringStore, get_string_id
from spacy.tokens import Doc

OTHER, NOUN, ADJECTIVE, NUMBER, VERB, ADVERB, PARTICLE = range(7)

# Universal tags, then the Penn tags of English and Chinese.
_TAGS = {
    NOUN: "NOUN PROPN X NN NNS NNP NNPS FW NR NT",
    ADJECTIVE: "ADJ JJ JJR JJS VA",
    NUMBER: "NUM CD",
    VERB: "VERB VB VBD VBG VBN VBP VBZ VV",
    ADVERB: "ADV RB RBR RBS AD",
    PARTICLE: "RP",
}
# What a label says of its word, for a parser without a tagger. Subtypes such as ":pass" are cut.
_LABELS = {
    NOUN: "nsubj nsubjpass obj dobj iobj pobj obl attr nmod compound flat appos conj",
    ADJECTIVE: "amod acomp",
    NUMBER: "nummod",
    VERB: "root xcomp ccomp pcomp advcl acl relcl",
    ADVERB: "advmod",
    PARTICLE: "prt",
}
_MODIFIERS = {"amod", "compound", "nmod", "nummod", "flat", "name", "prt", "advmod", "npadvmod"}
_KINDS = {name: k for names in (_TAGS, _LABELS) for k in names for name in names[k].split()}
_HYPHEN = get_string_id("-")
_COLUMNS = [POS, TAG, DEP, HEAD, ORTH, SPACY, IS_STOP, IS_PUNCT, IS_SPACE]


def is_annotated(doc: Doc) -> bool:
    return not len(doc) or any(map(doc.has_annotation, ("DEP", "POS", "TAG")))


def find_units(docs: Sequence[Doc]) -> np.ndarray:
    """A row of (Doc, first token, token after the last) for each unit, in order."""
    lengths = np.array([len(doc) for doc in docs], np.int64)
    if not lengths.sum():
        return np.zeros((0, 3), np.int64)
    columns = np.concatenate([doc.to_array(_COLUMNS) for doc in docs if len(doc)]).T
    pos, tag, dep, head, orth = columns[:5]
    spaced, stop, punct, space = columns[5:].astype(bool)
    owners, strings = np.repeat(np.arange(len(docs)), lengths), docs[0].vocab.strings

    kinds = _map_names(np.where(pos, pos, np.where(tag, tag, dep)), strings, _get_kind)
    # Only universal tags tell auxiliaries and pronouns from the words that they stand beside.
    kinds[stop & ((pos == 0) | (kinds == ADVERB)) & ~np.isin(kinds, (NUMBER, PARTICLE))] = OTHER
    kinds[tag == strings["RP"]] = PARTICLE
    kinds[punct | space] = OTHER
    hyphens = (orth == _HYPHEN) & ~spaced & ~np.roll(spaced, 1)

    by_tree = _group_by_tree(kinds, head.astype(np.int64), dep, strings)
    by_tags = _group_by_tags(kinds)
    joined = np.where(dep != 0, by_tree, by_tags)
    inside = hyphens & (np.roll(kinds, 1) != OTHER) & (np.roll(kinds, -1) != OTHER)
    inside &= np.roll(owners, 1) == np.roll(owners, -1)
    joined |= inside | np.roll(inside, 1)
    starts = np.flatnonzero(~joined | (np.diff(owners, prepend=-1) != 0))
    stops = np.append(starts[1:], len(kinds))
    has_core = np.logical_or.reduceat(np.isin(kinds, (NOUN, ADJECTIVE, VERB)), starts)
    starts, stops = starts[has_core], stops[has_core]
    offsets = (np.cumsum(lengths) - lengths)[owners[starts]]
    return np.column_stack([owners[starts], starts - offsets, stops - offsets])


def _group_by_tree(
    kinds: np.ndarray, heads: np.ndarray, labels: np.ndarray, strings: StringStore
) -> np.ndarray:
    """Whether each token and the one before it lead up to the same head through modifiers."""
    tokens = np.arange(len(kinds))
    bound = _map_names(labels, strings, _get_bond)
    # A Chinese suffix, tagged PART, is the head of its compound, so any head will do.
    modifies = (bound == 2) | ((bound == 1) & (kinds != OTHER))
    modifies &= (kinds[tokens + heads] != OTHER) | (labels == strings["compound"])
    roots = np.where(modifies, tokens + heads, tokens)
    for _ in range(3):
        roots = roots[roots]
    return roots == np.roll(roots, 1)


def _group_by_tags(kinds: np.ndarray) -> np.ndarray:
    """Runs of nouns, adjectives and numbers; a verb and its particle."""
    nominal = (kinds >= NOUN) & (kinds <= NUMBER)
    return (nominal & np.roll(nominal, 1)) | ((kinds == PARTICLE) & (np.roll(kinds, 1) == VERB))


def _map_names(ids: np.ndarray, strings: StringStore, rule: Callable[[str], int]) -> np.ndarray:
    distinct, places = np.unique(ids, return_inverse=True)
    return np.array([rule(strings[key]) for key in distinct.tolist()])[places]


@lru_cache(1024)
def _get_kind(name: str) -> int:
    return _KINDS.get(name, _KINDS.get(name.lower().partition(":")[0], OTHER))


@lru_cache(1024)
def _get_bond(label: str) -> int:
    """2 for a verb's particle, whatever its tag; 1 for another modifier; else 0."""
    return 2 if label.endswith("prt") else int(label.partition(":")[0] in _MODIFIERS)
