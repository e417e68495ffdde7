"""Train the tagger on the English tweets, in lower case, as the paper001 workflow does."""

import sys
from pathlib import Path

from benchmarks.corpora import Corpora
from benchmarks.tagging_data import ENGLISH
from benchmarks.tagging_models import train_once

if __name__ == "__main__":
    train_once(Corpora(Path(sys.argv[1])), ENGLISH, "tagger")
