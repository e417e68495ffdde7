"""Write navec's Russian news vectors, which natasha ships, as a binary word2vec file."""

from pathlib import Path

import typer
from gensim.models import KeyedVectors
from natasha import NewsEmbedding


def main(output: Path) -> None:
    navec = NewsEmbedding()
    vectors = KeyedVectors(navec.pq.dim)
    vectors.add_vectors(navec.vocab.words, navec.pq.unpack())
    vectors.save_word2vec_format(str(output), binary=True)


if __name__ == "__main__":
    typer.run(main)
