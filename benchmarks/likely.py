"""The likely tier on real pairs and whole files, beside three ways of taking a cosine."""

import numpy as np
from semhash import SemHash
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import average_precision_score

import spacy_textsim as textsim
from scripts import fit_likely

from .contenders import load_minilm, load_model2vec, make_pipeline
from .likely_files import PRODUCTS, decide, join_tiers, read_backlog, read_files

HEADER = ("likely", "Us", "Left out of the fit", "semhash", "MiniLM", "Character TF-IDF")
PAIR_SETS = (*PRODUCTS, "pit2015", "semeval16-qq")
THRESHOLDS = np.arange(40, 100, 5) / 100


def run(corpora):
    nlp, files = make_pipeline(), read_files(corpora)
    backlog, model2vec = read_backlog(corpora), load_model2vec(nlp.get_pipe("sif_vectorizer").table)
    minilm, fitted = load_minilm(), fit_likely.read_files(corpora)
    left_out = {
        name: make_pipeline_with(fit_likely.fit_model([f for f in fitted if f.name != name]))
        for name in {*PAIR_SETS, *files}
    }
    peers = [nlp.get_pipe("sif_vectorizer").encode, minilm, encode_characters]
    rows = [list(rank_pairs(corpora, name, [nlp, left_out[name]], peers)) for name in PAIR_SETS]
    yield from (
        _format(f"{name}, average precision", row)
        for name, row in zip(PAIR_SETS, rows, strict=True)
    )
    yield _format("mean of the first five", np.mean(rows[:5], axis=0))

    everything = {**files, "bugs-hadoop": backlog}
    groupers = [
        lambda texts: group_by_semhash(model2vec, texts),
        *(lambda texts, encode=encode: group_by_cosine(encode(texts)) for encode in peers[1:]),
    ]
    theirs, thresholds = zip(
        *(choose_threshold(grouper, everything) for grouper in groupers), strict=True
    )
    yield _format(
        "the peer's best threshold, times 100", [np.nan, np.nan, *(100 * np.array(thresholds))]
    )
    ours = {name: textsim.find_duplicates(nlp, file.texts) for name, file in everything.items()}
    rows = []
    for name, file in files.items():
        found = ours[name], textsim.find_duplicates(left_out[name], file.texts)
        pointers = [*map(join_tiers, found), *(peer[name] for peer in theirs)]
        rows.append([file.measure_f1(one) for one in pointers])
        yield _format(f"{name}, whole-file F1", rows[-1])
    yield _format("mean of the four product sets", np.mean(rows[:4], axis=0))
    pointers = [join_tiers(ours["bugs-hadoop"]), None, *(peer["bugs-hadoop"] for peer in theirs)]
    for measure, work in {
        "% of rows flagged": lambda found: 100 * np.mean(found >= 0),
        f"pairs found of {len(backlog.labels)}": lambda found: backlog.count(found)[0],
    }.items():
        yield _format(
            f"bugs-hadoop, {measure}", [np.nan if p is None else work(p) for p in pointers]
        )
    for name, file in files.items():
        decisions = decide(file, ours[name])
        found = textsim.find_duplicates(nlp, file.texts, decisions=decisions)
        yield _format(
            f"{name}, F1 after {len(decisions)} decisions", [file.measure_f1(join_tiers(found))]
        )


def make_pipeline_with(model):
    nlp = make_pipeline("paraphrase_scorer")
    textsim.compare(nlp, [])  # Loads the scorer's settings.
    nlp.get_pipe("paraphrase_scorer").cfg["likely"] = model.to_json()
    return nlp


def encode_characters(texts):
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True)
    return vectorizer.fit_transform(texts)


def compute_all_cosines(vectors):
    products = vectors @ vectors.T
    return products.toarray() if hasattr(products, "toarray") else products


def rank_pairs(corpora, name, pipelines, peers):
    pairs, labels = corpora.read_pairs(name, "test")
    texts, rows = np.unique(pairs, return_inverse=True)
    scores = [textsim.compare(nlp, pairs, strict=False) for nlp in pipelines]
    scores += [
        compute_all_cosines(encode(texts.tolist()))[*rows.reshape(-1, 2).T] for encode in peers
    ]
    return (100 * average_precision_score(labels, one) for one in scores)


def group_by_cosine(vectors):
    """At each threshold, a row joins the nearest earlier row that is kept."""
    cosines = compute_all_cosines(vectors)
    for threshold in THRESHOLDS:
        pointers = np.full(len(cosines), -1)
        for row in range(1, len(cosines)):
            offers = np.where(pointers[:row] < 0, cosines[row, :row], -1)
            pointers[row] = offers.argmax() if offers.max() >= threshold else -1
        yield pointers


def group_by_semhash(model, texts):
    index, rows = (
        SemHash.from_records(texts, model=model),
        {text: at for at, text in enumerate(texts)},
    )
    for threshold in THRESHOLDS.tolist():
        kept_for = {d.record: d.duplicate_of for d in index.self_deduplicate(threshold).filtered}
        yield np.array([rows[kept_for[text]] if text in kept_for else -1 for text in texts])


def choose_threshold(grouper, files):
    """The groups at the threshold with the best mean F1 on the labelled test files themselves."""
    groups = {name: list(grouper(file.texts)) for name, file in files.items()}
    scored = [name for name in files if name != "bugs-hadoop"]
    best = np.sum(
        [list(map(files[name].measure_f1, groups[name])) for name in scored], axis=0
    ).argmax()
    return {name: options[best] for name, options in groups.items()}, THRESHOLDS[best]


def _format(measure, values):
    cells = ["" if np.isnan(value) else f"{value:.1f}" for value in values]
    return f"| {' | '.join([measure, *cells, *[''] * (len(HEADER) - 1 - len(cells))])} |"
