"""Fit the model that guesses words' roles in phrases, on texts that a tagger has labelled."""

import random
from pathlib import Path

import numpy as np
import scipy.sparse
import spacy
import typer
from sklearn.linear_model import SGDClassifier
from spacy.tokens import Doc

from spacy_textsim.core.storage import pack
from spacy_textsim.io.readers import read_rows
from spacy_textsim.pairs.glazkova.natasha_annotator import load_tools
from spacy_textsim.phrases.ranker.clues import CLUE_BITS, describe_terms, list_clues
from spacy_textsim.phrases.ranker.ranking import split_terms
from spacy_textsim.phrases.ranker.roles import ROLES_FILE, read_roles
from spacy_textsim.tables.word_vectors import make_splitter

CHARACTERS = {"en": 5_000_000, "ru": 2_500_000, "zh": 500_000}
HELD_OUT = 20_000
# So that endings and neighbours learn to stand in for a word that was never seen.
DROPOUT = 0.2


def tag(texts: list[str], lang: str) -> list[Doc]:
    if lang != "ru":
        nlp = spacy.load(f"{lang}_core_web_sm", exclude=["ner", "lemmatizer"])
        return list(nlp.pipe(texts, batch_size=256))
    docs = list(spacy.blank(lang).pipe(texts))
    markups = load_tools().tag.map([token.text for token in doc] for doc in docs)
    for doc, markup in zip(docs, markups, strict=True):
        for token, tagged in zip(doc, markup.tokens, strict=True):
            token.pos_ = tagged.pos
    return docs


def fit(docs: list[Doc], lang: str) -> np.ndarray:
    # Users often write without capitals.
    texts = [doc.text if number % 3 else _lower(doc.text) for number, doc in enumerate(docs)]
    terms = split_terms(texts, make_splitter([], lang).split(texts), lang)
    parts = zip(docs, np.split(terms.spans, terms.bounds[1:-1]), terms.text_starts, strict=False)
    roles = np.concatenate([read_roles(doc, spans - start) for doc, spans, start in parts])
    traits = describe_terms(terms.codes, terms.kinds, terms.spans)
    clues, rng = list_clues(terms, traits), np.random.default_rng(0)
    model = SGDClassifier(alpha=2e-6, average=True, fit_intercept=False, random_state=0)
    rows, row_starts = clues[HELD_OUT:].ravel(), np.arange(len(clues) - HELD_OUT + 1)
    for _ in range(6):
        kept = (rng.random(len(rows), np.float32) > DROPOUT).astype(np.float32)
        matrix = scipy.sparse.csr_matrix(
            (kept, rows, row_starts * clues.shape[1]), (len(row_starts) - 1, 1 << CLUE_BITS)
        )
        model.partial_fit(matrix, roles[HELD_OUT:], classes=range(4))
    weights = np.rint(model.coef_.T * 127 / np.abs(model.coef_).max()).astype(np.int8)
    guessed = weights[clues[:HELD_OUT]].sum(axis=1).argmax(axis=1)
    print(f"{lang}: agrees with the tagger on {np.mean(guessed == roles[:HELD_OUT]):.1%} of terms")
    return weights


def _lower(text: str) -> str:
    return text.lower() if len(text.lower()) == len(text) else text


def read_texts(open_text: Path, lang: str) -> list[str]:
    paths = sorted(open_text.glob(f"{lang}_*"))
    texts = [text for path in paths for text in read_rows(path).texts()]
    random.Random(0).shuffle(texts)
    return texts[: np.searchsorted(np.cumsum(list(map(len, texts))), CHARACTERS[lang], "right") + 1]


def save(weights: np.ndarray, lang: str) -> None:
    path = Path("spacy_textsim", "data", lang, ROLES_FILE)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(pack("roles", {}, {"weights": weights}))


def main(open_text: Path, languages: list[str]) -> None:
    for lang in languages:
        save(fit(tag(read_texts(open_text, lang), lang), lang), lang)


if __name__ == "__main__":
    typer.run(main)
