"""BERTopic with MiniLM."""

from pathlib import Path

import numpy as np

from .contenders import MINILM

CACHE = Path("cache")


def load_bertopic(seed=0):
    """A function from texts to a fitted model, their topics and their vectors."""
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(MINILM, device="cpu")

    def fit(texts):
        vectors = encoder.encode(texts, batch_size=64)
        model = BERTopic(embedding_model=encoder)
        model.umap_model.random_state = seed  # A seed keeps UMAP to one thread.
        return model, model.fit_transform(texts, vectors)[0], vectors

    return fit


def find_peer_topics(name: str, texts: list[str]) -> np.ndarray:
    """At its best here: with each outlier moved to the nearest topic."""
    path = CACHE / f"bertopic_moved_{name}_{len(texts)}.npy"
    if not path.exists():
        model, topics, vectors = load_bertopic()(texts)
        moved = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=vectors)
        CACHE.mkdir(exist_ok=True)
        np.save(path, moved)
    return np.load(path)
