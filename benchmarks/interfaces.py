"""Every feature through every interface, in three languages, on the model wheels' pipelines.

Each cell is in texts a second, for 10, 1,000 and 100,000 short texts and for 200 long ones.
"""

import multiprocessing
import tempfile
import time
from collections import deque
from itertools import islice, takewhile
from pathlib import Path
from statistics import median

import spacy

import spacy_textsim as textsim

from .contenders import load_model2vec
from .features import list_features, pair_up, write_command
from .measuring import in_new_process, measure_command, read_memory, reset_peak_memory, time_once

HEADER = (
    "Feature",
    "Called as",
    "10 texts",
    "1,000 texts",
    "100,000 texts",
    "200 long texts",
    "Peak MB",
)
# The texts in an input, and how many such inputs there are. A bulk call's median counts.
SIZES = {10: 21, 1000: 9, 100_000: 1}
LONG_TEXTS, SENTENCES_IN_LONG = 200, 30
# A stream of Docs is cut short after this time, and its rate so far counts.
STREAM_SECONDS = 1.0
PAIR_SETS = {"ru": "paraphraser", "zh": "afqmc"}


def make_inputs(corpora, lang):
    """Texts to warm up on, and the inputs of each of the four kinds. None has been seen before."""
    if lang == "en":
        texts = corpora.split_sentences()[:200_000]
    else:
        pairs, _ = corpora.read_pairs(PAIR_SETS[lang], "train")
        texts = [text for pair in pairs for text in pair] + corpora.read_open_text(lang)
    stream = iter(dict.fromkeys(texts))
    warm_up = list(islice(stream, 500))
    short = [[list(islice(stream, size)) for _ in range(count)] for size, count in SIZES.items()]
    long = [" ".join(next(stream) for _ in range(SENTENCES_IN_LONG)) for _ in range(LONG_TEXTS)]
    return warm_up, [*short, [long]]


def time_stream(process, texts):
    start = time.perf_counter()
    given = []
    fed = takewhile(lambda _: time.perf_counter() - start < STREAM_SECONDS, texts)
    deque(process(given.append(text) or text for text in fed), 0)
    return len(given) / (time.perf_counter() - start)


def in_fork(measure, warm_up, inputs, repeats=1):
    """The rates and the peak memory, in a process whose caches end with it."""
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def work():
        measure(warm_up)
        reset_peak_memory()
        rates = [median(map(measure, alike[:repeats])) for alike in inputs]
        sender.send((rates, read_memory("VmHWM")))

    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    sender.close()
    result = receiver.recv()
    process.join()
    return result


def measure_streams(nlp, enabled, warm_up, inputs):
    disable = [name for name in nlp.pipe_names if name not in enabled]
    prepare = list
    if enabled[-1:] == ["paraphrase_scorer"]:
        prepare = lambda texts: [textsim.join_pair(*pair) for pair in pair_up(texts)]  # noqa: E731
    deque(nlp.pipe(prepare(warm_up), disable=disable), 0)  # Forked workers then start warm.
    processes = {
        "`nlp(text)`": lambda texts: (nlp(text, disable=disable) for text in texts),
        "`nlp.pipe`": lambda texts: nlp.pipe(texts, disable=disable, batch_size=256),
        "two processes": lambda texts: nlp.pipe(
            texts, disable=disable, batch_size=256, n_process=2
        ),
    }
    return {
        name: in_fork(
            lambda texts, process=process: time_stream(process, prepare(texts)), warm_up, inputs
        )
        for name, process in processes.items()
    }


def measure_bulk(call, warm_up, inputs):
    def measure(texts):
        return len(texts) / time_once(lambda: call(texts))[0]

    return in_fork(measure, warm_up, inputs, repeats=None)


def time_command(feature, inputs):
    rates, peaks = [], []
    for texts, *_ in inputs:
        with tempfile.TemporaryDirectory() as folder:
            seconds, peak = measure_command(write_command(feature, texts, Path(folder)))
        rates.append(len(texts) / seconds)
        peaks.append(peak)
    return rates, max(peaks)


def format_lines(name, cells):
    first = name, f"{max(peak for _, peak in cells.values()):,.0f}"
    for interface, (rates, _) in cells.items():
        rounded = [float(f"{rate:.2g}") for rate in rates]
        shown = [f"{rate:,.0f}" if rate >= 10 else f"{rate:g}" for rate in rounded]
        yield f"| {' | '.join([first[0], interface, *shown, first[1]])} |".replace("  ", " ")
        first = "", ""


def run_peers(corpora, nlp, warm_up, inputs):
    model2vec = load_model2vec(nlp.get_pipe("sif_vectorizer").table)
    calls = {"model2vec": lambda texts: model2vec.encode(texts, max_length=None)}
    if nlp.lang == "en":
        import yake

        from .class_peers import classify_with_fasttext, train_fasttext

        fasttext = train_fasttext(*corpora.read_classes("banking77", "train"))
        calls["fastText"] = lambda texts: classify_with_fasttext(fasttext, texts)
        small = spacy.load("en_core_web_sm")
        yield "en_core_web_sm", measure_streams(small, small.pipe_names, warm_up, inputs)
        extract = yake.KeywordExtractor(top=10).extract_keywords
        cell = in_fork(
            lambda texts: time_stream(lambda fed: map(extract, fed), texts), warm_up, inputs
        )
        yield "YAKE", {"one text a call": cell}
    for name, call in calls.items():
        yield name, {"bulk call": measure_bulk(call, warm_up, inputs)}


def measure_language(corpora, lang):
    folder = Path("training", f"pipeline_{lang}")
    nlp, (warm_up, inputs) = spacy.load(folder), make_inputs(corpora, lang)
    print(f"| **{lang}** |", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        for feature in list_features(nlp, folder, warm_up, Path(scratch)):
            cells = {}
            if feature.components is not None:
                cells |= measure_streams(feature.nlp, feature.components, warm_up, inputs)
            if feature.bulk:
                cells["bulk call"] = measure_bulk(feature.bulk, warm_up, inputs)
            if feature.command:
                cells["command"] = time_command(feature, inputs)
            print(*format_lines(feature.name, cells), sep="\n", flush=True)
    for name, cells in run_peers(corpora, nlp, warm_up, inputs):
        print(*format_lines(f"{name} (peer)", cells), sep="\n", flush=True)


def run(corpora):
    for lang in ("en", "ru", "zh"):
        # A child inherits its parent's memory, which must not hold another language's.
        in_new_process(measure_language, corpora, lang)
    return ()
