from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from spacy.tokens import Doc

from ...core.annotations import get_user_data_key, set_scored_spans
from ...core.errors import TextsimError
from ...core.links import Provider
from ...core.storage import pack, unpack
from ...core.threads import map_in_threads
from ...tables.chinese import join_words
from ...tables.frequencies import count_words, list_shares, load_frequencies
from ...tables.splitter import Words, measure_lengths
from ...tables.table import Table, cut_batches
from ...tables.weighted import pool_weighted
from ...text.cleaning.cleaner import Cleaner
from ..examples import Examples
from ..extensions import register_filter_extension
from ..fitted import FittedOnClasses
from ..labels import LabelledTexts
from .variance import WordScores

if TYPE_CHECKING:
    from .word_counts import WordScorer

CLASS_WORDS = 20


@dataclass(frozen=True)
class FilterSettings:
    frequencies: str
    smoothing: float
    pseudo_count: float
    powers: Sequence[float]
    cut_rates: Sequence[float]
    min_gain: float
    min_dev_texts: int
    rbf_probe: dict[str, float] | None
    seed: int

    def __post_init__(self) -> None:
        rates = list(self.cut_rates)
        if not rates or rates != sorted(rates) or not 0 <= rates[0] <= rates[-1] <= 1:
            raise TextsimError(f"`cut_rates` must rise from 0 to at most 1, not be {rates}.")
        if not self.powers or min(*self.powers, self.pseudo_count) < 0 or self.smoothing <= 0:
            raise TextsimError(
                "`powers` and `pseudo_count` must be 0 or more, and `smoothing` above 0."
            )
        if self.rbf_probe is not None and set(self.rbf_probe) != {"cost", "gamma"}:
            raise TextsimError("`rbf_probe` must hold a `cost` and a `gamma`.")


