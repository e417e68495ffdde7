from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import TextsimError
from ..features.pairs import DEFAULT_LABEL, join_pair, name_labels
from ..features.splits import draw_groups, number_copies

DEV_SHARE = 0.1


@dataclass(frozen=True)
class LabelledPairs:
    pairs: Sequence[tuple[str, str]]
    targets: np.ndarray  # (pairs, 1 or 2), from `LabelScale.to_targets`

    def __len__(self) -> int:
        return len(self.pairs)

    def take(self, positions: np.ndarray) -> "LabelledPairs":
        return LabelledPairs([self.pairs[at] for at in positions], self.targets[positions])

    def hold_out(self, seed: int = 0) -> tuple["LabelledPairs", "LabelledPairs"]:
        """Train and dev. Pairs with the same first text stay on one side, if there are enough."""
        if len(self) >= 1 / DEV_SHARE:
            classes = self.targets[:, 0] > self.targets[:, 0].mean()
            for groups in (number_copies(first for first, _ in self.pairs), np.arange(len(self))):
                is_dev = draw_groups(groups, DEV_SHARE, classes, seed)
                is_mixed = set(classes[is_dev]) == set(classes[~is_dev])
                if is_mixed and groups.max() + 1 >= 1 / DEV_SHARE:
                    return self.take(np.flatnonzero(~is_dev)), self.take(np.flatnonzero(is_dev))
        raise TextsimError(
            f"{len(self)} pairs are too few to hold some out. Give at least {1 / DEV_SHARE:.0f}, "
            "with two paraphrases and two other pairs, or a --dev file."
        )

    def make_docs(self, nlp: Language, key: str = DEFAULT_LABEL) -> Iterator[Doc]:
        for pair, targets in zip(self.pairs, self.targets.tolist(), strict=True):
            doc = nlp.make_doc(join_pair(*pair))
            doc.cats = dict(zip(name_labels(key), targets, strict=False))
            yield doc
