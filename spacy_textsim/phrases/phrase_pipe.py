"""The steps around finding phrases, which the ranker and the tagger share."""

from collections.abc import Iterable, Sequence

from spacy.tokens import Doc, Span

from ..core.annotations import set_scored_spans
from ..core.pipes import BatchPipe
from ..core.texts import Text, get_strings, list_texts
from ..text.cleaning.cleaner import RAW, Cleaner
from .keyphrase import LABEL, Keyphrase, Stretches
from .passages import Passage, read_passages
from .word_lists import WordLists, put_first


class PhrasePipe(BatchPipe):
    max_batch_size = 256

    def __init__(self, name: str, key: str, raw: bool, word_lists: WordLists) -> None:
        self.name = name
        self.key = key
        self.writes = f"doc.spans['{key}']"
        self.raw = raw
        self.word_lists = word_lists
        self.own_cleaner = Cleaner()

    @property
    def cleaner(self) -> Cleaner:
        return RAW if self.raw else self.own_cleaner

    @property
    def limit(self) -> int:
        """The most phrases for a text."""
        raise NotImplementedError

    def find(
        self,
        given: Sequence[Text],
        passages: Sequence[Passage],
        barred: Stretches,
        limit: int,
    ) -> list[list[Keyphrase]]:
        """Each passage's best phrases that touch none of its barred stretches."""
        raise NotImplementedError

    def extract(self, texts: Iterable[Text]) -> list[list[Keyphrase]]:
        """List the key phrases of texts.

        texts: Strings, Docs or Spans, which stay unchanged. A ranker uses their tags, if any.
        RETURNS: For each text a list of `Keyphrase`, best first.
        RAISES: An item is not a text, the table is missing, or a tagger is not trained.
        """
        return self.predict(list_texts(texts))

    def predict(self, docs: Sequence[Text]) -> list[list[Keyphrase]]:
        originals = get_strings(docs)
        passages = read_passages(self.cleaner, originals)
        kept, barred = self.word_lists.find([passage.text for passage in passages])
        found = self.find(docs, passages, barred, self.limit)
        found = finish_phrases(passages, kept, found, self.limit)
        return [
            [one._replace(text=text[one.start : one.end]) for one in own] if passage.traced else own
            for text, passage, own in zip(originals, passages, found, strict=True)
        ]

    def set_annotations(self, docs: Sequence[Doc], found: Sequence[list[Keyphrase]]) -> None:
        for doc, phrases in zip(docs, found, strict=True):
            # Two phrases may lie in one token, as in "boilers(gas)".
            spans: dict[str, tuple[Span, float]] = {}
            for phrase in phrases:
                span = doc.char_span(phrase.start, phrase.end, LABEL, alignment_mode="expand")
                if span is not None:
                    spans.setdefault(span.text, (span, phrase.score))
            scored = spans.values()
            set_scored_spans(doc, self.key, [one[0] for one in scored], [one[1] for one in scored])

    def annotate(self, docs: Sequence[Doc]) -> None:
        self.set_annotations(docs, self.predict(docs))


def finish_phrases(
    passages: Sequence[Passage],
    kept: Stretches,
    found: Iterable[list[Keyphrase]],
    limit: int,
) -> list[list[Keyphrase]]:
    """The phrases to keep come first, and all offsets point into the original texts."""
    return [
        passage.restore((put_first(passage.text, own, phrases) if own else phrases)[:limit])
        if own or passage.traced or len(phrases) > limit
        else phrases
        for passage, own, phrases in zip(passages, kept, found, strict=True)
    ]