class VarianceWordFilter(Provider, FittedOnClasses):
    """Weighs down, or cuts, the words that all classes use alike."""

    role = "word_filter"
    file_name = "filter.safetensors"
    scores: WordScores

    def __init__(
        self,
        name: str,
        *,
        lang: str,
        vectorizer_name: str,
        key: str,
        max_keywords: int,
        settings: FilterSettings,
        raw: bool,
    ) -> None:
        self.name = name
        self.lang = lang
        self.vectorizer_name = vectorizer_name
        self.key = key
        self.writes = f"doc.spans['{key}']"
        self.max_keywords = max_keywords
        self.settings = settings
        self.raw = raw
        self.extension = register_filter_extension(key)
        self.cfg = {}

    @property
    def class_words(self) -> dict[str, list[str]]:
        """The words that mark each class, best first."""
        self.table  # noqa: B018  Says so if the filter is not fitted.
        return self.cfg["class_words"]

    def fit_classes(self, examples: Examples) -> None:
        from ..validation import make_splits
        from .cut_search import search_cut

        data, dev, self.cleaner = examples.data, examples.dev, examples.cleaner
        table, settings, scorer = self._get_linked_table(), self.settings, self._make_scorer(data)
        if dev is not None and len(dev.texts) < min(settings.min_dev_texts, len(data.texts)):
            dev = None  # So few would seldom show a gain, and the folds hold out more.
        choice = search_cut(
            table,
            scorer,
            make_splits(data, dev, self.lang, settings.seed),
            rbf_probe=settings.rbf_probe,
            powers=settings.powers,
            cut_rates=settings.cut_rates,
            min_gain=settings.min_gain,
        )
        self.scores = scorer.score(data.texts, data.targets, choice.cut_rate, choice.power)
        marks = scorer.list_class_words(
            data.texts, data.targets, self.scores, CLASS_WORDS, self.lang
        )
        self.cfg = {
            "table": table.fingerprint,
            "class_words": dict(zip(data.labels, marks, strict=True)),
            "cut": self.scores.cut,
            "cleaner": self.cleaner.to_settings(),
            **choice._asdict(),
        }

    def refit(self, parts: Sequence[LabelledTexts]) -> list[WordScores]:
        """The chosen cut and power with each part's own statistics, for honest validation."""
        scorers = [self._make_scorer(part) for part in parts[:1]] * len(parts)
        return [
            scorer.score(part.texts, part.targets, self.cfg["cut_rate"], self.cfg["power"])
            for scorer, part in zip(scorers, parts, strict=True)
        ]

    def _make_scorer(self, data: LabelledTexts) -> "WordScorer":
        from .word_counts import WordScorer

        settings, splitter = self.settings, self._get_linked_table().splitter
        frequencies = load_frequencies(settings.frequencies, self.lang, data.texts)
        own = count_words(data.texts, self.lang) if settings.frequencies == "wordfreq" else ()
        shares = list_shares(frequencies, own)
        return WordScorer(splitter, shares, settings.smoothing, settings.pseudo_count)

    def weigh(self, words: Words) -> np.ndarray:
        self.table  # noqa: B018
        return self.scores.weigh(words)

    def encode(self, table: Table, texts: Sequence[str]) -> np.ndarray:
        def encode_batch(batch: slice) -> np.ndarray:
            lookup = table.look_up(texts[batch])
            return pool_weighted(lookup, self.weigh(lookup.words))

        parts = map_in_threads(encode_batch, cut_batches(measure_lengths(texts)))
        return np.concatenate([np.empty((0, table.width), np.float32), *parts])

    def annotate(self, docs: Sequence[Doc]) -> None:
        texts = [doc.text for doc in docs]
        words = self.table.splitter.split(texts)
        ranks = self.scores.rank(words)
        is_cut = self.scores.is_cut(ranks)
        if self.scores.cut:
            for doc, (first, stop) in zip(docs, words.ranges.tolist(), strict=True):
                self._mark(doc, words.offsets[first:stop], is_cut[first:stop])
        weights = np.where(is_cut, 0, np.append(self.scores.variance_weights, 0)[ranks])
        # A word of the wrapping is no keyword.
        for row, draft in self.cleaner.unwrap(texts):
            own = slice(*words.ranges[row])
            weights[own] *= np.isin(words.offsets[own, 0], draft.find_offsets()[0])
        joined, starts = join_words(texts, words, self.lang)
        self._set_keywords(docs, texts, joined, np.add.reduceat(weights, starts).tolist())

    def _set_keywords(
        self, docs: Sequence[Doc], texts: list[str], words: Words, weights: list[float]
    ) -> None:
        offsets, hashes = words.offsets.tolist(), words.hashes.tolist()
        for doc, text, (first, stop) in zip(docs, texts, words.ranges.tolist(), strict=True):
            found: dict[int, list[Any]] = {}
            for word in range(first, stop):
                if weights[word] and text[offsets[word][0]].isalnum():
                    found.setdefault(hashes[word], [0.0, word])[0] += weights[word]
            spans: dict[Any, float] = {}
            for score, word in sorted(found.values(), key=lambda entry: -entry[0]):
                if len(spans) < self.max_keywords:
                    start, end = offsets[word]
                    spans.setdefault(doc.char_span(start, end, alignment_mode="expand"), score)
            set_scored_spans(doc, self.key, list(spans), list(spans.values()))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self.table  # noqa: B018
        names = "hashes", "variances", "variance_weights"
        return pack("filter", self.cfg, {name: getattr(self.scores, name) for name in names})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.cfg, arrays = unpack("filter", data)
        self.scores = WordScores(**arrays, cut=self.cfg["cut"], power=self.cfg["power"])
        self.cleaner = Cleaner.from_settings(self.cfg.get("cleaner"))
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        register_filter_extension(self.key)

    def _mark(self, doc: Doc, offsets: np.ndarray, is_cut: np.ndarray) -> None:
        """A token is filtered if all the words that it overlaps are cut."""
        starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).T
        firsts = np.searchsorted(offsets[:, 1], starts, "right")
        stops = np.searchsorted(offsets[:, 0], starts + lengths)
        kept = np.append(0, np.cumsum(~is_cut))
        for start in starts[(stops > firsts) & (kept[stops] == kept[firsts])].tolist():
            doc.user_data[get_user_data_key(self.extension, start)] = True
