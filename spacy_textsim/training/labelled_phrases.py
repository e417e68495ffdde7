"""The three kinds of keyphrase data, each as Docs with a span group."""

import logging
from collections.abc import Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span

from ..components.keyphrases import KEY, LABEL
from ..errors import TextsimError
from .phrase_alignment import align_phrases

logger = logging.getLogger(__name__)


def make_phrase_docs(
    texts: Sequence[str], phrases: Sequence[Sequence[str]], nlp: Language, source: str
) -> list[Doc]:
    docs, missing = [], []
    for number, (text, listed) in enumerate(zip(texts, phrases, strict=True), 1):
        if len(text) > nlp.max_length:
            raise TextsimError(
                f"{source}: row {number}: the text has over {nlp.max_length:,} characters."
            )
        doc = nlp.make_doc(text)
        found = align_phrases(doc, listed, nlp)
        missing += [(number, one) for one, places in zip(listed, found, strict=True) if not places]
        bounds = sorted({place for places in found for place in places})
        doc.spans[KEY] = [Span(doc, start, end, LABEL) for start, end in bounds]
        docs.append(doc)
    if missing:
        logger.warning(
            f"{source}: {len(missing):,} of {sum(map(len, phrases)):,} phrases are not in their "
            f"texts by form or lemma, such as {missing[0][1]!r:.60} in row {missing[0][0]}."
        )
    return docs


def read_span_docs(path: Path, nlp: Language, key: str | None) -> list[Doc]:
    """The Docs of a .spacy file that have the span group named, "keyphrases", or its only one."""
    try:
        docs = list(DocBin().from_disk(path).get_docs(nlp.vocab))
    except (OSError, ValueError, KeyError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not a DocBin"
        raise TextsimError(f"{path}: cannot read it: {cause}.") from error
    keys = sorted({name for doc in docs for name in doc.spans})
    key = key or (keys[0] if len(keys) == 1 else KEY)
    if key not in keys:
        raise TextsimError(
            f"{path}: no Doc has the span group {key!r}. Name one of {keys} with --label-column."
        )
    docs = [doc for doc in docs if key in doc.spans]
    for doc in docs:
        doc.spans[KEY] = list(doc.spans[key])
    return docs
