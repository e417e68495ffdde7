"""Stemmed F1 at 10 of keyphrase_ranker on Inspec, beside YAKE, KeyBERT and PyTextRank.

Also how many of the words that matter its phrases keep, with and without its rules.
"""

import re
from dataclasses import replace
from pathlib import Path

import spacy
import srsly

from spacy_textsim.io.readers import read_rows
from spacy_textsim.phrases.extractor import list_keyphrases, make_ranker

from .measuring import Row
from .phrase_peers import load_keybert, load_pytextrank, load_yake
from .phrase_scores import score_stemmed_f1

KINDS = {
    "negations": re.compile(r"\b(?:not|never|cannot|unable|\w+n['’]t)\b", re.IGNORECASE),
    "codes": re.compile(r"(?<![\w@/.])[A-Za-z]+-?\d\w*"),
    "acronyms": re.compile(r"(?<=[a-z] )[A-Z]{2,4}(?= [a-z])"),
    "numbers after a name": re.compile(r"(?<= )[A-Z][a-z]+ \d+(?= [A-Za-z])"),
}


def count_kept(corpora):
    """The share of each kind's occurrences whose words stand together in one of the phrases."""
    sets = {
        "bug titles": read_rows(corpora.find("bugs-firefox", "corpus")).texts(),
        "complaints": read_rows(corpora.find("airline-complaints", "all")).texts(),
        "product names": read_rows(corpora.find("wdc-computers", "train")).texts(["text1"]),
    }
    ranker, plain = make_ranker(spacy.blank("en")), make_ranker(spacy.blank("en"))
    plain.ranking = replace(plain.ranking, has_rules=False)
    for name, texts in sets.items():
        texts = list(dict.fromkeys(text.split("\n")[0] for text in texts))[:5000]
        lists = [
            ["|".join(p.text for p in own) for own in r.extract(texts)] for r in (ranker, plain)
        ]
        for kind, pattern in KINDS.items():
            found = [(row, one) for row, text in enumerate(texts) for one in pattern.findall(text)]
            if len(found) >= 100:
                ours, theirs = (sum(one in own[row] for row, one in found) for own in lists)
                share = 100 / len(found)
                yield Row(f"{name}, % of {kind} kept", ours * share, "no rules", theirs * share)


def run(corpora):
    yield from count_kept(corpora)
    rows = read_rows(corpora.find("inspec", "test"))
    texts, gold = rows.texts(), rows.values("keyphrases")
    plain = score_stemmed_f1(list_keyphrases(spacy.blank("en"), texts), gold)
    for peer, load in (("YAKE", load_yake), ("KeyBERT", load_keybert)):
        theirs = score_stemmed_f1(extract_once(peer, load, texts), gold)
        yield Row("Inspec F1 at 10, without tags", plain, peer, theirs)
    tagged = score_stemmed_f1(list_keyphrases(spacy.load("en_core_web_sm"), texts), gold)
    theirs = score_stemmed_f1(extract_once("PyTextRank", load_pytextrank, texts), gold)
    yield Row("Inspec F1 at 10, with tags", tagged, "PyTextRank", theirs)


def extract_once(peer, load, texts):
    path = Path("cache", f"{peer}_inspec.json")
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        srsly.write_json(path, load()(texts))
    return srsly.read_json(path)
