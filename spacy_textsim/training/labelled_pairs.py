from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import TextsimError
from ..features.pairs import DEFAULT_LABEL, join_pair, name_labels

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
        if len(self) < 1 / DEV_SHARE:
            raise TextsimError(
                f"{len(self)} pairs are too few to hold some out. Give at least "
                f"{1 / DEV_SHARE:.0f}, or a --dev file."
            )
        numbers: dict[str, int] = {}
        firsts = np.array([numbers.setdefault(first, len(numbers)) for first, _ in self.pairs])
        groups = firsts if len(numbers) >= 1 / DEV_SHARE else np.arange(len(self))
        ranks = np.random.default_rng(seed).permutation(groups.max() + 1)
        is_dev = ranks[groups] < round(DEV_SHARE * len(ranks))
        return self.take(np.flatnonzero(~is_dev)), self.take(np.flatnonzero(is_dev))

    def make_docs(self, nlp: Language, key: str = DEFAULT_LABEL) -> Iterator[Doc]:
        for pair, targets in zip(self.pairs, self.targets.tolist(), strict=True):
            doc = nlp.make_doc(join_pair(*pair))
            doc.cats = dict(zip(name_labels(key), targets, strict=False))
            yield doc
