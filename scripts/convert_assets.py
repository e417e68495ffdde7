"""Check the downloaded assets, and write them as the gzipped JSON Lines that all steps read."""

import csv
import hashlib
import sys
import tarfile
import zipfile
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


def read_trec(path: Path) -> Iterator[dict]:
    for line in path.read_bytes().replace(b"\xf0", b" ").decode().splitlines():
        label, text = line.split(" ", 1)
        yield {"text": text, "label": label}


def read_clinc(path: Path) -> Iterator[dict]:
    parts = srsly.read_json(path)
    for split, name in (("train", "train"), ("dev", "val"), ("test", "test")):
        for text, label in parts[name] + parts[f"oos_{name}"]:
            yield {"split": split, "text": text, "label": label}


def read_inspec(path: Path) -> Iterator[dict]:
    with tarfile.open(path) as archive:
        for split, name in (("train", "Training"), ("dev", "Validation"), ("test", "Test")):
            part = zipfile.ZipFile(archive.extractfile(f"Hulth2003/{name}.zip"))
            for entry in sorted(entry for entry in part.namelist() if entry.endswith(".abstr")):
                lines = part.read(entry).decode().split("\r\n", 1)  # the title, and the rest
                listed = part.read(entry.replace(".abstr", ".uncontr")).decode().split(";")
                text, phrases = "\n".join(map(squeeze, lines)), dict.fromkeys(map(squeeze, listed))
                yield {"split": split, "text": text, "keyphrases": list(filter(None, phrases))}


def squeeze(text: str) -> str:
    return " ".join(text.split())


READERS = {
    "trec": read_trec,
    "clinc150": read_clinc,
    "inspec": read_inspec,
    "stsb_ru": read_sts,
    "stsb_zh": read_sts,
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
        splits: dict[str, list[dict]] = {}
        for row in READERS[path.parent.name](path):
            splits.setdefault(row.pop("split", path.stem), []).append(row)
        for split, rows in splits.items():
            output = data / path.parent.name / f"{split}.jsonl.gz"
            if not output.exists():
                output.parent.mkdir(parents=True, exist_ok=True)
                srsly.write_gzip_jsonl(output, rows)


if __name__ == "__main__":
    typer.run(main)
