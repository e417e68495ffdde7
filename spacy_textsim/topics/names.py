"""A topic is named by the phrases that are frequent in it, rare elsewhere and near its centre."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from spacy.language import Language

from ..phrases.extractor import make_ranker
from ..tables.weighted import normalize
from .space import TopicSpace

OTHER_LABEL = "other"
PHRASES_A_TOPIC, PHRASES_A_LABEL = 8, 3
SHORTLIST = 40
MAX_CHARACTERS = 1500
# A phrase this like an earlier one adds nothing to the name.
MAX_LIKENESS = 0.75
# Several words say more than one, though they recur less. One character says less still.
PHRASE_BONUS = 3
# Once the centre is explained, frequency alone orders the phrases.
MIN_GAIN = 0.05


def find_topic_phrases(
    nlp: Language, space: TopicSpace, members: Sequence[Sequence[str]]
) -> list[list[str]]:
    """`members` holds some texts of each topic."""
    ranker = make_ranker(nlp, verbs=True, max_words=4, max_phrases=SHORTLIST, rarity=0)
    found = iter(ranker.extract([text[:MAX_CHARACTERS] for text in chain.from_iterable(members)]))
    spellings = [
        Counter(" ".join(phrase.text.split()) for _ in texts for phrase in next(found))
        for texts in members
    ]
    counts = list(map(_merge_spellings, spellings))
    # Topics count alike, whatever their sizes.
    overall: dict[str, float] = {}
    for own, texts in zip(counts, members, strict=True):
        for phrase, count in own.items():
            overall[phrase.lower()] = overall.get(phrase.lower(), 0) + count / len(texts)
    return [
        _choose_phrases(space, own, len(texts), overall, normalize(space.encode(texts).sum(axis=0)))
        for own, texts in zip(counts, members, strict=True)
    ]


def make_labels(phrases: Sequence[Sequence[str]]) -> list[str]:
    """A distinct label for each topic, and never that of the misfits."""
    labels, taken = [], {OTHER_LABEL}
    for number, own in enumerate(phrases):
        label = ", ".join(own[:PHRASES_A_LABEL])
        if not label or label.lower() in taken:
            label = f"{label} (topic {number})".lstrip()
        taken.add(label.lower())
        labels.append(label)
    return labels


def _merge_spellings(spellings: Counter[str]) -> Counter[str]:
    """Counts under each phrase's most frequent capitals."""
    usual: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for phrase, count in spellings.most_common():
        counts[usual.setdefault(phrase.lower(), phrase)] += count
    return counts


def _choose_phrases(
    space: TopicSpace,
    counts: Counter[str],
    size: int,
    overall: dict[str, float],
    centre: np.ndarray,
) -> list[str]:
    # How much of the topic holds the phrase, and how much of the phrase is in the topic.
    merit = {
        phrase: (count - 0.9) / size / overall[phrase.lower()] ** 0.5
        for phrase, count in counts.items()
    }
    phrases = sorted(merit, key=merit.__getitem__, reverse=True)[:SHORTLIST]
    vectors = space.encode(phrases)
    scores = np.sqrt(
        [
            merit[phrase] * PHRASE_BONUS ** ((" " in phrase) - (len(phrase) == 1))
            for phrase in phrases
        ]
    )
    chosen: list[str] = []
    unexplained = centre
    while len(chosen) < PHRASES_A_TOPIC and scores.any():
        best = int((scores * np.maximum(vectors @ unexplained, MIN_GAIN)).argmax())
        chosen.append(phrases[best])
        # The next phrase should say what this one leaves unsaid.
        unexplained = unexplained - vectors[best] * (vectors[best] @ unexplained)
        scores[vectors @ vectors[best] >= MAX_LIKENESS] = scores[best] = 0
    return chosen
