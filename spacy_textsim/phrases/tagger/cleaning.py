"""A tagger learns from what its texts say, and what was labelled is never wrapping."""

from collections.abc import Collection, Sequence
from typing import cast

from spacy.training import Example

from ...text.cleaning.cleaner import RAW, Cleaner, Traced
from ..passages import Passage, read_passages
from .batches import DocMaker
from .measures import list_gold

MAX_LOST_SHARE = 0.005


def learn_cleaner(texts: Sequence[str], phrases: Sequence[Collection[str]]) -> Cleaner:
    """The most thorough cleaner that leaves nearly all of the labelled phrases in their texts."""

    def count_held(cleaner: Cleaner) -> int:
        rows = zip(map(str.lower, cleaner.clean(texts)), phrases, strict=True)
        return sum(phrase.lower() in text for text, own in rows for phrase in own)

    needed = (1 - MAX_LOST_SHARE) * count_held(RAW)
    return next(
        (one for one in (Cleaner.learn(texts), Cleaner()) if count_held(one) >= needed), RAW
    )


def clean_examples(
    examples: Sequence[Example], cleaner: Cleaner, make_docs: DocMaker, key: str
) -> list[Example]:
    passages = read_passages(cleaner, [example.text for example in examples])
    return [
        example if passage.traced is None else _move_spans(example, passage, make_docs, key)
        for example, passage in zip(examples, passages, strict=True)
    ]


def _move_spans(example: Example, passage: Passage, make_docs: DocMaker, key: str) -> Example:
    doc = make_docs.tokenize(passage.text, example.predicted.vocab)
    if key in example.reference.spans:
        gold = [example.predicted[first:stop] for first, stop in list_gold(example, key)]
        starts = cast(Traced, passage.traced).starts
        moved = [starts.searchsorted([span.start_char, span.end_char]).tolist() for span in gold]
        spans = (doc.char_span(a, b, alignment_mode="expand") for a, b in moved if a < b)
        doc.spans[key] = list(filter(None, spans))
    return Example(doc, doc)
