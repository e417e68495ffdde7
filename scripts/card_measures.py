"""The scores that a model's card may list. Each gives what it measures, and a value from 0 to 1."""

from pathlib import Path

import numpy as np
import srsly
from spacy.language import Language

import spacy_textsim as textsim
from spacy_textsim.io.options import ReadOptions
from spacy_textsim.io.readers import read_rows
from spacy_textsim.pairs.metrics import measure_pairs
from spacy_textsim.pairs.training.labelled_pairs import read_labelled_pairs
from spacy_textsim.pairs.training.table import measure_table
from spacy_textsim.phrases.extractor import list_keyphrases
from spacy_textsim.vectors.pipelines import get_vectorizer

Score = tuple[str, float]


def similarity(nlp: Language, file: Path) -> Score:
    pairs, _ = read_labelled_pairs(file, ReadOptions(), None, "label")
    return "Spearman of the cosines", measure_table(get_vectorizer(nlp).table, pairs)


def _score_pairs(nlp: Language, file: Path) -> dict[str, float]:
    labelled, _ = read_labelled_pairs(file, ReadOptions(), None, "label")
    return measure_pairs(labelled.targets[:, 0], textsim.compare(nlp, labelled.pairs))


def pairs(nlp: Language, file: Path) -> Score:
    return "accuracy of the scorer", _score_pairs(nlp, file)["accuracy"]


def graded_pairs(nlp: Language, file: Path) -> Score:
    return "Spearman of the scorer", _score_pairs(nlp, file)["spearman"]


def classes(nlp: Language, file: Path) -> Score:
    rows = read_rows(file)
    predicted = nlp.get_pipe("sif_classifier").classify(rows.texts(), abstention=0)
    return "accuracy of the classifier", np.mean(np.array(predicted) == rows.values("label"))


def phrases(nlp: Language, file: Path) -> Score:
    """On lower-cased texts, since case gives the tweets' phrases away."""
    rows = read_rows(file)
    found = list_keyphrases(nlp, [text.lower() for text in rows.texts()])
    gold = [{phrase.lower() for phrase in listed} for listed in rows.values("keyphrases")]
    hits = sum(len(wanted.intersection(own)) for wanted, own in zip(gold, found, strict=True))
    return "F1 of the tagger", 2 * hits / sum(map(len, [*found, *gold]))


def held_out_phrases(nlp: Language, meta: Path) -> Score:
    return "F1 of the tagger", srsly.read_json(meta)["performance"]["keyphrase_f"]
