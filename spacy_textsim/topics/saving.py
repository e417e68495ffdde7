"""Topics in a pipeline: finding those that one holds, and making one that holds them."""

from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import cast

from spacy.language import Language
from spacy.util import load_config

from ..core.errors import TextsimError
from ..core.names import free_name
from ..core.storage import unpack
from ..vectors.job_encoder import lend_table
from ..vectors.pipelines import ensure_vectorizer
from ..vectors.saved_encoder import link_encoder
from ..vectors.sentence_encoder import SentenceEncoder
from .findings import Run
from .model import TopicModel
from .topic_assigner import TopicAssigner
from .view import View

# A pipeline with topics has these of its own.
OWN_FACTORIES = "sif_vectorizer", "sentence_encoder", "topic_assigner"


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


def check_nothing_lost(run: Run, folder: Path) -> None:
    """A run may replace an earlier pipeline, but not the training or the edits that it holds."""
    components = {}
    with suppress(OSError, ValueError):
        components = load_config(folder / "config.cfg").get("components", {})
    lost = [
        f"the component '{name}'"
        for name, settings in components.items()
        if settings.get("factory") not in OWN_FACTORIES and name not in run.nlp.component_names
    ]
    is_afresh = not (run.has_saved_topics or run.model.is_edited)
    if is_afresh and any(map(_holds_edits, folder.glob(f"*/{TopicAssigner.file_name}"))):
        lost.insert(0, "its edited topics")
    if lost:
        raise TextsimError(
            f"{folder}: saving here would delete {lost[0]}. Start from that pipeline, with "
            f"--model {folder}, or name another folder."
        )


def _holds_edits(file: Path) -> bool:
    with suppress(TextsimError):  # A damaged file has nothing to lose.
        settings, arrays = unpack("topic_assigner", file.read_bytes())
        return bool(arrays) and TopicModel.from_state(settings, arrays).is_edited
    return False
