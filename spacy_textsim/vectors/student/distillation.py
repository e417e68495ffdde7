import math
from itertools import compress

import numpy as np
import torch

from ...core.progress import track
from ...tables.table import Table
from ...tables.tokenizer import CONTINUATION
from ..object_encoder import Encodes
from ..table_encoder import TableEncoder
from .export import export_student
from .network import Shape, Student
from .training import Schedule, train_student

SAMPLE_SIZE = 20_000


def distill_encoder(
    texts: list[str], teacher: Encodes, table: Table, *, minutes: float | None = None
) -> TableEncoder:
    """A network over the table's rows whose vectors follow the teacher's."""
    vocabulary = table.splitter.tokenizer.get_vocab()
    pieces = sorted(vocabulary, key=vocabulary.__getitem__)
    spellings = ["", *(piece.removeprefix(CONTINUATION) or piece for piece in pieces[1:])]
    piece_vectors = teacher.encode(spellings)
    # Each word is a text too, which holds in place those that the corpus lacks.
    is_word = np.array(pieces, object) == spellings
    lessons = [*texts, *compress(spellings, is_word)]
    targets = np.vstack([teacher.encode(texts), piece_vectors[is_word]])

    torch.manual_seed(0)
    table_rows = torch.from_numpy(table.rows * table.weights[:, None])
    student = Student(Shape(), table_rows, torch.from_numpy(piece_vectors).float())
    steps = train_student(student, table, lessons, targets, Schedule(minutes=minutes or math.inf))
    for percent in track(range(1, 101), "Training the encoder"):
        next((done for done in steps if done >= percent / 100), None)
    sample = np.random.default_rng(0).permutation(len(lessons))[:SAMPLE_SIZE]
    return export_student(student, table, [lessons[at] for at in sample])
