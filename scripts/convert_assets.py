"""Check the downloaded assets, and write them as the gzipped JSON Lines that all steps read."""

import csv
import hashlib
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import srsly
import typer


def read_sts(path: Path) -> Iterator[dict]:
    with path.open(encoding="utf-8", newline="") as lines:
        for one, other, grade in csv.reader(lines):
            yield {"text1": one, "text2": other, "label": float(grade)}


def read_mrpc(path: Path) -> Iterator[dict]:
    with path.open(encoding="utf-8-sig", newline="") as lines:
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            yield {
                "text1": row["#1 String"],
                "text2": row["#2 String"],
                "label": int(row["Quality"]),
            }


def read_paraphraser(path: Path) -> Iterator[dict]:
    # The file declares an encoding name that the parser does not know.
    for pair in ElementTree.parse(path, ElementTree.XMLParser(encoding="utf-8")).iter("paraphrase"):
        values = {value.get("name"): value.text for value in pair}
        yield {"text1": values["text_1"], "text2": values["text_2"], "label": int(values["class"])}


def read_banking(path: Path) -> Iterator[dict]:
    with path.open(encoding="utf-8", newline="") as lines:
        yield from (
            {"text": row["text"], "label": row["category"]} for row in csv.DictReader(lines)
        )


READERS = {
    "stsb_en": read_sts,
    "mrpc": read_mrpc,
    "paraphraser": read_paraphraser,
    "banking77": read_banking,
}


def main(data: Path) -> None:
    for asset in srsly.read_yaml("project.yml")["assets"]:
        path = Path(asset["dest"])
        # `spacy project assets` succeeds even when a download fails.
        if not path.is_file() or hashlib.md5(path.read_bytes()).hexdigest() != asset["checksum"]:
            sys.exit(f"{path} is missing or damaged. Run `spacy project assets`.")
        output = data / path.parent.name / f"{path.stem}.jsonl.gz"
        if not output.exists():
            output.parent.mkdir(parents=True, exist_ok=True)
            srsly.write_gzip_jsonl(output, READERS[path.parent.name](path))


if __name__ == "__main__":
    typer.run(main)
