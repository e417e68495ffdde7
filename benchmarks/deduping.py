"""The whole job of finding duplicates, each contender in a new process, at default settings."""

import numpy as np

import spacy_textsim as textsim
from spacy_textsim.duplicates.candidates import NEIGHBOURS
from spacy_textsim.pairs.likely.spelling import Frequencies
from spacy_textsim.pairs.pipelines import make_likeness
from spacy_textsim.search.exact import NO_ROW, search_exactly

from .contenders import load_model2vec, make_pipeline
from .likely_files import prepare_plain_search
from .measuring import Row, in_new_process, read_memory, time_once

SAMPLED_ROWS = 10_000


def run(corpora):
    sentences = corpora.split_sentences()
    jobs = {
        "100,000 sentences": sentences[-100_000:],
        "1,000,000 sentences": sentences[-1_000_000:],
        "200,000 passages": corpora.cut_passages()[:200_000],
    }
    for name, texts in jobs.items():
        ours, theirs = (in_new_process(work, texts) for work in (run_ours, run_semhash))
        yield Row(
            f"{name}, texts a second", len(texts) / ours[0], "semhash", len(texts) / theirs[0]
        )
        yield Row("- peak MB", ours[1], "semhash", theirs[1])
        yield Row("- % of exact search's candidates found", measure_candidate_recall(texts))
    for name, template in (
        ("one text", "Order 58213 is late"),
        ("one template", "Order {} is late"),
    ):
        texts = [template.format(number) for number in range(100_000)]
        yield Row(f"{name} 100,000 times, texts a second", 1e5 / in_new_process(run_ours, texts)[0])


def run_ours(texts):
    nlp = make_pipeline()
    textsim.find_duplicates(nlp, ["It is late", "It's late"])  # Loads the compiled loops.
    seconds, _ = time_once(lambda: textsim.find_duplicates(nlp, texts))
    return seconds, read_memory("VmHWM")


def run_semhash(texts):
    from semhash import SemHash

    model = load_model2vec(make_pipeline().get_pipe("sif_vectorizer").table)
    seconds, _ = time_once(lambda: SemHash.from_records(texts, model=model).self_deduplicate())
    return seconds, read_memory("VmHWM")


def measure_candidate_recall(texts):
    nlp, texts, count = make_pipeline(), list(dict.fromkeys(texts)), SAMPLED_ROWS
    search = prepare_plain_search(nlp, make_likeness(nlp, "none", Frequencies.count(texts), texts))
    found = set(map(frozenset, search.find_pairs()[0].tolist()))
    vectors, floors = search.encode(np.arange(len(texts))), search.sure_floors[:count]
    exact = search_exactly(vectors[:count], vectors, NEIGHBOURS + 1, floors=floors).rows
    wanted = [(query, row) for query, rows in enumerate(exact.tolist()) for row in rows]
    return 100 * np.mean(
        [frozenset(pair) in found for pair in wanted if pair[1] not in (pair[0], NO_ROW)]
    )
