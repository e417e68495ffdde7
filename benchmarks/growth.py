"""Each command's seconds and peak memory on 100,000 rows, and on ten times as many."""

import tempfile
from pathlib import Path

from .features import Feature, write_command
from .measuring import in_new_process, measure_command

HEADER = "Command", "Seconds, 100,000 rows", "A million", "Peak MB, 100,000 rows", "A million"
SIZES = 100_000, 1_000_000
COMMANDS = [
    "embed",
    "keyphrases",
    "topics",
    "search --encoder none",
    "classify --model training/pipeline_en --encoder none",
    "classify --classes film,computers,politics --encoder none",
]


def run(corpora):
    texts = list(dict.fromkeys(corpora.split_sentences()))
    for command in COMMANDS:
        runs = [
            _measure(Feature(command, None, command=command.split()), texts[:size])
            for size in SIZES
        ]
        cells = [f"{value:,.0f}" for values in zip(*runs, strict=True) for value in values]
        yield f"| `{command}` | {' | '.join(cells)} |"


def _measure(feature, texts):
    with tempfile.TemporaryDirectory() as folder:
        # A command's peak would start at that of the process that forks it.
        return in_new_process(measure_command, write_command(feature, texts, Path(folder)))
