"""Stemmed F1 at 10 of keyphrase_ranker on Inspec, beside YAKE, KeyBERT and PyTextRank."""

from pathlib import Path

import spacy
import srsly

from spacy_textsim.io.readers import read_rows
from spacy_textsim.phrases.extractor import list_keyphrases

from .measuring import Row
from .phrase_peers import load_keybert, load_pytextrank, load_yake
from .phrase_scores import score_stemmed_f1


def run(corpora):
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
