import logging
from collections.abc import Iterator
from functools import partial

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Config

from ...core.links import require_link
from ...nn.configs import find_component
from ...tables.saved import load_embedded_table
from ...vectors.content import choose_cleaner
from ...vectors.job_encoder import EncoderChoice, JobEncoder
from ...vectors.pipelines import get_vectorizer
from ...vectors.saved_encoder import link_encoder, prepare_training
from ...vectors.trainer import run_training
from ..architectures import ALIGNMENT_SCORER
from ..docs import DEFAULT_LABEL
from ..paraphrase_scorer import ParaphraseScorer
from .labelled_pairs import LabelledPairs, clean_splits
from .lookalikes import invent_pairs
from .tiers import fit_tiers

logger = logging.getLogger(__name__)

INVENTED_SHARE, MIN_INVENTED = 0.25, 500


def train_pairs(
    config: Config,
    training: LabelledPairs,
    dev: LabelledPairs,
    base: Language | None = None,
    *,
    lookalikes: bool = True,
    encoder: EncoderChoice = None,
    raw: bool = False,
) -> Language:
    name = find_component(config, "paraphrase_scorer")
    base, chosen = prepare_training(config, name, base, encoder)
    cleaner = choose_cleaner(base or Language(), raw, training.texts)
    training, dev = clean_splits(cleaner, training, dev)
    scorer = config["components"][name]
    architecture = scorer.get("model", {}).get("@architectures", ALIGNMENT_SCORER)
    invents = lookalikes and base is not None and architecture == ALIGNMENT_SCORER
    key = scorer.get("key", DEFAULT_LABEL)

    def make_training(nlp: Language) -> Iterator[Doc]:
        return (_add_lookalikes(training, nlp) if invents else training).make_docs(nlp, key)

    nlp = run_training(config, make_training, partial(dev.make_docs, key=key), base)
    scorers = (pipe for _, pipe in nlp.components if isinstance(pipe, ParaphraseScorer))
    trained = next(pipe for pipe in scorers if pipe.key == key)
    _offer_encoder(nlp, trained, dev, chosen)
    fit_tiers(nlp, trained, training, dev)
    trained.cfg["cleaner"] = cleaner.to_settings()
    return nlp


def _offer_encoder(
    nlp: Language, scorer: ParaphraseScorer, dev: LabelledPairs, encoder: JobEncoder | None
) -> None:
    if scorer.encoder_name:
        encoder = JobEncoder(require_link(scorer, "encoder", scorer.name))
    if encoder:
        examples = [Example(nlp.make_doc(doc.text), doc) for doc in dev.make_docs(nlp, scorer.key)]
        if scorer.fit_encoder(examples, nlp, encoder):
            link_encoder(nlp, scorer, encoder)


def _add_lookalikes(given: LabelledPairs, nlp: Language) -> LabelledPairs:
    table = get_vectorizer(nlp).table
    if nlp.lang == "en" and table.fingerprint == load_embedded_table("en").fingerprint:
        return given  # The embedded weights, from which training starts, know them already.
    count = max(int(INVENTED_SHARE * len(given)), MIN_INVENTED)
    invented = dict(invent_pairs(table, str(nlp.lang), given.texts, count))
    logger.info(f"Added {len(invented):,} look-alikes and rewordings, made from the texts.")
    targets = np.outer(list(invented.values()), np.ones(given.targets.shape[1]))
    return LabelledPairs([*given.pairs, *invented], np.vstack([given.targets, targets]))
