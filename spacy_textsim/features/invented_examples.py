import re

import numpy as np

from ..tables.table import Table
from .class_labels import LabelledTexts

MAX_BACKGROUND_TEXTS = 300
BACKGROUND_WORDS = 5


def invent_examples(table: Table, data: LabelledTexts) -> tuple[list[str], np.ndarray]:
    """Each label's name as a text of its class, and bags of random words as texts of none."""
    names = [re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", label) for label in data.labels]
    named = [column for column, name in enumerate(names) if re.search(r"[^\W\d]{2}", name)]
    tokenizer = table.splitter.tokenizer
    size = tokenizer.get_vocab_size()
    # In a small table, random words would too often be those of a class.
    count = min(len(data), MAX_BACKGROUND_TEXTS, size // 100)
    bags = np.random.default_rng(0).integers(size, size=(count, BACKGROUND_WORDS))
    background = [
        " ".join(filter(str.isalpha, (tokenizer.id_to_token(row) or "" for row in bag)))
        for bag in bags.tolist()
    ]
    targets = np.zeros((len(named) + count, len(names)), bool)
    targets[np.arange(len(named)), named] = True
    return [names[column] for column in named] + background, targets
