"""The configs of SEAN's paper, trained on questions that are parsed already.

Predictions are kept under cache/, so an interrupted workflow goes on where it stopped.
"""

import hashlib
import os
import random
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
from spacy.training import Example
from spacy.util import fix_random_seed, load_config, load_model_from_config, registry

from .corpora import Corpora
from .questions import Labelled, read_parsed, split_train

CACHE = Path("cache", "paper003")
SEEDS = int(os.environ.get("TEXTSIM_SEEDS", 5))
# Ten texts a class are learned in fewer steps.
FEW_SHOT_STEPS = 150
TUNING_TEXTS = 1500
_THESAURI: dict = {}
_VOCAB = spacy.blank("en").vocab


class System(NamedTuple):
    config: str
    overrides: tuple[tuple[str, object], ...] = ()

    def change(self, component: str, **settings) -> "System":
        added = [(f"components.{component}.{name}", value) for name, value in settings.items()]
        return System(self.config, (*self.overrides, *added))

    def read_config(self):
        """Without the parser's components."""
        path = Path("configs", f"{self.config}.cfg")
        config = load_config(path)
        for place, value in self.overrides:
            _, component, setting = place.split(".", 2)
            settings = config["components"][component]
            settings.get("model", settings)[setting] = value
        own = {name: part for name, part in config["components"].items() if "factory" in part}
        config["components"], config["nlp"]["pipeline"] = own, list(own)
        return config


class Outcome(NamedTuple):
    """Probabilities for the test texts and, after training on all texts, for those with typos."""

    labels: np.ndarray
    test: np.ndarray
    typos: np.ndarray
    truths: np.ndarray
    expansion_share: float
    expansion_size: float

    def predict(self, split: str = "test") -> np.ndarray:
        return self.labels[getattr(self, split).argmax(axis=1)]

    def measure_accuracy(self, split: str = "test") -> float:
        return 100 * float(np.mean(self.predict(split) == self.truths))


def get_outcomes(corpora: Corpora, system: System, name: str, few: bool) -> list[Outcome]:
    return [get_outcome(corpora, system, name, few, seed) for seed in range(SEEDS)]


def get_outcome(corpora: Corpora, system: System, name: str, few: bool, seed: int) -> Outcome:
    if system.config == "sean" and name == "trec":
        system = system.change("textcat", text_vector_dropout=0.5)  # Better on held-out texts.
    digest = hashlib.sha256(system.read_config().to_str().encode()).hexdigest()[:8]
    path = CACHE / f"{system.config}_{name}_{'few' if few else 'whole'}_{seed}_{digest}.npz"
    if not path.is_file():
        outcome = _measure(corpora, system, name, few, seed)
        CACHE.mkdir(parents=True, exist_ok=True)
        np.savez(path, **outcome._asdict())
    return Outcome(**np.load(path))


def build(system: System) -> spacy.Language:
    config = system.read_config()
    nlp = load_model_from_config(config, vocab=_VOCAB, auto_fill=True)
    vectorizer = nlp.get_pipe("sif_vectorizer")
    if vectorizer.recipe.table == "vocab":
        vectorizer.table = _build_word_table(vectorizer.recipe)
    if nlp.has_pipe("semantic_unit_expander"):
        # Runs share what they have looked up.
        expander = nlp.get_pipe("semantic_unit_expander")
        key = vectorizer.recipe, expander.settings
        expander._thesaurus = _THESAURI.setdefault(key, expander.thesaurus)
    return nlp


def annotate(nlp: spacy.Language, data: Labelled) -> Labelled:
    """Run all but the classifier, in place."""
    for _, component in nlp.pipeline[:-1]:
        component.annotate(data.docs)
    return data


def fit(nlp: spacy.Language, train: Labelled, dev: Labelled, seed: int, steps: int | None = None):
    """The classifier, and a function from Docs to its probabilities."""
    name, classifier = nlp.pipeline[-1]
    if name == "textcat":
        _train_network(nlp, train, dev, seed, steps)
        return classifier, classifier.predict
    held_out = dev.docs, dev.labels.tolist()
    if len(train.docs) > TUNING_TEXTS:
        # An SVM's time grows with the square of the texts, so its settings are chosen on a part.
        firsts = np.unique(train.labels, return_index=True)[1]
        part = train.take(np.union1d(firsts, range(TUNING_TEXTS)))
        classifier.fit(part.docs, part.labels.tolist(), dev=held_out)
        classifier.choices = {key: [classifier.cfg[key]] for key in classifier.choices}
    classifier.fit(train.docs, train.labels.tolist(), dev=held_out)
    return classifier, classifier.predict_probabilities


@cache
def read_set(corpora: Corpora, name: str, split: str, typos: bool = False) -> Labelled:
    return read_parsed(corpora, name, split, _VOCAB, typos)


@lru_cache(2)
def _build_word_table(recipe):
    return recipe.build(spacy.load("en_core_web_lg").vocab, "en", None)


@cache
def _split(corpora: Corpora, name: str, seed: int, few: bool) -> tuple[Labelled, Labelled]:
    return split_train(read_set(corpora, name, "train"), seed, few)


def _measure(corpora: Corpora, system: System, name: str, few: bool, seed: int) -> Outcome:
    nlp = build(system)
    parts = *_split(corpora, name, seed, few), read_set(corpora, name, "test")
    train, dev, test = (annotate(nlp, part) for part in parts)
    classifier, predict = fit(nlp, train, dev, seed, FEW_SHOT_STEPS if few else None)
    typos = [] if few else predict(annotate(nlp, read_set(corpora, name, "test", True)).docs)
    scores = predict(test.docs), typos, test.labels
    chosen = (classifier.cfg.get(f"expansion_{what}", 0) for what in ("share", "size"))
    return Outcome(np.array(classifier.labels), *scores, *chosen)


def _train_network(nlp, train: Labelled, dev: Labelled, seed: int, steps: int | None) -> None:
    """The config's [training], without spaCy's copying, scoring and saving."""
    fix_random_seed(seed)
    settings, textcat = nlp.config["training"], nlp.get_pipe("textcat")
    optimizer = registry.resolve({"optimizer": settings["optimizer"]})["optimizer"]
    blank = dict.fromkeys(np.unique(train.labels).tolist(), 0.0)
    for doc, label in zip(train.docs + dev.docs, [*train.labels, *dev.labels], strict=True):
        doc.cats = {**blank, label: 1.0} if label in blank else blank
    examples, size = [Example(doc, doc) for doc in train.docs], settings["batcher"]["size"]
    textcat.initialize(lambda: examples, nlp=nlp)
    stream = (eg for _ in iter(int, 1) for eg in random.sample(examples, len(examples)))
    steps, best = steps or settings["max_steps"], (-1.0, 0, b"")
    for step in range(1, steps + 1):
        textcat.update(list(islice(stream, size)), drop=settings["dropout"], sgd=optimizer)
        if step == steps or not step % settings["eval_frequency"]:
            with textcat.model.use_params(optimizer.averages):
                guesses = np.array(textcat.labels)[textcat.predict(dev.docs).argmax(axis=1)]
                best = max(best, (np.mean(guesses == dev.labels), -step, textcat.model.to_bytes()))
            if step + best[1] >= settings["patience"]:
                break
    model = textcat.model.from_bytes(best[2])
    model.attrs["calibrate"](model, [Example(doc, doc) for doc in dev.docs], textcat.labels)
