"""The share of rows that are found foreign to the English model, beside the detector alone."""

import py3langid

from spacy_textsim.io.readers import read_rows
from spacy_textsim.text.languages import READ_CHARACTERS, find_other_languages

from .sources import require

HEADER = "Texts", "Rows", "Found foreign, %", "By the detector alone, %"
ROWS = 3000


def run(corpora):
    for name in "banking77", "clinc150", "trec":
        yield _measure(name, corpora.read_classes(name, "test")[0])
    for name in "online_retail_products", "shopping_queries", "commit_subjects":
        path = require(corpora.folder, "open_text_more") / f"en_{name}.txt.gz"
        yield _measure(name.replace("_", " "), read_rows(path).texts())
    for lang in "de", "es", "fr", "it", "nl", "pl", "pt", "ru":
        yield _measure(f"`{lang}`", corpora.read_open_text(lang, "open_text_more"))
    yield _measure("`zh`", corpora.read_open_text("zh"))


def _measure(name, texts):
    texts = texts[-ROWS:]
    ours = len(find_other_languages(texts, "en"))
    theirs = sum(py3langid.classify(text[:READ_CHARACTERS])[0] != "en" for text in texts)
    count = len(texts)
    return f"| {name} | {count:,} | {100 * ours / count:.1f} | {100 * theirs / count:.1f} |"
