"""Words a second in `nlp.pipe`, tokenising included, beside `ner` trained on the same tweets."""

from collections import deque
from collections.abc import Iterator
from functools import partial

from spacy.language import Language

from .corpora import Corpora
from .measuring import Row, race, time_once
from .tagging_data import ENGLISH, read_split
from .tagging_models import load_trained

ROUNDS, TEXTS_A_ROUND = 5, 2000


def consume(nlp: Language, texts: list[str], batch_size: int) -> None:
    deque(nlp.pipe(texts, batch_size=batch_size), 0)


def run(corpora: Corpora) -> Iterator[Row]:
    texts, trial = read_split(corpora, ENGLISH, "train")[0], read_split(corpora, ENGLISH, "dev")[0]
    works = []
    for system in ("tagger", "ner"):
        nlp = load_trained(corpora, ENGLISH, system)
        consume(nlp, trial[:1000], 256)
        choices = [partial(consume, nlp, batch_size=size) for size in (64, 256, 1000)]
        works.append(min(choices, key=lambda work: time_once(partial(work, trial[:1000]))[0]))
    rounds = [texts[at::ROUNDS][:TEXTS_A_ROUND] for at in range(ROUNDS)]
    ours, theirs = race(works, rounds)
    words = sum(len(text.split()) for part in rounds for text in part) / ROUNDS
    yield Row("keyphrase_tagger, words a second", words / ours, "ner", words / theirs)
