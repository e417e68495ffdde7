from collections.abc import Sequence
from itertools import compress
from typing import cast

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config

from ...core.errors import TextsimError
from ...core.splits import DEV_FOLDS, choose_dev_rows
from ...nn.configs import find_component
from ...nn.table_embed import TABLE_EMBED
from ...tables.near_copies import group_near_duplicates
from ...text.cleaning.cleaner import RAW, Cleaner
from ...vectors.content import choose_cleaner
from ...vectors.pipelines import ensure_vectorizer, find_table, find_vectorizer
from ...vectors.trainer import run_training
from ..keyphrase import KEY
from ..phrase_pipe import PhrasePipe
from .rows import PhraseReader

MIN_EVAL_STEPS = 20
# Further passes only learn the training phrases by heart, and then fewer new ones are found.
MAX_PASSES, MIN_STEPS = 8, 3000


def hold_out(docs: Sequence[Doc], lang: str, source: str) -> tuple[list[Doc], list[Doc]]:
    """Train and dev, with near-duplicates on one side, and phrases on both."""
    has_phrases = np.array([len(doc.spans[KEY]) > 0 for doc in docs])
    if has_phrases.sum() < DEV_FOLDS:
        raise TextsimError(
            f"{source}: {has_phrases.sum()} texts hold their phrases, too few to hold some out. "
            f"Give at least {DEV_FOLDS}, or a --dev file."
        )
    groups = group_near_duplicates([doc.text for doc in docs], lang)
    if len(set(groups[has_phrases].tolist())) < DEV_FOLDS:
        groups = np.arange(len(docs))
    is_dev = choose_dev_rows(groups, has_phrases)
    return list(compress(docs, ~is_dev)), list(compress(docs, is_dev))


def fit_schedule(config: Config, docs: Sequence[Doc]) -> None:
    """Evaluate a small corpus about once a pass, and stop a large one after a few passes."""
    training = config["training"]
    steps = max(sum(map(len, docs)) // training["batcher"]["size"], MIN_EVAL_STEPS)
    training["max_steps"] = min(training["max_steps"], max(MAX_PASSES * steps + 1, MIN_STEPS))
    if steps < training["eval_frequency"]:
        patience = min(max(3 * steps, 10 * MIN_EVAL_STEPS), training["patience"])
        training.update(eval_frequency=steps, patience=patience)


def train_keyphrases(
    config: Config,
    training: Sequence[Doc],
    dev: Sequence[Doc],
    base: Language | None = None,
    cleaner: Cleaner | None = None,
) -> Language:
    """The Docs hold their phrases in the span group "keyphrases". `cleaner` made their texts."""
    config = config.copy()
    name = find_component(config, "keyphrase_tagger")
    tagger = config["components"][name]
    embedding = tagger.get("model", {}).get("tok2vec", {})
    if base is not None and embedding.get("@architectures") == TABLE_EMBED:
        embedding.setdefault("vectorizer", ensure_vectorizer(base).name)
    if tagger.get("key", KEY) != KEY:
        for doc in (*training, *dev):
            doc.spans[tagger["key"]] = list(doc.spans[KEY])
    if cleaner and cleaner.is_raw:
        tagger["raw"] = True
    nlp = run_training(config, lambda nlp: training, lambda nlp: dev, base)
    if cleaner:
        cast(PhrasePipe, nlp.get_pipe(name)).own_cleaner = cleaner
    return nlp


def make_reader(
    config: Config, nlp: Language, columns: Sequence[str] | None, label: str | None, raw: bool
) -> PhraseReader:
    tagger = config["components"][find_component(config, "keyphrase_tagger")]
    is_raw = choose_cleaner(nlp, raw or tagger.get("raw", False)).is_raw
    # A config that brings its own table, or another tok2vec, may know any language.
    embedding = tagger.get("model", {}).get("tok2vec", {}).get("@architectures", TABLE_EMBED)
    own_table = set(config["components"].get("sif_vectorizer", {})) - {"factory"}
    is_checked = embedding == TABLE_EMBED and not own_table
    table = find_table(nlp) if is_checked and (nlp.lang == "en" or find_vectorizer(nlp)) else None
    return PhraseReader(nlp, columns, label, RAW if is_raw else None, table)
