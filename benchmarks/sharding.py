"""De-duplication on a local cluster: its agreement with one machine, its costs and its memory."""

import tempfile
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import spacy_textsim as textsim
from spacy_textsim.cluster import connect
from spacy_textsim.cluster.columns import make_keyphrases, make_vectors
from spacy_textsim.cluster.dedupe_job import dedupe_files
from spacy_textsim.cluster.jobs import Job
from spacy_textsim.cluster.memory import DEDUPE_BYTES, USABLE_SHARE, count_fixed_bytes
from spacy_textsim.core.limits import DEFAULT_THRESHOLD
from spacy_textsim.duplicates.repeats import find_firsts

from .contenders import make_pipeline
from .measuring import Row, read_memory

FILE_ROWS = 50_000
# Tight for the libraries at hand: 1 GB in the base install.
MEMORY_LIMIT = int(100e6 + (count_fixed_bytes() + DEDUPE_BYTES) / USABLE_SHARE)


def run(corpora):
    sentences = corpora.split_sentences()
    million = sentences[-1_000_000:]
    yield from compare(million, textsim.find_duplicates(make_pipeline(), million))
    yield from overfill(sentences)


@contextmanager
def write_files(texts):
    with tempfile.TemporaryDirectory() as folder:
        for start in range(0, len(texts), FILE_ROWS):
            table = pa.table({"text": texts[start : start + FILE_ROWS]})
            pq.write_table(table, Path(folder, f"{start:09}.parquet"))
        yield Path(folder)


@contextmanager
def start_workers(count, **settings):
    """They have loaded the model and its compiled loops."""

    def warm_up():
        from spacy_textsim.pairs.pipelines import load_embedded_pipeline

        textsim.find_duplicates(load_embedded_pipeline(), ["It is late", "It's late"])

    with connect(workers=count, **settings) as client:
        client.run(warm_up)
        yield client


def make_job(client, folder):
    return Job(nullcontext(client), folder / "*.parquet", folder / "out", None, [])


def read_pointers(job, column="duplicate_of"):
    return pq.read_table(job.output, columns=[column])[column].fill_null(0).to_numpy() - 1


def read_costs(client):
    """The CPU seconds of all processes, and the bytes that have gone into shuffles."""

    def count_shuffled(dask_worker):
        totals = dask_worker.digests_total
        return sum(totals[key] for key in totals if key[-2:] == ("p2p-shards", "bytes"))

    seconds = time.process_time() + sum(client.run(time.process_time).values())
    return np.array([seconds, sum(client.run(count_shuffled).values())])


def compare(texts, expected):
    with write_files(texts) as folder, start_workers(2) as client:
        job, before = make_job(client, folder), read_costs(client)
        dedupe_files(job)
        seconds, shuffled = (read_costs(client) - before) / len(texts)
        yield Row("dedupe: CPU microseconds a row", 1e6 * seconds)
        yield Row("- bytes shuffled a row", shuffled, "of text", np.mean(list(map(len, texts))))
        found, likely = read_pointers(job), read_pointers(job, "likely_duplicate_of")
        for work, count in ((make_vectors, len(texts)), (make_keyphrases, 2 * FILE_ROWS)):
            with write_files(texts[:count]) as part:
                before = read_costs(client)
                make_job(client, part).annotate(work)
                seconds = (read_costs(client) - before)[0] / count
            yield Row(f"{work.__name__}: CPU microseconds a row", 1e6 * seconds)

    is_repeat = find_firsts(texts) != np.arange(len(texts))
    yield from agree("sure duplicates", found, expected.duplicate_of)
    yield from agree("those that are no exact repeats", found, expected.duplicate_of, ~is_repeat)
    yield from agree("likely duplicates", likely, expected.likely_of)
    pairs = [(texts[row], texts[found[row]]) for row in np.flatnonzero(found >= 0)]
    scores = textsim.compare(make_pipeline("paraphrase_scorer"), [p for p in pairs if p[0] != p[1]])
    yield Row("duplicates that fail when scored again", np.sum(scores < DEFAULT_THRESHOLD))


def agree(name, found, expected, mask=True):
    ours, theirs = (found >= 0) & mask, (expected >= 0) & mask
    yield Row(name, ours.sum(), "one machine", theirs.sum())
    for what, same in (("marked", ours & theirs), ("with the same kept row", found == expected)):
        yield Row(f"- % of one machine's {what} on the cluster", 100 * same[theirs].mean())
        yield Row(f"- % of the cluster's {what} on one machine", 100 * same[ours].mean())


def overfill(sentences):
    """Real sentences, and as many texts of words drawn from them as it takes."""
    row_bytes = 4 * make_pipeline().get_pipe("sif_vectorizer").table.width
    missing = int(1.02 * 2 * 2 * MEMORY_LIMIT / row_bytes) - len(sentences)
    words = np.array(" ".join(sentences[:200_000]).split(), object)
    texts = sentences + list(map(" ".join, np.random.default_rng(0).choice(words, (missing, 15))))
    with write_files(texts) as folder, start_workers(2, memory_limit=f"{MEMORY_LIMIT}B") as client:
        job, workers, before = make_job(client, folder), set(client.nthreads()), read_costs(client)
        dedupe_files(job)
        yield Row("rows written by two small workers", len(read_pointers(job)), "read", len(texts))
        size = len(set(texts)) * row_bytes
        yield Row("- MB of distinct vectors", size / 1e6, "both limits", 2 * MEMORY_LIMIT / 1e6)
        yield Row("- peak MB of a worker", max(client.run(read_memory, "VmHWM").values()))
        yield Row("- workers restarted", len(workers - set(client.nthreads())))
        yield Row("- CPU microseconds a row", 1e6 * (read_costs(client) - before)[0] / len(texts))
