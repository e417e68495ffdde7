"""A topic is named by phrases that are frequent in it, rare elsewhere and near its centre."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from spacy.language import Language

from ..phrases.extractor import make_ranker
from ..tables.weighted import normalize
from ..vectors.remembering import Remembering
from .topic import OTHER_LABEL
from .view import View

PHRASES_A_TOPIC, PHRASES_A_LABEL = 8, 3
SHORTLIST = 40
MAX_CHARACTERS = 1500
MIN_SHARE = 0.1
# The rows that names are drawn from are shared equally among the topics.
NAMING_ROWS, MIN_ROWS_A_TOPIC = 30_000, 300
# A phrase this like an earlier one adds nothing to the name.
MAX_LIKENESS = 0.75
# Several words say more than one, though they recur less. One character says less still.
PHRASE_BONUS = 3
# Once the centre is explained, frequency alone orders the phrases.
MIN_GAIN = 0.05
# So much of the first phrase's merit earns a place beside it.
MIN_MERIT = 0.1

_TOKEN = re.compile(r"[^\W\u2e80-\u9fff]+|\S")


def _space_out(text: str) -> str:
    return f" {' '.join(_TOKEN.findall(text.lower()))} "


class Wording:
    """Some of a topic's rows, to count phrases in."""

    def __init__(self, texts: Sequence[str], rows: np.ndarray, topic_count: int) -> None:
        size = max(MIN_ROWS_A_TOPIC, NAMING_ROWS // topic_count)
        drawn = np.random.default_rng(0).permutation(rows)[:size].tolist()
        self.texts = [texts[row][:MAX_CHARACTERS] for row in drawn]
        self._lines = "".join(f"{_space_out(text)}\n" for text in self.texts)
        # Twice the standard error, which is 0 if every row is counted.
        variance = MIN_SHARE * (1 - MIN_SHARE) * (1 / len(drawn) - 1 / len(rows))
        self.min_share = MIN_SHARE + 2 * variance**0.5

    def measure_share(self, phrase: str) -> float:
        # What follows a line's last match holds the line's end.
        followers = self._lines.split(_space_out(phrase))[1:]
        return sum("\n" in part for part in followers) / len(self.texts)


class Namer:
    def __init__(self, nlp: Language, view: View, mean: np.ndarray) -> None:
        """`mean` is that of the collection's quick vectors."""
        self.ranker = make_ranker(
            nlp, raw=True, verbs=True, max_words=4, max_phrases=SHORTLIST, rarity=0
        )
        self.encode, self.mean = Remembering(view.encode_quickly), mean
        self.stop_words = nlp.Defaults.stop_words
        self._phrases: dict[str, list[str]] = {}

    def name(self, wordings: Sequence[Wording], centres: np.ndarray) -> list[list[str]]:
        """The phrases of each, best first. Topics count alike, whatever their sizes."""
        texts = dict.fromkeys(chain.from_iterable(wording.texts for wording in wordings))
        unread = [text for text in texts if text not in self._phrases]
        for text, found in zip(unread, self.ranker.extract(unread), strict=True):
            # "Tea plan" and "yearly plan" both speak for "plan".
            words = [phrase.text.split() for phrase in found]
            heads = [own[-1] for own in words if len(own[-1]) > 2 and own[-1].isalpha()]
            self._phrases[text] = list(dict.fromkeys([*map(" ".join, words), *heads]))
        counts = list(map(self._count_phrases, wordings))
        overall: Counter[str] = Counter()
        for own in counts:
            overall.update({phrase.lower(): share for phrase, share in own.items()})
        return [
            self._choose(_weigh(own, overall, wording), normalize(centre - self.mean))
            for own, wording, centre in zip(counts, wordings, centres, strict=True)
        ]

    def _count_phrases(self, wording: Wording) -> dict[str, float]:
        """Shares of the rows, less nearly one row, under each phrase's most frequent capitals."""
        spellings = Counter(chain.from_iterable(map(self._phrases.__getitem__, wording.texts)))
        usual: dict[str, str] = {}
        counts: Counter[str] = Counter()
        for phrase, count in spellings.most_common():
            counts[usual.setdefault(phrase.lower(), phrase)] += count
        size = len(wording.texts)
        return {
            phrase: (count - 0.9) / size
            for phrase, count in counts.items()
            if "," not in phrase and phrase.lower() not in self.stop_words
        }

    def _choose(self, merits: dict[str, float], centre: np.ndarray) -> list[str]:
        if not (phrases := list(merits)):
            return []
        vectors = normalize(self.encode(phrases) - self.mean)
        bonuses = [PHRASE_BONUS ** ((" " in phrase) - (len(phrase) == 1)) for phrase in phrases]
        scores = np.sqrt(np.multiply(list(merits.values()), bonuses))
        chosen: list[str] = []
        # "Flights" repeats "flight".
        unexplained, spaced = centre, [_space_out(one).replace("s ", " ") for one in phrases]
        while len(chosen) < PHRASES_A_TOPIC and scores.any():
            best = int((scores * np.maximum(vectors @ unexplained, MIN_GAIN)).argmax())
            chosen.append(phrases[best])
            # The next phrase should say what this one leaves unsaid.
            unexplained = unexplained - vectors[best] * (vectors[best] @ unexplained)
            scores[vectors @ vectors[best] >= MAX_LIKENESS] = 0
            scores[[part in spaced[best] for part in spaced]] = 0
        return chosen


def _weigh(own: dict[str, float], overall: Counter[str], wording: Wording) -> dict[str, float]:
    """How much of the topic holds a phrase, and how much of the phrase is in the topic."""
    shortlist = sorted(own, key=own.__getitem__, reverse=True)[:SHORTLIST]
    shares = {phrase: wording.measure_share(phrase) for phrase in shortlist}
    frequent = [phrase for phrase in shortlist if shares[phrase] >= wording.min_share]
    merits = {
        phrase: own[phrase] * (shares[phrase] / overall[phrase.lower()]) ** 0.5
        for phrase in frequent or sorted(shares, key=shares.__getitem__)[-1:]
    }
    least = MIN_MERIT * max(merits.values(), default=0)
    return {phrase: merit for phrase, merit in merits.items() if merit >= least}


def make_labels(
    phrases: Sequence[Sequence[str]],
    earlier: Iterable[str] = (),
    first: int = 0,
    unit: str = "topic",
) -> list[str]:
    """A label for each, from number `first` on, that no other has and the misfits have not."""
    labels, taken = [], {OTHER_LABEL, *map(str.lower, earlier)}
    for number, own in enumerate(phrases, first):
        choices = [", ".join(own[:length]) for length in range(PHRASES_A_LABEL, PHRASES_A_TOPIC)]
        free = (label for label in choices if label and label.lower() not in taken)
        labels.append(next(free, f"{choices[0]} ({unit} {number})".lstrip()))
        taken.add(labels[-1].lower())
    return labels
