"""Texts a second of finding and naming topics beside BERTopic, and the command on 200,000 rows."""

import sys
import tempfile
from pathlib import Path

from spacy_textsim.io.rows import Rows
from spacy_textsim.io.writers import write_rows
from spacy_textsim.topics.finder import find_topics

from .contenders import make_pipeline
from .measuring import Row, race, run_command, time_once
from .topic_peer import load_bertopic
from .topics import SETS, read_intents


def run(corpora):
    nlp = make_pipeline()
    works = [lambda texts: find_topics(nlp, texts), load_bertopic(seed=None)]
    # Both compile loops on first use. UMAP compiles others from 4,096 texts.
    race(works, [read_intents(corpora, "clinc150", "train")[0][::3][:4200]])
    for name in SETS:
        texts = read_intents(corpora, name, "test")[0]
        ours, theirs = race(works, [texts])
        yield Row(
            f"texts a second, {name} test", len(texts) / ours, "BERTopic", len(texts) / theirs
        )
    yield time_command(corpora)


def time_command(corpora):
    texts = list(dict.fromkeys(corpora.split_sentences()))[:200_000]
    with tempfile.TemporaryDirectory() as folder:
        file, output, page = (Path(folder, name) for name in ("in.csv", "out.csv", "page.html"))
        write_rows(Rows.from_columns({"text": texts}), file)
        command = [sys.executable, "-m", "spacy_textsim", "topics", file, "-o", output]
        seconds, _ = time_once(lambda: run_command(*command, "--report", page))
    return Row("seconds for `textsim topics --report`, 200,000 distinct rows", seconds)
