"""Score an assembled pipeline, write its card, and build its wheel in packages/."""

import subprocess
import sys
import tempfile
import time
from collections import deque
from importlib.metadata import version
from pathlib import Path

import card_measures
import spacy
import srsly
import typer
from markdown_tables import format_table
from spacy.cli.package import package

from spacy_textsim.io.readers import read_rows

DEMONSTRATION = (
    "This model is a local demonstration. Some of its training data is non-commercial or states "
    "no licence, so do not publish it."
)
TEXTS_TIMED = 1000


def measure_speed(nlp: spacy.Language, file: Path) -> float:
    rows = read_rows(file)
    texts = rows.texts(["text1"] if rows.has_column("text1") else None)[:TEXTS_TIMED]
    deque(nlp.pipe(texts[:20]), 0)
    start = time.process_time()
    deque(nlp.pipe(texts[20:]), 0)
    return len(texts[20:]) / (time.process_time() - start)


def write_card(folder: Path, name: str, card: dict, data: Path) -> None:
    nlp = spacy.load(folder)
    files = [Path(score["file"].format(data=data)) for score in card["scores"]]
    scores = []
    for score, file in zip(card["scores"], files, strict=True):
        measure, value = getattr(card_measures, score["measure"])(nlp, file)
        scores.append([score["name"], measure, f"{100 * value:.1f}"])
    is_open = all(source["open"] for source in card["sources"])
    licence = "CC BY-SA 4.0" if is_open else "local demonstration only"
    sources = [{key: row[key] for key in ("name", "author", "license")} for row in card["sources"]]
    nlp.meta.update(description=card["description"], license=licence, sources=sources)
    nlp.meta.update(name=name, version=version("spacy-textsim"))
    srsly.write_json(folder / "meta.json", nlp.meta)
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    facts = [
        ["Components", ", ".join(f"`{component}`" for component in nlp.pipe_names)],
        ["Licence", licence],
        ["Size, unpacked", f"{size / 1e6:.1f} MB"],
        [
            "Speed",
            f"{measure_speed(nlp, files[0]):,.0f} short texts a processor second in `nlp.pipe`",
        ],
    ]
    parts = [
        f"# {nlp.lang}_{name}\n\n{card['description']} It needs spacy-textsim, installed first.\n",
        *([] if is_open else [f"**{DEMONSTRATION}**\n"]),
        format_table(["", ""], facts),
        format_table(["Set", "Measure", "Score"], scores),
        format_table(["Data", "By", "Licence"], [list(source.values()) for source in sources]),
    ]
    (folder / "README.md").write_text("\n".join(parts), "utf-8")
    notices = [Path(path).read_text("utf-8") for path in card.get("notices", [])]
    (folder / "LICENSES_SOURCES").write_text("\n".join([parts[-1], *notices]), "utf-8")


def main(model: str, data: Path = Path("data")) -> None:
    folder = Path("training", f"pipeline_{model}")
    name = "textsim_sample" if model == "sample" else "textsim"
    write_card(folder, name, srsly.read_yaml("configs/cards.yml")[model], data)
    print((folder / "README.md").read_text("utf-8"))
    with tempfile.TemporaryDirectory() as sources:
        package(folder, Path(sources), create_sdist=False)
        # spaCy's own wheel builder would download setuptools.
        options = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation"]
        command = [sys.executable, "-m", "pip", "wheel", *options, "-w", f"packages/{model}"]
        subprocess.run([*command, *Path(sources).iterdir()], check=True)


if __name__ == "__main__":
    typer.run(main)
