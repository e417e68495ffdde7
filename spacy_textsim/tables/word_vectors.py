"""Unweighted tables of whole words, from spaCy and from gensim."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.vocab import Vocab
from thinc.api import NumpyOps

from ..core.errors import TextsimError, require_module
from .floret import FloretTable
from .splitter import Splitter
from .table import Table
from .tokenizer import build_tokenizer

MIN_CORPUS_WORDS = 1000
PHRASE_JOINER = "_"
MAX_PHRASES = 50_000

_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


def make_splitter(pieces: Iterable[str], lang: str) -> Splitter:
    return Splitter(build_tokenizer(pieces, lang).to_str())


def list_words(texts: Sequence[str], lang: str) -> list[list[str]]:
    """The normalised words of each text."""
    splitter = make_splitter([], lang)
    words = splitter.split(texts)
    forms: dict[int, str] = {}
    listed = []
    for text, (first, stop) in zip(texts, words.ranges.tolist(), strict=True):
        hashes = words.hashes[first:stop].tolist()
        for word, key in enumerate(hashes, first):
            if key not in forms:
                forms[key] = splitter.normalize(text[slice(*words.offsets[word])])
        listed.append([forms[key] for key in hashes])
    return listed


def _choose_keys(keys: Sequence[str], lang: str) -> dict[str, int]:
    """Each normalised word with the position of its key: the plain spelling, else the first.

    The first phrases, such as New_York, come last. No text is split into them: they are there to
    be offered as expansions.
    """
    chosen: dict[str, int] = {}
    phrases: dict[str, int] = {}
    for position, (key, words) in enumerate(zip(keys, list_words(keys, lang), strict=True)):
        if len(words) == 1 and (words[0] == key or words[0] not in chosen):
            chosen[words[0]] = position
        elif len(phrases) < MAX_PHRASES and is_phrase_key("".join(words)) and " " not in key:
            phrases.setdefault("".join(words), position)
    return chosen | phrases if chosen else {}


def is_phrase_key(key: str) -> bool:
    return PHRASE_JOINER in key and all(map(str.isalpha, key.split(PHRASE_JOINER)))


def build_word_table(keys: Sequence[str], vectors: np.ndarray, lang: str) -> Table:
    chosen = _choose_keys(keys, lang)
    if not chosen:
        raise TextsimError("The vectors have no key that is a single word, such as 'house'.")
    rows = vectors[[0, *chosen.values()]]
    if not np.isfinite(rows).all():
        raise TextsimError("The vectors hold values that are not finite numbers.")
    return Table(make_splitter(chosen, lang), rows, np.ones(len(rows)))


def read_spacy_vectors(vocab: Vocab, lang: str, counts: Mapping[str, float]) -> Table:
    """Floret vectors list no words, so `counts` says which ones will have a weight."""
    vectors: Any = vocab.vectors
    if not vectors.size:
        raise TextsimError(
            "The vectorizer's `table` is 'vocab', but this pipeline has no vectors. Load one that "
            "has, such as en_core_web_lg, or leave `table` at its default."
        )
    data = NumpyOps().asarray(vectors.data)  # It may be on a GPU.
    if vectors.mode == "floret":
        respelt = [word for word in vocab.strings if word not in counts and counts.get(word)]
        words = _choose_keys([*counts, *respelt], lang)
        names = ("minn", "maxn", "hash_count", "hash_seed", "bow", "eow")
        hashing = {name: getattr(vectors, name) for name in names}
        return FloretTable(make_splitter(words, lang), data, np.ones(len(words) + 1), hashing)
    keys = [vocab.strings[key] for key in vectors.key2row]
    return build_word_table(keys, data[list(vectors.key2row.values())], lang)


def read_vector_file(path: Path, lang: str) -> Table:
    """word2vec (text or .bin), GloVe or fastText (.vec or .bin), compressed or not."""
    require_module("gensim", f"Reading {path}", "3.13")
    from gensim.models import KeyedVectors, fasttext
    from gensim.utils import open as open_compressed

    with open_compressed(str(path), "rb") as file:
        first_line = file.readline(1 << 16)
    try:
        if first_line.startswith(_FASTTEXT_MAGIC):
            vectors = fasttext.load_facebook_vectors(str(path))
        else:
            vectors = KeyedVectors.load_word2vec_format(
                str(path), binary=".bin" in path.suffixes, no_header=len(first_line.split()) != 2
            )
    except NotImplementedError as error:
        raise TextsimError(
            f"{path} is a supervised fastText model, or one trained with word n-grams, and cannot "
            "be read. Name the .vec file that fastText wrote beside it."
        ) from error
    except (ValueError, EOFError) as error:
        raise TextsimError(
            f"{path} is not a word2vec, GloVe or fastText file with rows of one width: {error}"
        ) from error
    keys = [key or "" for key in vectors.index_to_key]  # gensim leaves None for a repeated key.
    return build_word_table(keys, vectors.vectors, lang)


def train_word_vectors(texts: Sequence[str], lang: str, width: int) -> Table:
    """Skip-gram vectors. One worker and a stable hash make them repeatable."""
    require_module("gensim", "Training word vectors", "3.13")
    from gensim.models import Word2Vec
    from gensim.models.word2vec import MAX_WORDS_IN_BATCH

    # gensim silently drops the end of a longer sentence.
    sentences = [
        words[start : start + MAX_WORDS_IN_BATCH]
        for words in list_words(texts, lang)
        for start in range(0, len(words), MAX_WORDS_IN_BATCH)
    ]
    word_count = sum(map(len, sentences))
    if word_count < MIN_CORPUS_WORDS:
        raise TextsimError(
            f"Training word vectors needs at least {MIN_CORPUS_WORDS} words, and works well from "
            f"a million. These texts have {word_count}."
        )
    model = Word2Vec(
        sentences,
        vector_size=width,
        sg=1,
        min_count=1 if word_count < 1_000_000 else 2,
        epochs=int(np.clip(5_000_000 // word_count, 5, 30)),
        workers=1,
        hashfxn=lambda word: zlib.crc32(word.encode()),
    )
    return build_word_table(model.wv.index_to_key, model.wv.vectors, lang)
