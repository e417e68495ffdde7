"""Fitting the classifier's head, with its settings chosen on held-out texts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...core.progress import track
from ...core.threads import map_in_threads
from ...tables.table import Table
from ..filter.variance import WordScores
from ..labels import LabelledTexts
from ..validation import Split, Validation, is_better, sample
from ..verdicts import Verdicts
from .base import Expand, Head, Settings, adapt, make_batch

# A setting leaves its usual value only for a gain of this many standard errors.
MIN_GAIN = 1.0
# The time to try a setting grows with texts times classes, and so many tell as much as more.
MAX_TUNING_CLASSES = 160
MAX_BACKGROUND_TEXTS = 300
BACKGROUND_WORDS = 5


@dataclass(frozen=True)
class HeadFitter:
    head: type[Head]
    table: Table
    class_sizes: np.ndarray
    is_multilabel: bool
    expand: Expand | None

    def fit(self, data: LabelledTexts, word_scores: WordScores | None, settings: Settings) -> Head:
        texts, targets, word_scores = data.texts, data.targets, adapt(word_scores, settings)
        additions = self.find_additions(texts, settings)
        if self.head.takes_invented_texts:
            invented, their_targets = invent_examples(self.table, data)
            texts, targets = texts + invented, np.vstack([targets, their_targets])
            if additions is not None:
                additions = np.pad(additions, [(0, len(invented)), (0, 0)])
        return self.head.fit(
            make_batch(self.table, texts, word_scores, additions), targets, settings
        )

    def score(
        self, head: Head, data: LabelledTexts, word_scores: WordScores | None, settings: Settings
    ) -> np.ndarray:
        additions = self.find_additions(data.texts, settings)
        return head.score(
            make_batch(self.table, data.texts, adapt(word_scores, settings), additions)
        )

    def choose_settings(
        self,
        choices: Mapping[str, Sequence[float]],
        splits: Sequence[Split],
        word_scores: Sequence[WordScores | None],
    ) -> tuple[Settings, Validation | None]:
        """Try each setting's values in turn. `word_scores` have not seen the held-out texts."""
        settings = {name: values[0] for name, values in choices.items()}
        if not splits:
            return settings, None
        size = self.head.tuning_size
        sampled = [Split(sample(training, size), sample(held_out)) for training, held_out in splits]
        validate = partial(self._validate, sampled, word_scores)
        others = [(name, value) for name, values in choices.items() for value in values[1:]]
        if others and len(self.class_sizes) > MAX_TUNING_CLASSES:
            tested = np.flatnonzero(sampled[0].held_out.targets.any(axis=0))
            columns = np.random.default_rng(0).permutation(tested)[:MAX_TUNING_CLASSES]
            narrow = [Split(*(side.keep_classes(columns) for side in sampled[0]))]
            if len(columns) > 1:
                fitter = replace(self, class_sizes=self.class_sizes[columns])
                settings = dict(fitter.choose_settings(choices, narrow, word_scores)[0])
            others = []
        best = validate(settings)
        for name, value in track(others, "Choosing settings"):
            if name == "expansion_size" and not settings["expansion_share"]:
                continue
            tried = validate(settings | {name: value})
            if is_better(self.measure(tried), self.measure(best), MIN_GAIN):
                settings[name], best = value, tried
        return settings, best

    def _validate(
        self, splits: Sequence[Split], word_scores: Sequence[WordScores | None], settings: Settings
    ) -> Validation:
        def score(number: int) -> np.ndarray:
            (training, held_out), weights = splits[number], word_scores[number]
            return self.score(self.fit(training, weights, settings), held_out, weights, settings)

        scores = np.vstack(map_in_threads(score, range(len(splits))))
        return Validation(scores, np.vstack([split.held_out.targets for split in splits]))

    def calibrate(self, validation: Validation) -> Verdicts:
        return Verdicts.calibrate(*validation, self.class_sizes, self.is_multilabel)

    def make_verdicts(self, validation: Validation | None) -> Verdicts:
        if validation is None:
            return Verdicts(self.is_multilabel)
        return self.calibrate(validation).add_thresholds(*validation)

    def measure(self, validation: Validation) -> np.ndarray:
        return self.calibrate(validation).measure_likelihoods(*validation)

    def find_additions(self, texts: Sequence[str], settings: Settings) -> np.ndarray | None:
        if self.expand is None or not settings["expansion_share"]:
            return None
        return settings["expansion_share"] * self.expand(texts, int(settings["expansion_size"]))


def invent_examples(table: Table, data: LabelledTexts) -> tuple[list[str], np.ndarray]:
    """Each label's name as a text of its class, and bags of random words as texts of none."""
    names = [re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", label) for label in data.labels]
    named = [column for column, name in enumerate(names) if re.search(r"[^\W\d]{2}", name)]
    tokenizer = table.splitter.tokenizer
    size = tokenizer.get_vocab_size()
    # In a small table, random words would too often be those of a class.
    count = min(len(data), MAX_BACKGROUND_TEXTS, size // 100)
    bags = np.random.default_rng(0).integers(size, size=(count, BACKGROUND_WORDS))
    background = [
        " ".join(filter(str.isalpha, (tokenizer.id_to_token(row) or "" for row in bag)))
        for bag in bags.tolist()
    ]
    targets = np.zeros((len(named) + count, len(names)), bool)
    targets[np.arange(len(named)), named] = True
    return [names[column] for column in named] + background, targets
