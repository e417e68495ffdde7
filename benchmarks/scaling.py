"""Two one-thread workers against one, from files to files. The workers are started beforehand."""

from spacy_textsim.cluster.dedupe_job import dedupe_files

from .measuring import Row, time_once
from .sharding import make_job, start_workers, write_files

ROWS = 400_000


def run(corpora):
    with write_files(corpora.split_sentences()[-ROWS:]) as folder:
        two, one = (ROWS / time_dedupe(folder, workers) for workers in (2, 1))
    yield Row("dedupe on two workers, rows a second", two, "one worker", one)


def time_dedupe(folder, workers):
    with start_workers(workers) as client:
        return time_once(lambda: dedupe_files(make_job(client, folder)))[0]
