"""Write the words that set a text off from English. Run it when their settings change."""

from importlib.resources import files
from pathlib import Path
from textwrap import fill

from spacy_textsim.text.telltales import find_telltales

if __name__ == "__main__":
    path = Path(str(files("spacy_textsim") / "data" / "en" / "telltales.txt"))
    path.write_text(fill(" ".join(sorted(find_telltales("en"))), 100) + "\n", "utf-8")
