"""Our pipeline, and the peers, set up on the same table where they take one."""

import tempfile
from pathlib import Path

import numpy as np
import spacy
import srsly

from spacy_textsim.tables.model2vec import write_model2vec

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def make_pipeline(*names: str) -> spacy.Language:
    nlp = spacy.blank("en")
    for name in ("sif_vectorizer", *names):
        nlp.add_pipe(name)
    return nlp


def load_model2vec(table):
    """With no truncation, and with BERT's normaliser alone, which its fast path needs."""
    from model2vec import StaticModel

    with tempfile.TemporaryDirectory() as folder:
        write_model2vec(table, Path(folder))
        path = Path(folder, "tokenizer.json")
        tokenizer = srsly.read_json(path)
        for step in tokenizer["normalizer"].get("normalizers", []):
            if step["type"] == "BertNormalizer":
                srsly.write_json(path, {**tokenizer, "normalizer": step})
        return StaticModel.from_pretrained(folder)


def load_minilm():
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(MINILM, device="cpu")
    return lambda texts: model.encode(texts, batch_size=32, normalize_embeddings=True)


def compute_cosines(encode, pairs) -> np.ndarray:
    vectors = encode([text for pair in pairs for text in pair])
    return np.einsum("ij,ij->i", vectors[::2], vectors[1::2])
