"""What we add to spaCy's own time, to start-up and to memory."""

import sys
import tempfile
from collections import deque
from pathlib import Path
from statistics import median

import spacy

from .contenders import make_pipeline
from .measuring import Row, in_new_process, race, read_memory, reset_peak_memory, run_command

# spaCy loads these entry points whenever it makes a `Language`.
_TIME_ENTRY_POINTS = """
import time, spacy
from importlib.metadata import distribution
points = [point for point in distribution("spacy-textsim").entry_points if "spacy" in point.group]
start = time.perf_counter()
for point in points:
    point.load()
print(1000 * (time.perf_counter() - start))
"""


def run(corpora):
    texts = list(dict.fromkeys(corpora.split_sentences()))
    pipelines = make_pipeline(), spacy.blank("en")
    parts = [texts[start : start + 2000] for start in range(0, 140_000, 2000)]
    ours, theirs = race(
        [lambda part, nlp=nlp: deque(nlp.pipe(part), 0) for nlp in pipelines], parts[:35]
    )
    yield Row("µs a text, `nlp.pipe`", 500 * ours, "the tokenizer alone", 500 * theirs)
    ours, theirs = race(
        [lambda part, nlp=nlp: deque(map(nlp, part), 0) for nlp in pipelines], parts[35:]
    )
    yield Row("µs a text, `nlp(text)`", 500 * ours, "the tokenizer alone", 500 * theirs)

    delays = [float(run_command(sys.executable, "-c", _TIME_ENTRY_POINTS)) for _ in range(5)]
    yield Row("ms to import all our entry points", median(delays))
    yield Row(
        "MB beyond the output, `encode` of a million",
        in_new_process(_measure_memory, texts[:1_000_000]),
    )

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "texts.txt")
        path.write_text("\n".join(texts[:1000]), "utf-8")
        commands = [("-m", "spacy_textsim", "dedupe", path), ("-c", "import spacy")]
        works = [lambda _, given=given: run_command(sys.executable, *given) for given in commands]
        ours, theirs = race(works, range(7))
    yield Row("seconds of `textsim dedupe`, 1,000 rows", ours, "`import spacy`", theirs)


def _measure_memory(texts):
    nlp = spacy.blank("en")
    reset_peak_memory()
    before = read_memory("VmRSS")
    vectors = nlp.add_pipe("sif_vectorizer").encode(texts)
    return read_memory("VmHWM") - before - vectors.nbytes / 2**20
