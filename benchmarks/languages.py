"""The Russian and Chinese tables on the translated STS Benchmark, beside their teacher."""

from pathlib import Path

import spacy
from scipy.stats import spearmanr

from spacy_textsim.io.options import ReadOptions
from spacy_textsim.pairs.training.labelled_pairs import read_splits
from spacy_textsim.pairs.training.table import TuningSettings, tune_table
from spacy_textsim.tables.weighted import normalize
from spacy_textsim.vectors.distillation.teacher import Teacher

from .contenders import compute_cosines
from .measuring import Row

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def score(encode, pairs, labels) -> float:
    return 100 * spearmanr(compute_cosines(encode, pairs), labels).statistic


def run(corpora):
    teacher = Teacher(TEACHER, Path("cache"))
    for lang in ("ru", "zh"):
        name = f"stsb_{lang}"
        table = spacy.load(f"training/table_{lang}").get_pipe("sif_vectorizer").table
        test = corpora.read_pairs(name, "test")
        theirs = score(lambda texts: normalize(teacher.encode(texts).astype(float)), *test)
        yield Row(f"{name}, distilled", score(table.encode, *test), "its teacher", theirs)
        files = (corpora.find(name, split) for split in ("train", "dev"))
        tuned = tune_table(
            table, *read_splits(*files, ReadOptions(), None, "label"), TuningSettings()
        )
        yield Row(f"{name}, after `train vectors`", score(tuned.encode, *test))
