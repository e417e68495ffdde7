"""Write the English tweets in lower case, since only their phrases are, which gives them away."""

import sys
from pathlib import Path

import srsly

if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:])
    target.mkdir(parents=True, exist_ok=True)
    for split in ("train", "dev"):
        rows = srsly.read_gzip_jsonl(source / f"{split}.jsonl.gz")
        lowered = ({**row, "text": row["text"].lower()} for row in rows)
        srsly.write_jsonl(target / f"{split}.jsonl", lowered)
