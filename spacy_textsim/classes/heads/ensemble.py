"""Fitting both heads together, and once more with guessed labels if there are unlabelled texts."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...core.progress import track
from ...vectors.remembering import Encode
from ..filter.variance import WordScores
from ..labels import LabelledTexts
from ..validation import Split, Validation, is_better
from .base import Head, Settings, adapt, make_batch
from .encoder_fitter import EncoderFitter
from .encoder_head import EncoderHead
from .fitter import MIN_GAIN, HeadFitter
from .guesses import guess_labels, link_neighbours

logger = logging.getLogger(__name__)


class Ensemble(NamedTuple):
    settings: Settings
    head: Head
    encoder_heads: list[EncoderHead]  # none, or one for all the texts and then one for each split
    table_validation: Validation | None
    validation: Validation | None
    guessed_texts: int = 0


@dataclass(frozen=True)
class EnsembleFitter:
    fitter: HeadFitter
    encoder_fitter: EncoderFitter | None
    word_scores: Sequence[WordScores | None]  # from all the texts, and then from each split

    def fit(
        self, data: LabelledTexts, splits: Sequence[Split], choices: Mapping[str, Sequence[float]]
    ) -> Ensemble:
        settings, first = self.fitter.choose_settings(choices, splits, self.word_scores[1:])
        head = self.fitter.fit(data, self.word_scores[0], settings)
        if splits and splits[0].training is data:
            dev = splits[0].held_out
            first = Validation(
                self.fitter.score(head, dev, self.word_scores[0], settings), dev.targets
            )
        if self.encoder_fitter is None:
            return Ensemble(settings, head, [], first, first)
        encoder_heads, validation = self.encoder_fitter.fit(data, splits, first)
        return Ensemble(settings, head, encoder_heads, first, validation)

    def learn_from(
        self, texts: list[str], teacher: Ensemble, data: LabelledTexts, splits: Sequence[Split]
    ) -> Ensemble:
        """The teacher stays if the held-out texts clearly lose by the guesses."""
        fitter, settings = self.fitter, teacher.settings
        encode: Encode = fitter.table.encode
        if self.encoder_fitter and teacher.encoder_heads:
            encode = self.encoder_fitter.encode
        links, verdicts = link_neighbours(encode(texts)), fitter.make_verdicts(teacher.validation)
        additions = fitter.find_additions(texts, settings)

        def add_guesses(number: int, known: LabelledTexts) -> LabelledTexts:
            """Each split has its own teacher, which has not seen the held-out labels."""
            weights = self.word_scores[number]
            head = fitter.fit(known, weights, settings) if number else teacher.head
            scores = head.score(
                make_batch(fitter.table, texts, adapt(weights, settings), additions)
            )
            if teacher.encoder_heads:
                teacher.encoder_heads[number].revise(scores, texts, encode)
            rows, targets = guess_labels(scores, verdicts, links, known.targets)
            return known.extend([texts[row] for row in rows.tolist()], targets)

        extended = add_guesses(0, data)
        wider = [
            Split(extended if training is data else add_guesses(number, training), held_out)
            for number, (training, held_out) in enumerate(track(splits, "Guessing labels"), 1)
        ]
        student = self.fit(extended, wider, {name: [value] for name, value in settings.items()})
        before, after = teacher.validation, student.validation
        if before and after and is_better(before.hits, after.hits, MIN_GAIN):
            logger.warning(
                "The unlabelled texts made the held-out answers worse, and were left out."
            )
            return teacher
        return student._replace(guessed_texts=len(extended) - len(data))
