from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training.initialize import init_vocab
from spacy.util import load_model_from_config
from thinc.api import Config

from ..core.errors import TextsimError
from ..core.texts import Text, get_strings
from ..io.results import get_row_labels
from ..nn.configs import choose_config, find_component, naming_config_errors
from ..vectors.base_pipeline import add_from_config, list_own_components
from ..vectors.foreign import MULTILINGUAL, Foreign, find_foreign
from ..vectors.job_encoder import NONE, EncoderChoice, JobEncoder
from ..vectors.pipelines import find_vectorizer
from ..vectors.saved_encoder import link_encoder, prepare_training
from ..vectors.sif_vectorizer import SifVectorizer
from ..vectors.trainer import run_training
from .answers import TEXTCATS
from .examples import Examples
from .fitted import FittedOnClasses
from .labels import LabelledTexts, read_columns
from .report import TrainingReport
from .sif_classifier import SifClassifier
from .validation import HeldOut, make_splits


def train_classifier(
    nlp: Language,
    texts: Iterable[Text],
    labels: Iterable[Any],
    *,
    unlabelled: Iterable[Text] = (),
    dev: tuple[Iterable[Text], Iterable[Any]] | None = None,
    encoder: EncoderChoice = None,
    raw: bool = False,
    config: str | PathLike[str] | None = None,
) -> tuple[Language, TrainingReport]:
    """Train a classifier as `textsim train classes` does.

    nlp: The pipeline to build on, such as `spacy.blank("en")`. It stays as it is.
    texts: Strings, Docs or a column of them.
    labels: A label, or a list of labels, for each text. A text without one is unlabelled.
    unlabelled: More texts of the same kind, to learn from without labels.
    dev: A pair of other texts and their labels, to test on. By default, parts of `texts`.
    encoder: As `--encoder`, or your own object.
    raw: Read texts as they stand, in training and later.
    config: A spaCy config file.
    RETURNS: A copy of the pipeline with the trained components, and a `TrainingReport`.
    RAISES: The labels cannot be learned as classes, or most texts are in a language that the model
        does not know.
    """
    settings = choose_config(Path(config) if config else None, "classes.cfg", nlp.lang)
    data, held_out = read_columns(texts, labels, dev)
    trained, report = train_classes(
        settings, data, held_out, deepcopy(nlp), encoder, get_strings(unlabelled), raw=raw
    )
    report.row_labels = get_row_labels(dev[0] if dev else texts)
    return trained, report


def train_classes(
    config: Config,
    data: LabelledTexts,
    dev: LabelledTexts | None,
    base: Language | None = None,
    encoder: EncoderChoice = None,
    unlabelled: Sequence[str] = (),
    *,
    raw: bool = False,
    source: str = "the texts",
) -> tuple[Language, TrainingReport]:
    name = find_component(config, *TEXTCATS, "sif_classifier")
    section = config["components"][name]
    is_textcat = section["factory"] in TEXTCATS
    if section["factory"] == "textcat" and data.is_multilabel:
        row = data.rows[(data.targets.sum(axis=1) != 1).argmax()] + 1
        raise TextsimError(f"row {row} has several labels or none, and a textcat takes just one.")
    if is_textcat and (encoder not in (None, NONE) or unlabelled):
        raise TextsimError(
            "The config's textcat reads no encoder and no unlabelled texts. Leave out --encoder "
            "and --unlabelled."
        )
    base, chosen = prepare_training(config, name, base, NONE if is_textcat else encoder)
    # A textcat reads whole Docs, and nothing could take their wrapping off.
    examples = Examples.read(data, dev, unlabelled, raw=raw or section.get("raw", is_textcat))
    train = _train_textcat if is_textcat else partial(_fit_classifier, encoder=chosen)
    report = train(config, examples, base, source)
    return report.nlp, report


def make_docs(data: LabelledTexts, nlp: Language) -> Iterator[Doc]:
    for text, targets in zip(data.texts, data.targets, strict=True):
        doc = nlp.make_doc(text)
        doc.cats = dict(zip(data.labels, targets.astype(float).tolist(), strict=True))
        yield doc


def _fit_classifier(
    config: Config,
    examples: Examples,
    base: Language | None,
    source: str,
    encoder: JobEncoder | None,
) -> TrainingReport:
    """These components learn from strings at once, so no Docs and no training loop are needed."""
    config = config.copy()
    with naming_config_errors("The config"):
        nlp, own = _assemble(config, base)
    classifier = nlp.get_pipe(find_component(config, "sif_classifier"))
    assert isinstance(classifier, SifClassifier)
    if encoder:
        classifier.encoder = encoder.component
    components = list(map(nlp.get_pipe, own))
    for component in components:
        if isinstance(component, SifVectorizer) and component.recipe.needs_corpus:
            component.fit(examples.data.texts)
    examples, content = examples.screen(classifier.find_foreign, source)
    for component in components:
        if component is classifier:
            held_out = classifier.fit_classes(examples)
        elif isinstance(component, FittedOnClasses):
            component.fit_classes(examples)
    if encoder:
        classifier.encoder = None
        if classifier.encoder_head:
            link_encoder(nlp, classifier, encoder)
    guessed = classifier.cfg["guessed_texts"]
    return TrainingReport(nlp, examples.data, examples.dev, held_out, content, source, guessed)


def _assemble(config: Config, base: Language | None) -> tuple[Language, list[str]]:
    if base is None:
        nlp = load_model_from_config(config, auto_fill=True)
        init_vocab(nlp, vectors=nlp.config.interpolate()["initialize"]["vectors"])
        return nlp, nlp.pipe_names
    own = list_own_components(config, base)
    for name in own:
        add_from_config(base, name, config.interpolate()["components"][name])
    return base, own


def _train_textcat(
    config: Config, examples: Examples, base: Language | None, source: str
) -> TrainingReport:
    with naming_config_errors("The language"):
        judge = base or spacy.blank(config["nlp"]["lang"])
    # What another table will know is not plain until the training has built it.
    has_table = judge.lang == "en" or find_vectorizer(judge)
    examples, content = examples.screen(
        lambda texts: (
            find_foreign(judge, None, texts) if has_table else Foreign(texts, MULTILINGUAL, None)
        ),
        source,
    )
    data = examples.data
    splits = make_splits(data, examples.dev, str(judge.lang), 0, folds=10)
    if not splits:
        raise TextsimError("There are too few texts to hold some out. Add more, or give --dev.")
    training, held_out = splits[0]
    nlp = run_training(config, partial(make_docs, training), partial(make_docs, held_out), base)
    scores = [[doc.cats[label] for label in data.labels] for doc in nlp.pipe(held_out.texts)]
    tested = HeldOut.join([held_out], np.array(scores))
    return TrainingReport(nlp, data, examples.dev, tested, content, source)
