"""Wrong merges, when labelled pairs are shuffled into a file of other sentences."""

import random
import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
from semhash import SemHash

import spacy_textsim as textsim

from .contenders import load_model2vec, make_pipeline
from .measuring import Row

OTHER_SENTENCES = 50_000


@dataclass
class Mixture:
    texts: list[str]
    pairs: list[tuple[str, str, bool, str]]  # with whether they mean the same, and their source
    intents: dict[str, str]

    def count_merges(self, kept_for: dict[str, str]) -> tuple[Counter, Counter]:
        """The right and the wrong ones, by source. `kept_for` maps a duplicate to its kept text."""
        wrong, right = counts = Counter(), Counter()
        for one, other, is_same, source in self.pairs:
            counts[is_same][source] += kept_for.get(one, one) == kept_for.get(other, other)
        wrong["Banking77"] = sum(
            self.intents.get(kept_for.get(text), intent) != intent
            for text, intent in self.intents.items()
        )
        return right, wrong


def mix(labelled, intents, others) -> Mixture:
    pairs = [
        (one, other, bool(is_same), source)
        for source, (listed, labels) in labelled.items()
        for (one, other), is_same in zip(listed, labels, strict=True)
        if re.findall(r"\w+", one.lower()) != re.findall(r"\w+", other.lower())
    ]
    texts = sorted({*(text for pair in pairs for text in pair[:2]), *intents, *others})
    random.Random(0).shuffle(texts)
    return Mixture(texts, pairs, intents)


def grade_to_classes(pairs, grades):
    """From 4, STS calls two texts equivalent; up to 3, they differ in something important."""
    is_clear = (grades >= 4) | (grades <= 3)
    return [pairs[at] for at in np.flatnonzero(is_clear)], grades[is_clear] >= 4


def merge(nlp, texts, **settings):
    pointers = textsim.find_duplicates(nlp, texts, **settings).duplicate_of
    return {text: texts[row] for text, row in zip(texts, pointers, strict=True) if row >= 0}


def run(corpora):
    labelled = {
        "PAWS": corpora.read_pairs("paws_wiki", "test"),
        "MRPC": corpora.read_pairs("mrpc", "test"),
        "STS-B": grade_to_classes(*corpora.read_pairs("stsb_en", "test")),
    }
    intents = dict(zip(*corpora.read_classes("banking77", "test"), strict=True))
    mixture = mix(labelled, intents, corpora.split_sentences()[:OTHER_SENTENCES])
    nlp = make_pipeline()
    right, wrong = mixture.count_merges(merge(nlp, mixture.texts))
    model = load_model2vec(nlp.get_pipe("sif_vectorizer").table)
    result = SemHash.from_records(mixture.texts, model=model).self_deduplicate(threshold=0.9)
    by_default = _count_peer_merges(mixture, result)

    true_count = sum(pair[2] for pair in mixture.pairs)
    ours, theirs = (
        (100 * good.total() / (good.total() + bad.total()), 100 * good.total() / true_count)
        for good, bad in ((right, wrong), by_default)
    )
    yield Row("precision at the default threshold", ours[0], "semhash", theirs[0])
    yield Row("recall at the default threshold", ours[1], "semhash", theirs[1])

    # The peer gets the first threshold at which its recall is no higher than ours.
    for gap in np.geomspace(0.1, 1e-7, 200)[1:]:
        result.rethreshold(1 - gap)
        peer_right, peer_wrong = _count_peer_merges(mixture, result)
        if peer_right.total() <= right.total():
            break
    yield Row("right merges", right.total(), f"semhash at {1 - gap:.4f}", peer_right.total())
    yield Row("wrong merges", wrong.total(), f"semhash at {1 - gap:.4f}", peer_wrong.total())
    for source in wrong:
        yield Row(f"- wrong in {source}", wrong[source], "", peer_wrong[source])


def _count_peer_merges(mixture, result):
    return mixture.count_merges({found.record: found.duplicate_of for found in result.filtered})
