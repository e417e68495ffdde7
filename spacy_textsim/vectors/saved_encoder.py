"""What is trained or indexed with an encoder keeps a copy of it, which no upgrade can change."""

from typing import Any, cast

import spacy
from spacy.language import Language
from thinc.api import Config

from ..core.errors import TextsimError
from ..core.links import get_link, require_link
from ..core.names import free_name
from ..nn.configs import naming_config_errors
from .encoders import EMBEDDED
from .extensions import DEFAULT_ENCODER_KEY
from .job_encoder import (
    NONE,
    EncoderChoice,
    JobEncoder,
    choose_encoder,
    lend_table,
    make_component,
    use_by_default,
)
from .object_encoder import ObjectEncoder
from .sentence_encoder import SentenceEncoder


def prepare_training(
    config: Config, name: str, base: Language | None, encoder: EncoderChoice
) -> tuple[Language | None, JobEncoder | None]:
    """The pipeline to train on top of, and the encoder to offer to the component of that name.

    A config that sets the component's `encoder`, if only to null, has made the choice itself.
    """
    section = config["components"][name]
    if encoder is None and "encoder" in section:
        return base, None
    if section.get("encoder"):
        raise TextsimError(f"The config names an encoder for '{name}'. Leave out --encoder.")
    with naming_config_errors("The language"):
        nlp = base or spacy.blank(config["nlp"]["lang"])
    if chosen := choose_encoder(nlp, encoder):
        chosen.encode(["a"])  # One that cannot run fails before the training, not after it.
        table = config["components"].get("sif_vectorizer", {}).get("table", EMBEDDED)
        if chosen.is_named and nlp.lang != "en" and table == EMBEDDED:
            return lend_table(nlp, chosen, in_place=True), chosen
    return base, chosen


def link_encoder(nlp: Language, user: Any, encoder: JobEncoder) -> None:
    """Name it in a component's `encoder` setting, and add it if the pipeline lacks it.

    The embedded one is added disabled, so that `nlp(text)` pays for it only where there is doubt.
    """
    held = [pipe for _, pipe in nlp.components if isinstance(pipe, SentenceEncoder)]
    same = next((pipe for pipe in held if pipe.network.fingerprint == encoder.fingerprint), None)
    if same is None:
        name = free_name("sentence_encoder", nlp.component_names)
        key = free_name(DEFAULT_ENCODER_KEY, [pipe.key for pipe in held])
        config = {"model": encoder.component.model_name, "key": key}
        added = nlp.add_pipe("sentence_encoder", name, before=user.name, config=config)
        same = cast(SentenceEncoder, added).use(encoder.component)
        if not encoder.is_named:
            nlp.disable_pipe(name)
    elif same.awaits_object:
        same.use(encoder.component)
    user.encoder = same
    user.encoder_name = nlp.get_pipe_config(user.name)["encoder"] = same.name


def get_linked_encoder(
    user: Any, fingerprint: str | None, cure: str | None = None
) -> SentenceEncoder | None:
    """The one that a component was made with, if any. The usual cure is to train it again."""
    if fingerprint is None:
        return None
    if get_link(user, "encoder") is None and user.lang == "en":
        # Whoever copies a pipeline's enabled components to another leaves the embedded one behind.
        embedded = make_component(user.lang, EMBEDDED)
        if embedded.network.fingerprint == fingerprint:
            return embedded
    if user.encoder_name is not None:
        linked = require_link(user, "encoder", user.name)
        if linked.network.fingerprint == fingerprint:
            return linked
    cure = cure or f"run `textsim train {user.train_command} FILE --model PIPELINE -o DIR`"
    raise TextsimError(
        f"'{user.name}' was made with another encoder than it has now. Restore that encoder, "
        f"or {cure}."
    )


def match_encoder(
    saved: SentenceEncoder | None, encoder: EncoderChoice, owner: str, cure: str
) -> JobEncoder | None:
    """What was made with an encoder reads that one or, if the user says so, none."""
    if encoder is None or (saved and encoder == saved.name):
        return use_by_default(saved)
    if encoder == NONE:
        return None
    if saved:
        own, given = saved.network, make_component(saved.lang, encoder).network
        if isinstance(own, ObjectEncoder) and isinstance(given, ObjectEncoder) and given.source:
            own.restore(given.source)  # Refuses an object that gives other vectors.
            return JobEncoder(saved.use(given.source) if saved.awaits_object else saved)
        if own.fingerprint == given.fingerprint:
            return JobEncoder(saved)
    raise TextsimError(f"{owner} was not made with this encoder. Leave out --encoder, or {cure}.")
