"""Mine near neighbours from the open texts, and have two models label them.

An NLI model says whether each text entails the other. A sentence model grades how close they are,
which ranks the many pairs that are alike but not the same.
"""

from pathlib import Path

import numpy as np
import srsly
import typer
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from spacy_textsim.io.readers import read_rows
from spacy_textsim.search.exact import search_exactly
from spacy_textsim.tables.saved import load_embedded_table
from spacy_textsim.vectors.distillation.teacher import Teacher, compute_cached
from spacy_textsim.vectors.pretrained.graph import Graph

JUDGE = "cross-encoder/nli-MiniLM2-L6-H768"
GRADERS = [
    "sentence-transformers/paraphrase-MiniLM-L6-v2",
    "sentence-transformers/all-MiniLM-L6-v2",
]
PAIRS_PER_GENRE = 1800
MIN_COSINE = 0.68
# Below this, the other direction cannot make a paraphrase of the pair.
MIN_ENTAILMENT = 0.1


def find_neighbours(texts: list[str]) -> list[tuple[int, int]]:
    vectors = load_embedded_table("en").encode(texts)
    queries = vectors[: 3 * PAIRS_PER_GENRE]
    rows, scores = search_exactly(queries, vectors, 2)
    close = np.flatnonzero((scores[:, 1] > MIN_COSINE) & (scores[:, 1] < 0.999))
    pairs = dict.fromkeys(tuple(sorted(rows[query].tolist())) for query in close)
    return list(pairs)[:PAIRS_PER_GENRE]


def judge(pairs: list[tuple[str, str]], cache: Path) -> tuple[np.ndarray, np.ndarray]:
    """The probabilities of entailment both ways, and of contradiction."""
    tokenizer = AutoTokenizer.from_pretrained(JUDGE)
    model = AutoModelForSequenceClassification.from_pretrained(JUDGE, attn_implementation="eager")
    graph = Graph.export(model, lambda module, ids: module(ids).logits.softmax(-1)).quantize()
    entailment, contradiction = map(model.config.label2id.get, ("entailment", "contradiction"))

    def run(chunk):
        return graph.run(tokenizer(*map(list, zip(*chunk, strict=True)))["input_ids"])

    forward = compute_cached(run, pairs, name=JUDGE, folder=cache).astype(float)
    hopeful = np.flatnonzero(forward[:, entailment] > MIN_ENTAILMENT)
    backward = compute_cached(run, [pairs[at][::-1] for at in hopeful], name=JUDGE, folder=cache)
    mutual = forward[:, entailment].copy()
    mutual[hopeful] = np.minimum(mutual[hopeful], backward[:, entailment])
    return mutual, forward[:, contradiction]


def main(open_text: Path, output: Path, cache: Path = Path("cache")) -> None:
    pairs = []
    for path in sorted(open_text.glob("en_*")):
        if "wordnet" not in path.name:
            texts = [text.strip() for text in read_rows(path).texts()]
            pairs += [(texts[one], texts[other]) for one, other in find_neighbours(texts)]
    cosines = np.zeros(len(pairs))
    for name in GRADERS:
        first, second = map(Teacher(name, cache).encode, zip(*pairs, strict=True))
        cosines += np.einsum("ij,ij->i", first, second, dtype=float) / len(GRADERS)
    columns = np.round([cosines, *judge(pairs, cache)], 3).T.tolist()
    names = ("text1", "text2", "cosine", "entailment", "contradiction")
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(
        output,
        (
            dict(zip(names, [*pair, *row], strict=True))
            for pair, row in zip(pairs, columns, strict=True)
        ),
    )


if __name__ == "__main__":
    typer.run(main)
