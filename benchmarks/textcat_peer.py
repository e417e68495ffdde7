"""spaCy's own `textcat` ensemble, as its factory sets it up, with en_core_web_lg's vectors."""

import random
import time
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.training import Example
from spacy.util import fix_random_seed, minibatch
from thinc.api import Adam

from .corpora import Corpora

EPOCHS = 14
BATCH_SIZE = 64


def load_textcat(corpora: Corpora, name: str) -> tuple[Language, float]:
    """The pipeline at its best epoch and the CPU seconds of its training, which is done once."""
    folder = Path("training", f"textcat_{name}")
    nlp = spacy.blank("en")
    nlp.vocab.vectors = spacy.load("en_core_web_lg").vocab.vectors
    embed = {"include_static_vectors": True}
    nlp.add_pipe("textcat", config={"model": {"tok2vec": {"embed": embed}}})
    if not (folder / "meta.json").is_file():
        start = time.process_time()
        _train(nlp, *corpora.read_classes(name, "train"))
        nlp.meta["training_seconds"] = time.process_time() - start
        folder.parent.mkdir(exist_ok=True)
        nlp.to_disk(folder, exclude=["vocab"])
    nlp.from_disk(folder, exclude=["vocab"])
    return nlp, nlp.meta["training_seconds"]


def _train(nlp: Language, texts, labels) -> None:
    fix_random_seed(0)
    textcat, blank = nlp.get_pipe("textcat"), dict.fromkeys(sorted(set(labels.tolist())), 0.0)
    examples = [
        Example.from_dict(doc, {"cats": {**blank, label: 1.0}})
        for doc, label in zip(nlp.tokenizer.pipe(texts), labels.tolist(), strict=True)
    ]
    random.shuffle(examples)
    dev, train = examples[: len(examples) // 10], examples[len(examples) // 10 :]
    textcat.initialize(lambda: train, nlp=nlp)
    optimizer = Adam(0.003, L2=0.01, use_averages=True)
    wanted = [textcat.labels.index(max(e.y.cats, key=e.y.cats.get)) for e in dev]
    best = (-1.0, b"")
    for _ in range(EPOCHS):
        random.shuffle(train)
        for batch in minibatch(train, BATCH_SIZE):
            textcat.update(batch, drop=0.1, sgd=optimizer)
        with nlp.use_params(optimizer.averages):
            accuracy = (textcat.predict([e.x for e in dev]).argmax(axis=1) == wanted).mean()
            best = max(best, (accuracy, textcat.model.to_bytes()))
    textcat.model.from_bytes(best[1])
