"""Seconds of each command on 1,000 rows: with nothing compiled, and then again."""

import os
import tempfile
from pathlib import Path

from spacy_textsim.io.rows import Rows
from spacy_textsim.io.writers import write_rows

from .measuring import measure_command

HEADER = "Command", "First run", "Later run", "Ratio"
COMMANDS = [
    "embed rows.csv -o out.npy",
    "search rows.csv refund",
    "keyphrases rows.csv",
    "topics rows.csv",
    "dedupe rows.csv",
    "train classes rows.csv -o model",
    "classify rows.csv --model model",
    "compile",
]


def run(corpora):
    texts, labels = (part[::10][:1000] for part in corpora.read_classes("banking77", "train"))
    with tempfile.TemporaryDirectory() as folder:
        rows = Rows.from_columns({"text": texts, "label": labels.tolist()})
        write_rows(rows, Path(folder, "rows.csv"))
        for number, command in enumerate(COMMANDS):
            first, later = (_time(command, folder, Path(folder, str(number))) for _ in range(2))
            name = command.partition(" rows.csv")[0]
            yield f"| `{name}` | {first:.1f} | {later:.1f} | {first / later:.1f} |"


def _time(command, folder, cache):
    variables = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    return measure_command(command.split(), cwd=folder, env=variables)[0]
