import logging
from collections.abc import Iterator
from functools import partial

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training.initialize import init_vocab
from spacy.util import load_model_from_config
from thinc.api import Config

from ..core.errors import TextsimError
from ..nn.configs import find_component, naming_config_errors
from ..vectors.base_pipeline import add_from_config, list_own_components
from ..vectors.job_encoder import NONE, EncoderChoice, JobEncoder
from ..vectors.pipelines import CURE, are_mostly_unknown
from ..vectors.saved_encoder import link_encoder, prepare_training
from ..vectors.sif_vectorizer import SifVectorizer
from ..vectors.trainer import run_training
from .answers import TEXTCATS
from .fitted import FittedOnClasses
from .labels import LabelledTexts
from .sif_classifier import SifClassifier
from .validation import Validation, make_splits

logger = logging.getLogger(__name__)


def train_classes(
    config: Config,
    data: LabelledTexts,
    dev: LabelledTexts | None,
    base: Language | None = None,
    encoder: EncoderChoice = None,
) -> tuple[Language, Validation | None]:
    """The pipeline, and its scores for texts that it had not seen."""
    name = find_component(config, *TEXTCATS, "sif_classifier")
    factory = config["components"][name]["factory"]
    if factory == "textcat" and data.is_multilabel:
        row = data.rows[(data.targets.sum(axis=1) != 1).argmax()] + 1
        raise TextsimError(f"row {row} has several labels or none, and a textcat takes just one.")
    if factory in TEXTCATS and encoder not in (None, NONE):
        raise TextsimError("The config's textcat reads no encoder. Leave out --encoder.")
    base, chosen = prepare_training(config, name, base, NONE if factory in TEXTCATS else encoder)
    train = _train_textcat if factory in TEXTCATS else partial(_fit_classifier, encoder=chosen)
    nlp, validation = train(config, data, dev, base)
    if not (chosen and chosen.is_named) and are_mostly_unknown(nlp, data.texts):
        logger.warning(
            f"The '{nlp.lang}' table lacks these words, so only their spelling counts. {CURE}"
        )
    return nlp, validation


def make_docs(data: LabelledTexts, nlp: Language) -> Iterator[Doc]:
    for text, targets in zip(data.texts, data.targets, strict=True):
        doc = nlp.make_doc(text)
        doc.cats = dict(zip(data.labels, targets.astype(float).tolist(), strict=True))
        yield doc


def _fit_classifier(
    config: Config,
    data: LabelledTexts,
    dev: LabelledTexts | None,
    base: Language | None,
    encoder: JobEncoder | None,
) -> tuple[Language, Validation | None]:
    """These components learn from strings at once, so no Docs and no training loop are needed."""
    config = config.copy()
    with naming_config_errors("The config"):
        nlp, own = _assemble(config, base)
    classifier = nlp.get_pipe(find_component(config, "sif_classifier"))
    assert isinstance(classifier, SifClassifier)
    if encoder:
        classifier.encoder = encoder.component
    for component in map(nlp.get_pipe, own):
        if isinstance(component, SifVectorizer) and component.recipe.needs_corpus:
            component.fit(data.texts)
        elif isinstance(component, FittedOnClasses):
            component.fit_classes(data, dev)
    if encoder:
        classifier.encoder = None
        if classifier.encoder_head:
            link_encoder(nlp, classifier, encoder)
    return nlp, classifier.validation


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
    config: Config, data: LabelledTexts, dev: LabelledTexts | None, base: Language | None
) -> tuple[Language, Validation]:
    splits = make_splits(data, dev, str(base.lang if base else config["nlp"]["lang"]), 0, folds=10)
    if not splits:
        raise TextsimError("There are too few texts to hold some out. Add more, or give --dev.")
    training, held_out = splits[0]
    nlp = run_training(config, partial(make_docs, training), partial(make_docs, held_out), base)
    scores = [[doc.cats[label] for label in data.labels] for doc in nlp.pipe(held_out.texts)]
    return nlp, Validation(np.array(scores), held_out.targets)
