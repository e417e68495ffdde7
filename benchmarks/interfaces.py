"""Every feature through every interface, in three languages, on the model wheels' pipelines.

Each cell is in texts a second, for 10, 1,000 and 100,000 short texts and for 200 long ones.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections import deque
from itertools import islice, takewhile
from pathlib import Path
from statistics import median

import spacy
import srsly

import spacy_textsim as textsim

from .contenders import load_model2vec
from .measuring import in_new_process, read_memory, reset_peak_memory, time_once

HEADER = "Feature", "`nlp(text)`", "`nlp.pipe`", "two processes", "bulk call", "command", "Peak MB"
# The texts in an input, and how many such inputs there are. A bulk call's median counts.
SIZES = {10: 21, 1000: 9, 100_000: 1}
LONG_TEXTS, SENTENCES_IN_LONG = 200, 30
# A stream of Docs is cut short after this time, and its rate so far counts.
STREAM_SECONDS = 1.0
PARSER = ["tok2vec", "tagger", "parser", "attribute_ruler"]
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


def pair_up(texts):
    return list(zip(texts, texts[1:] + texts[:1], strict=True))


def search(nlp, texts):
    index = textsim.Index(nlp)
    index.add(texts)
    index.search(texts[:1])


def list_features(nlp):
    """Each feature's components, its bulk call and its command."""
    get, own = nlp.get_pipe, nlp.pipe_names
    features = {
        "sif_vectorizer": ([], lambda texts: get("sif_vectorizer").encode(texts), "embed"),
        "paraphrase_scorer": ([], lambda texts: textsim.compare(nlp, pair_up(texts)), "compare"),
        "variance_word_filter": ([], None, None),
        "sif_classifier": (
            ["variance_word_filter"],
            lambda texts: get("sif_classifier").classify(texts),
            "classify",
        ),
        "keyphrase_ranker": (
            [],
            lambda texts: get("keyphrase_ranker").extract(texts),
            "keyphrases",
        ),
        "keyphrase_tagger": (
            [],
            lambda texts: get("keyphrase_tagger").extract(texts),
            "keyphrases" if nlp.lang == "en" else None,
        ),
        "semantic_unit_expander": (PARSER, None, None),
    }
    yield "the tokenizer alone", [], None, None
    for name, (needs, bulk, command) in features.items():
        if name in own:
            yield f"`{name}`", ["sif_vectorizer", *needs, name], bulk, command
    yield "all the components", own, None, None
    yield "duplicates", None, lambda texts: textsim.find_duplicates(nlp, texts), "dedupe"
    yield "index and search", None, lambda texts: search(nlp, texts), "search"
    yield "topics", None, lambda texts: textsim.find_topics(nlp, texts), "topics"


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
    processes = [
        lambda texts: (nlp(text, disable=disable) for text in texts),
        lambda texts: nlp.pipe(texts, disable=disable, batch_size=256),
        lambda texts: nlp.pipe(texts, disable=disable, batch_size=256, n_process=2),
    ]
    return [
        in_fork(
            lambda texts, process=process: time_stream(process, prepare(texts)), warm_up, inputs
        )
        for process in processes
    ]


def measure_bulk(call, warm_up, inputs):
    def measure(texts):
        return len(texts) / time_once(lambda: call(texts))[0]

    return in_fork(measure, warm_up, inputs, repeats=None)


def measure_command(command, model, inputs):
    rates, peaks = [], []
    for texts, *_ in inputs:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "rows.jsonl")
            rows = [{"text1": one, "text2": other} for one, other in pair_up(texts)]
            srsly.write_jsonl(
                path, rows if command == "compare" else ({"text": text} for text in texts)
            )
            last = {"embed": ["-o", Path(folder, "out.npy")], "search": [texts[0][:40]]}
            arguments = [
                command,
                path,
                *(["--model", model] if model else []),
                *last.get(command, []),
            ]
            start = time.perf_counter()
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            process = subprocess.Popen([sys.executable, "-m", "spacy_textsim", *arguments], **quiet)
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                raise subprocess.CalledProcessError(status, arguments)
            rates.append(len(texts) / (time.perf_counter() - start))
            peaks.append(usage.ru_maxrss / 1024)
    return rates, max(peaks)


def format_rate(rate):
    rounded = float(f"{rate:.2g}")
    return f"{rounded / 1000:g}k" if rounded >= 1000 else f"{rounded:g}"


def format_line(name, cells):
    shown = [" / ".join(map(format_rate, cell[0])) if cell else "" for cell in cells]
    return f"| {name} | {' | '.join(shown)} | {max(cell[1] for cell in cells if cell):,.0f} |"


def run_peers(corpora, nlp, warm_up, inputs):
    model2vec = load_model2vec(nlp.get_pipe("sif_vectorizer").table)
    calls = {"model2vec": lambda texts: model2vec.encode(texts, max_length=None)}
    if nlp.lang == "en":
        import yake

        from .class_peers import classify_with_fasttext, train_fasttext

        fasttext = train_fasttext(*corpora.read_classes("banking77", "train"))
        calls["fastText"] = lambda texts: classify_with_fasttext(fasttext, texts)
        small = spacy.load("en_core_web_sm")
        yield (
            "peer: en_core_web_sm",
            [*measure_streams(small, small.pipe_names, warm_up, inputs), None, None],
        )
        extract = yake.KeywordExtractor(top=10).extract_keywords
        cell = in_fork(
            lambda texts: time_stream(lambda fed: map(extract, fed), texts), warm_up, inputs
        )
        yield "peer: YAKE", [cell, None, None, None, None]
    for name, call in calls.items():
        yield f"peer: {name}", [None] * 3 + [measure_bulk(call, warm_up, inputs), None]


def measure_language(corpora, lang):
    folder = Path("training", f"pipeline_{lang}")
    nlp, (warm_up, inputs) = spacy.load(folder), make_inputs(corpora, lang)
    features = list(list_features(nlp))
    if lang == "en":
        ranker = nlp.add_pipe("keyphrase_ranker", config={"key": "ranked"})
        features.append(("`keyphrase_ranker`", ["keyphrase_ranker"], ranker.extract, "keyphrases"))
    for name, enabled, bulk, command in features:
        # English commands use the embedded model, unless they need a trained component.
        is_trained = name in ("`sif_classifier`", "`keyphrase_tagger`")
        model = folder if is_trained or lang != "en" else None
        cells = [None] * 3 if enabled is None else measure_streams(nlp, enabled, warm_up, inputs)
        cells += [bulk and measure_bulk(bulk, warm_up, inputs)]
        cells += [command and measure_command(command, model, inputs)]
        yield format_line(f"{lang}: {name}", cells)
    for name, cells in run_peers(corpora, nlp, warm_up, inputs):
        yield format_line(f"{lang} {name}", cells)


def list_lines(corpora, lang):
    return list(measure_language(corpora, lang))


def run(corpora):
    for lang in ("en", "ru", "zh"):
        # A child inherits its parent's memory, which must not hold another language's.
        yield from in_new_process(list_lines, corpora, lang)
