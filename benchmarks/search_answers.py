"""What `min_score` keeps of the right first hits, and withholds from queries with no answer."""

import numpy as np

import spacy_textsim as textsim

from .contenders import make_pipeline
from .search_quality import Query, read_bugs, read_products, read_questions

MIN_SCORES = 0.3, 0.4, 0.5, 0.6
HEADER = ("search_answers: % of right hits kept / % of others withheld", *map(str, MIN_SCORES))
TEXTS_A_CLASS = 5


def run(corpora, split="test"):
    texts, labels = corpora.read_classes("clinc150", "train")
    classes = sorted(set(labels) - {"oos"})
    rows = np.concatenate([np.flatnonzero(labels == one)[:TEXTS_A_CLASS] for one in classes])
    queries = [
        Query(text, set(np.flatnonzero(labels[rows] == label)))
        for text, label in zip(*corpora.read_classes("clinc150", split), strict=True)
    ]
    yield _measure("CLINC150", [texts[row] for row in rows], queries)
    yield _measure("covid-q", *_hide_answers(*read_questions(corpora)))
    yield _measure("bugs-firefox", *_hide_answers(*read_bugs(corpora, "bugs-firefox")))
    yield _measure("abt-buy", *_hide_answers(*read_products(corpora, "abt-buy")))


def _hide_answers(texts, queries):
    """Blank out the answers of every third query."""
    hidden = set().union(*(query.relevant | {query.own_row} for query in queries[::3]))
    left = ["" if row in hidden else text for row, text in enumerate(texts)]
    return left, [query._replace(relevant=query.relevant - hidden) for query in queries]


def _measure(name, texts, queries):
    index, right, unanswerable = textsim.Index(make_pipeline()), [], []
    index.add(texts)
    for query, hits in zip(queries, index.search([one.text for one in queries], 2), strict=True):
        first = next(hit for hit in hits if hit.id != query.own_row)
        if not query.relevant:
            unanswerable.append(first.score)
        elif first.id in query.relevant:
            right.append(first.score)
    cells = (
        f"{100 * np.mean(np.array(right) >= least):.0f} / "
        f"{100 * np.mean(np.array(unanswerable) < least):.0f}"
        for least in MIN_SCORES
    )
    return f"| {name} | {' | '.join(cells)} |"
