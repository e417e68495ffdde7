import json
from dataclasses import dataclass, field
from importlib.resources import files


@dataclass(frozen=True)
class Lexicon:
    """What the scorer knows of a language. With none of it, digits and word order still count.

    A string lists words between spaces. In a list of such strings, each has the spellings of one
    thing, the canonical one first.
    """

    thousands_separators: str = ""
    numbers: dict[str, int] = field(default_factory=dict)
    multipliers: dict[str, int] = field(default_factory=dict)
    money_multipliers: dict[str, int] = field(default_factory=dict)  # "m" is else a metre
    ordinals: str = ""  # those of the numbers that are ordinal
    ordinal_endings: str = ""
    glue: str = ""  # words inside a number or a date
    months: list[str] = field(default_factory=list)
    days: str = ""  # words that name a date on their own
    currencies: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    replacements: dict[str, str] = field(default_factory=dict)
    contractions: dict[str, str] = field(default_factory=dict)
    negations: str = ""
    negating_prefixes: str = ""
    endings: str = ""
    synonyms: list[str] = field(default_factory=list)
    opposites: list[str] = field(default_factory=list)  # "rise grow | fall drop"
    classes: list[str] = field(default_factory=list)  # things that exclude one another


def load_lexicon(lang: str) -> Lexicon:
    folder = files("spacy_textsim") / "data" / lang
    if not folder.is_dir():
        return Lexicon()
    fields = json.loads((folder / "lexicon.json").read_text("utf-8"))
    for name in ("synonyms", "opposites", "classes"):
        if (folder / f"{name}.txt").is_file():
            fields[name] = (folder / f"{name}.txt").read_text("utf-8").splitlines()
    return Lexicon(**fields)


def load_first_lexicon(lang: str) -> Lexicon:
    """The lists of version 0.1.0, for the stored models that were trained on them and lack them."""
    return load_lexicon(lang) if lang in ("en", "ru", "zh") else Lexicon()


def index_spellings(entries: list[str]) -> dict[str, str]:
    return {spelling: entry.split()[0] for entry in entries for spelling in entry.split()}
