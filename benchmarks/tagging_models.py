"""The tagger and its peers, each trained once by `spacy train` and kept in training/paper001."""

import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from operator import itemgetter
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.matcher import PhraseMatcher
from spacy.tokens import DocBin
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import set_dot_to_object

from spacy_textsim.nn.configs import read_config
from spacy_textsim.phrases.training.labelled_phrases import KEY
from spacy_textsim.phrases.training.tagger import fit_schedule

from .corpora import Corpora
from .tagging_data import RUSSIAN, get_lang, read_split, write_corpus

FOLDER = Path("training/paper001")
RUSSIAN_TABLE = "training/table_ru"
CONFIGS = {
    "tagger": "spacy_textsim/data/keyphrases.cfg",
    "paper": "configs/paper001_joint_rnn.cfg",
    "ner": "configs/peer_ner.cfg",
    "spancat": "configs/peer_spancat.cfg",
}

# From texts to each one's (phrase, score), best first.
Ranking = Callable[[list[str]], list[list[tuple[str, float]]]]


def train_once(
    corpora: Corpora,
    name: str,
    system: str,
    size: int | None = None,
    settings: dict[str, Any] | None = None,
) -> Path:
    """The folder with model-best and log.jsonl. `size` keeps the first training rows."""
    changes = [f"{key.rsplit('.')[-1]}={value}" for key, value in (settings or {}).items()]
    folder = FOLDER / "_".join([name, system, *([str(size)] if size else []), *changes])
    if folder.exists():
        return folder
    draft, config = FOLDER / f"{folder.name}.draft", read_config(Path(CONFIGS[system]))
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    corpus = write_corpus(corpora, name, "train", size)
    config["paths"].update(
        train=str(corpus), dev=str(write_corpus(corpora, name, "dev", size and 1000))
    )
    config["nlp"]["lang"] = get_lang(name)
    if system == "paper" and name != RUSSIAN:
        config["paths"].update(word_vectors="vocab")
        config["initialize"] = {"vectors": "en_core_web_lg"}
    elif system != "paper" and name == RUSSIAN:
        config["components"]["sif_vectorizer"] = {"source": RUSSIAN_TABLE}
    fit_schedule(config, list(DocBin().from_disk(corpus).get_docs(spacy.Vocab())))
    log = {"@loggers": "spacy.ConsoleLogger.v3", "progress_bar": None}
    config["training"]["logger"] = {**log, "output_file": str(draft / "log.jsonl")}
    for key, value in (settings or {}).items():
        set_dot_to_object(config, key, value)
    train(init_nlp(config), draft, stdout=sys.stderr)
    shutil.rmtree(draft / "model-last")
    return draft.rename(folder)


def load_trained(corpora: Corpora, name: str, system: str) -> Language:
    return spacy.load(train_once(corpora, name, system) / "model-best")


def rank_with_spancat(nlp: Language) -> Ranking:
    nlp.get_pipe("spancat").cfg["threshold"] = 0.02

    def rank(texts: list[str]) -> list[list[tuple[str, float]]]:
        groups = [(doc, doc.spans[KEY]) for doc in nlp.pipe(texts, batch_size=32)]
        return [
            _order(zip([span.text for span in group], group.attrs["scores"], strict=True))
            for _, group in groups
        ]

    return rank


def rank_with_list(corpora: Corpora, name: str) -> Ranking:
    """The training phrases that a text holds, by the share of their texts that label them."""
    texts, phrases = read_split(corpora, name, "train")
    nlp = spacy.blank(get_lang(name))
    labelled = Counter(phrase.lower() for own in phrases for phrase in own)
    matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
    matcher.add(KEY, list(nlp.pipe(labelled)))

    def find(texts: list[str]) -> list[set[str]]:
        return [
            {span.text.lower() for span in matcher(doc, as_spans=True)} for doc in nlp.pipe(texts)
        ]

    held = Counter(phrase for own in find(texts) for phrase in own)
    return lambda texts: [
        _order((phrase, labelled[phrase] / (held[phrase] + 1)) for phrase in own)
        for own in find(texts)
    ]


def _order(scored: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
    best = {phrase.lower(): float(score) for phrase, score in sorted(scored, key=itemgetter(1, 0))}
    return sorted(best.items(), key=itemgetter(1, 0), reverse=True)[:10]
