"""Each feature, with the ways in which it can be called."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import spacy
import srsly
from spacy.language import Language

import spacy_textsim as textsim
from spacy_textsim.tables.saved import load_embedded_table

PARSER = ["tok2vec", "tagger", "parser", "attribute_ruler"]
CLASS_NAMES = ["film", "computers", "politics", "travel", "food", "sport"]


class Feature(NamedTuple):
    name: str
    nlp: Language
    components: list[str] | None = None
    bulk: Callable | None = None
    command: Sequence = ()  # its name, and what follows the file


def pair_up(texts):
    return list(zip(texts, texts[1:] + texts[:1], strict=True))


def invent_labels(texts):
    """Four classes that can be learned: which of its vector's first numbers is the largest."""
    return load_embedded_table("en").encode(texts)[:, :4].argmax(axis=1).tolist()


def search(nlp, texts):
    index = textsim.Index(nlp)
    index.add(texts)
    index.search(texts[:1])


def write_command(feature, texts, folder):
    """Write the command's file, and give its arguments."""
    (name, *options), path = feature.command, folder / "rows.jsonl"
    rows = ({"text": text} for text in texts)
    if name == "compare":
        rows = ({"text1": one, "text2": other} for one, other in pair_up(texts))
    if name == "audit":
        rows = (
            row | {"label": label} for row, label in zip(rows, invent_labels(texts), strict=True)
        )
    srsly.write_jsonl(path, rows)
    last = {"embed": ["-o", folder / "out.npy"], "search": [texts[0][:40]]}
    return [name, path, *options, *last.get(name, [])]


def list_features(nlp, folder, sample, scratch):
    """`nlp` is a model wheel's pipeline, which is saved in `folder`."""
    get, trained = nlp.get_pipe, ["--model", folder]
    # English commands use the embedded model, unless they need a trained component.
    model = [] if nlp.lang == "en" else trained
    components = {
        "sif_vectorizer": (
            [],
            lambda texts: get("sif_vectorizer").encode(texts),
            ["embed", *model],
        ),
        "paraphrase_scorer": (
            [],
            lambda texts: textsim.compare(nlp, pair_up(texts)),
            ["compare", *model],
        ),
        "variance_word_filter": ([], None, ()),
        "sif_classifier": (
            ["variance_word_filter"],
            lambda texts: get("sif_classifier").classify(texts),
            ["classify", *trained],
        ),
        "keyphrase_ranker": (
            [],
            lambda texts: get("keyphrase_ranker").extract(texts),
            ["keyphrases", *model],
        ),
        "keyphrase_tagger": (
            [],
            lambda texts: get("keyphrase_tagger").extract(texts),
            () if model else ["keyphrases", *trained],
        ),
        "semantic_unit_expander": (PARSER, None, ()),
    }
    yield Feature("the tokenizer alone", nlp, [])
    for name, (needs, bulk, command) in components.items():
        if name in nlp.pipe_names:
            yield Feature(f"`{name}`", nlp, ["sif_vectorizer", *needs, name], bulk, command)
    yield Feature("all the components", nlp, nlp.pipe_names)
    for name, bulk, command in (
        ("duplicates", textsim.find_duplicates, "dedupe"),
        ("index and search", search, "search"),
        ("topics", textsim.find_topics, "topics"),
    ):
        yield Feature(name, nlp, None, partial(bulk, nlp), [command, *model])
    if nlp.lang == "en":
        yield from list_english_features(nlp, folder, sample, scratch)


def list_english_features(nlp, folder, sample, scratch):
    for name, call, command in (
        ("keyphrase_ranker", "extract", ["keyphrases"]),
        ("sentence_encoder", "encode", ["embed", "--encoder", "embedded"]),
    ):
        own = spacy.blank("en")
        own.add_pipe("sif_vectorizer")
        yield Feature(f"`{name}`", own, [name], getattr(own.add_pipe(name), call), command)

    textsim.find_topics(spacy.blank("en"), sample).to_disk(scratch / "topics")
    own = spacy.load(scratch / "topics")
    assign, command = (
        own.get_pipe("topic_assigner").assign,
        ["topics", "--model", scratch / "topics"],
    )
    yield Feature("`topic_assigner`", own, ["topic_assigner"], assign, command)

    yield Feature("cleaning", nlp, bulk=textsim.clean)
    yield Feature(
        "the likely score",
        nlp,
        bulk=lambda texts: textsim.compare(nlp, pair_up(texts), strict=False),
        command=["compare", "--likely"],
    )
    command = ["classify", "--classes", ",".join(CLASS_NAMES)]
    yield Feature(
        "classes by name", nlp, None, partial(textsim.classify, nlp, classes=CLASS_NAMES), command
    )
    yield Feature(
        "what to label next",
        nlp,
        bulk=lambda texts: textsim.choose_next(nlp, texts, 5),
        command=["classify", "--model", folder, "--next", "5"],
    )
    yield Feature(
        "audit", nlp, None, lambda texts: textsim.audit(nlp, texts, invent_labels(texts)), ["audit"]
    )
