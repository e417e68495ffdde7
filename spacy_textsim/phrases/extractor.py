"""Keyphrases from whatever a pipeline has."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from ..core.errors import TextsimError
from ..core.progress import track
from ..core.texts import Text, get_strings
from ..io.results import get_row_labels
from ..text.cleaning.cleaner import RAW, Cleaner
from ..vectors.content import Content, choose_cleaner, read_content
from ..vectors.foreign import MULTILINGUAL, Foreign
from ..vectors.job_encoder import EncoderChoice, choose_encoder, lend_table
from ..vectors.pipelines import find_vectorizer
from .factories import make_keyphrase_ranker
from .keyphrase import KEY, Keyphrase, Stretches
from .keyphrase_ranker import KeyphraseRanker
from .passages import Passage, read_passages
from .phrase_pipe import finish_phrases
from .reordering import reorder_phrases
from .result import Keyphrases
from .word_lists import WordLists

DOCS_AT_ONCE = 128
# With an encoder, a ranker offers more phrases than are kept. A tagger's only change their order.
CANDIDATES_A_PLACE = 2
_TAGS = {"token.pos", "token.tag"}
_UNNEEDED = {"ner", "lemmatizer", "textcat", "textcat_multilabel", "sif_vectorizer"}


def find_keyphrases(
    nlp: Language,
    texts: Iterable[Text],
    *,
    top: int | None = None,
    stop_words: Iterable[str] = (),
    keep: Iterable[str] = (),
    encoder: EncoderChoice = None,
    raw: bool = False,
    source: str = "The texts",
) -> Keyphrases:
    """List each text's key phrases, as `textsim keyphrases` does.

    nlp: Its tagger or ranker is used, else a new ranker. It stays unchanged.
    texts: Strings, Docs or a column of them.
    top: The most phrases for a text. By default, the component's `max_phrases`.
    stop_words: Words and phrases that no key phrase may hold, besides the component's own.
    keep: Phrases that are listed first and whole wherever they occur.
    encoder: As `--encoder`. The embedded one is read only if you name it.
    raw: Read the texts as they stand, with markup, quotes and signatures.
    source: What messages and the page call the texts.
    RETURNS: The `Keyphrases`, which can also count them over all the texts.
    RAISES: Most texts are in a language that the model does not know, or `top` is under 1.
    """
    job = _Job(nlp, encoder, top, stop_words, keep)
    strings = get_strings(texts)
    content = job.read(strings, job.choose_cleaner(raw, strings), source)
    return Keyphrases(job.run(content), content, str(nlp.lang), source, get_row_labels(texts))


def list_keyphrases(
    nlp: Language,
    texts: Iterable[Text],
    encoder: EncoderChoice = None,
    *,
    top: int | None = None,
    stop_words: Iterable[str] = (),
    keep: Iterable[str] = (),
    raw: bool = False,
    cleaner: Cleaner | None = None,
) -> list[list[str]]:
    """The same for any part of a file: it learns nothing from the texts, and refuses none.

    `cleaner` is one that has learned from the whole file.
    """
    job = _Job(nlp, encoder, top, stop_words, keep)
    found = job.run(job.read(get_strings(texts), cleaner or job.choose_cleaner(raw), None))
    return [[phrase.text for phrase in phrases] for phrases in found]


class _Job:
    def __init__(
        self,
        nlp: Language,
        encoder: EncoderChoice,
        top: int | None,
        stop_words: Iterable[str],
        keep: Iterable[str],
    ) -> None:
        if top is not None and top < 1:
            raise TextsimError(f"`top` is {top}. Use 1 or more.")
        chosen = choose_encoder(nlp, encoder)
        is_asked_for = chosen and (chosen.is_named or encoder is not None)
        self.nlp, self.encoder = nlp, chosen if is_asked_for else None
        self.pipe: Any = _find_extractor(nlp) or make_ranker(lend_table(nlp, self.encoder))
        self.ranks = isinstance(self.pipe, KeyphraseRanker)
        self.limit = top or self.pipe.limit
        self.word_lists = self.pipe.word_lists.extend(WordLists(stop_words, keep))

    def choose_cleaner(self, raw: bool, file_texts: Sequence[str] = ()) -> Cleaner:
        """A tagger learned what recurs from its training texts."""
        own = RAW if raw else self.pipe.cleaner
        return choose_cleaner(self.nlp, own.is_raw, file_texts) if self.ranks else own

    def read(self, texts: list[str], cleaner: Cleaner, source: str | None) -> Content:
        """Only a whole file, which `source` names, is refused for its language."""
        if not self.ranks and self.pipe.needs_pipeline:  # Another tok2vec may know any language.
            said = cleaner.clean(texts)
            return Content(texts, said, cleaner, Foreign(said, MULTILINGUAL, None))
        return read_content(
            self.nlp, texts, cleaner, self.encoder, refuse=bool(source), source=source or ""
        )

    def run(self, content: Content) -> list[list[Keyphrase]]:
        passages = read_passages(content.cleaner, content.originals, content.texts)
        texts = [passage.text for passage in passages]
        kept, barred = self.word_lists.find(texts)
        known = ["", *(() if self.ranks else self.pipe.cfg.get("languages", ()))]
        for row in np.flatnonzero(~np.isin(content.foreign.languages, known)).tolist():
            texts[row] = ""
        found: Any = list(self._find(texts, barred))
        if self.encoder:
            found = reorder_phrases(self.encoder, texts, found)
        return finish_phrases(passages, kept, found, self.limit)

    def _find(self, texts: list[str], barred: Stretches) -> Iterator[list[Keyphrase]]:
        """A ranker is given tags if the pipeline sets them."""
        limit = self.limit * (CANDIDATES_A_PLACE if self.encoder and self.ranks else 1)
        metas = map(self.nlp.get_pipe_meta, self.nlp.pipe_names)
        batches: Iterable[list[Any]] = [texts]
        if self.ranks and any(_TAGS.intersection(meta.assigns) for meta in metas):
            batches = minibatch(track(_tag(self.nlp, texts), "Tagging", len(texts)), DOCS_AT_ONCE)
        start = 0
        for batch in batches:
            own, start = slice(start, start + len(batch)), start + len(batch)
            yield from self.pipe.find(batch, list(map(Passage, texts[own])), barred[own], limit)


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
