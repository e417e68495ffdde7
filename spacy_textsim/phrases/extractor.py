"""Keyphrases from whatever a pipeline has."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..core.progress import track
from ..core.texts import Text, get_strings
from ..vectors.job_encoder import EncoderChoice, choose_encoder, lend_table
from ..vectors.pipelines import find_vectorizer
from .factories import make_keyphrase_ranker
from .keyphrase import KEY
from .keyphrase_ranker import KeyphraseRanker
from .reordering import extract_with_encoder

DOCS_AT_ONCE = 128
_TAGS = {"token.pos", "token.tag"}
_UNNEEDED = {"ner", "lemmatizer", "textcat", "textcat_multilabel", "sif_vectorizer"}


def list_keyphrases(
    nlp: Language, texts: Iterable[Text], encoder: EncoderChoice = None
) -> list[list[str]]:
    """Each text's phrases, best first: by the pipeline's tagger or ranker, else a new ranker.

    A ranker is given tags if the pipeline sets them. The pipeline is left unchanged. The embedded
    encoder is read only if it is asked for.
    """
    strings = get_strings(texts)
    chosen = choose_encoder(nlp, encoder)
    if chosen and not chosen.is_named and encoder is None:
        chosen = None
    extractor = _find_extractor(nlp) or make_ranker(lend_table(nlp, chosen))
    extract = partial(extract_with_encoder, extractor, chosen) if chosen else extractor.extract
    sets_tags = any(_TAGS.intersection(nlp.get_pipe_meta(name).assigns) for name in nlp.pipe_names)
    batches: Iterable[list[Any]] = [strings]
    if sets_tags and isinstance(extractor, KeyphraseRanker):
        batches = minibatch(track(_tag(nlp, strings), "Tagging", len(strings)), DOCS_AT_ONCE)
    return [[phrase.text for phrase in phrases] for batch in batches for phrases in extract(batch)]


def make_ranker(nlp: Language, **settings: Any) -> KeyphraseRanker:
    """A ranker on the pipeline's table, which is not added to the pipeline."""
    # `create_pipe` would take longer to check the config than the ranker takes for a few texts.
    defaults = nlp.get_factory_meta("keyphrase_ranker").default_config or {}
    ranker = make_keyphrase_ranker(nlp, "keyphrase_ranker", **{**defaults, "key": "", **settings})
    ranker.vectorizer = find_vectorizer(nlp)
    return ranker


def _find_extractor(nlp: Language) -> Any:
    """The one that writes the usual span group, else the first tagger, else the first ranker."""
    found: list[Any] = [
        pipe
        for factory in ("keyphrase_tagger", "keyphrase_ranker")
        for name, pipe in nlp.pipeline
        if nlp.get_pipe_meta(name).factory == factory
    ]
    return min(found, key=lambda pipe: pipe.key != KEY, default=None)


def _tag(nlp: Language, texts: list[str]) -> Iterator[Doc | str]:
    """A text that is too long for the pipeline goes without tags."""
    unneeded = [
        name
        for name, pipe in nlp.pipeline
        if hasattr(pipe, "writes") or nlp.get_pipe_meta(name).factory in _UNNEEDED
    ]
    fitting = (text for text in texts if len(text) <= nlp.max_length)
    docs = nlp.pipe(fitting, disable=unneeded, batch_size=DOCS_AT_ONCE)
    for text in texts:
        yield next(docs) if len(text) <= nlp.max_length else text
