"""What training is given, as the cleaner that it learns reads it."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Self

import numpy as np

from ..core.errors import TextsimError
from ..core.texts import Text, get_string
from ..text.cleaning.cleaner import RAW, Cleaner
from ..vectors.content import Content
from ..vectors.foreign import CURE, Foreign
from .labels import LabelledTexts, name_rows

# Labelled and unlabelled texts together. With more labels than this, guesses add nothing.
MAX_TEXTS_WITH_GUESSES = 10_000
# Fewer unlabelled texts than this for each labelled one are not worth a second training.
MIN_UNLABELLED_SHARE = 0.1

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Examples:
    data: LabelledTexts
    dev: LabelledTexts | None
    unlabelled: list[str]
    cleaner: Cleaner
    originals: Sequence[str]  # of `data.given`
    # Docs among the texts, whose annotations need not be made again.
    sources: Mapping[str, Text] = field(default_factory=dict)

    @classmethod
    def read(
        cls,
        data: LabelledTexts,
        dev: LabelledTexts | None,
        unlabelled: Sequence[str] = (),
        *,
        raw: bool,
        sources: Sequence[Text] = (),
    ) -> Self:
        """The rows that have no label join the unlabelled texts."""
        others = np.setdiff1d(np.arange(len(data.given)), data.rows).tolist()
        if rows := [row for row in others if data.given[row].strip()]:
            logger.info(
                f"{len(rows):,} row(s) without a label ({name_rows(rows)}) are unlabelled texts."
            )
        cleaner = RAW if raw else _learn_cleaner(data, unlabelled)
        said, dev = data.clean(cleaner), dev and dev.clean(cleaner)
        labelled = {*said.texts, *(dev.texts if dev else ())}
        offered = [said.given[row] for row in rows] + cleaner.clean(unlabelled)
        pool = [text for text in dict.fromkeys(offered) if text.strip() and text not in labelled]
        docs = {get_string(text): text for text in sources if not isinstance(text, str)}
        return cls(said, dev, pool, cleaner, data.given, docs)

    def screen(
        self, find_foreign: Callable[[Sequence[str]], Foreign], source: str
    ) -> tuple[Self, Content]:
        """Without the rows in a language that the model does not know. Too many are an error."""
        given = list(self.data.given)
        content = Content(self.originals, given, self.cleaner, find_foreign(given))
        data = _keep_known(self.data, content.foreign, source)
        dev = self.dev and _keep_known(self.dev, find_foreign(self.dev.given), "the dev texts")
        others = find_foreign(self.unlabelled)
        others.check("the unlabelled texts")
        pool = list(compress(self.unlabelled, others.languages == ""))
        return replace(self, data=data, dev=dev, unlabelled=pool), content

    def sample_unlabelled(self) -> list[str]:
        """As many as are worth guessing labels for."""
        count = min(len(self.unlabelled), MAX_TEXTS_WITH_GUESSES - len(self.data))
        if count < MIN_UNLABELLED_SHARE * len(self.data):
            if self.unlabelled:
                logger.info("Left out the unlabelled texts, which add little to so many labels.")
            return []
        rows = np.random.default_rng(0).choice(len(self.unlabelled), count, replace=False)
        return [self.unlabelled[row] for row in rows.tolist()]


def _learn_cleaner(data: LabelledTexts, unlabelled: Sequence[str]) -> Cleaner:
    from .idle_stretches import find_idle_stretches

    cleaner = Cleaner.learn([*data.given, *unlabelled])
    return cleaner.extend(find_idle_stretches(data, cleaner))


def _keep_known(data: LabelledTexts, foreign: Foreign, source: str) -> LabelledTexts:
    """`foreign` is of all the given rows."""
    replace(foreign, texts=data.texts).check(source)
    if foreign.summary:
        logger.warning(f"Left out of {source}: {foreign.summary}")
    if not (known := data.take(np.flatnonzero(foreign.languages[data.rows] == ""))):
        raise TextsimError(f"{source}: {foreign.summary} {CURE}")
    return known
