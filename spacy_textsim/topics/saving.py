"""Topics in a pipeline: finding those that one holds, and making one that holds them."""

from copy import deepcopy
from typing import cast

from spacy.language import Language

from ..core.errors import TextsimError
from ..core.names import free_name
from ..vectors.job_encoder import lend_table
from ..vectors.pipelines import ensure_vectorizer
from ..vectors.saved_encoder import link_encoder
from ..vectors.sentence_encoder import SentenceEncoder
from .model import TopicModel
from .topic_assigner import TopicAssigner
from .view import View


def find_assigner(nlp: Language) -> TopicAssigner | None:
    """The first that holds topics, else the first."""
    held = [pipe for _, pipe in nlp.components if isinstance(pipe, TopicAssigner)]
    return min(held, key=lambda pipe: pipe.saved is None, default=None)


def make_pipeline(base: Language, model: TopicModel, view: View) -> Language:
    """A copy of the pipeline with all its components, which also holds these topics."""
    if not model.topics:
        raise TextsimError("No topic was found, so there is none to save.")
    # Tables and networks are large and never change, and a user's encoder may not bear copying.
    networks = [pipe.network for _, pipe in base.components if isinstance(pipe, SentenceEncoder)]
    nlp = deepcopy(base, {id(part): part for part in [view.table, *networks]})
    vectorizer = ensure_vectorizer(lend_table(nlp, view.encoder, in_place=True))
    if (assigner := find_assigner(nlp)) is None:
        name = free_name("topic_assigner", nlp.component_names)
        added = nlp.add_pipe("topic_assigner", name, config={"vectorizer": vectorizer.name})
        assigner = cast(TopicAssigner, added)
    assigner.keep(model, view)
    if view.encoder:
        link_encoder(nlp, assigner, view.encoder)
    return nlp
