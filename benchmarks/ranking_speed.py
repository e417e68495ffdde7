"""Texts a second of keyphrase_ranker without tags, beside YAKE and KeyBERT."""

import spacy

from spacy_textsim.io.readers import read_rows

from .measuring import Row, race
from .phrase_peers import load_keybert, load_yake


def run(corpora):
    nlp = spacy.blank("en")
    ranker = nlp.add_pipe("keyphrase_ranker")
    works = [ranker.extract, lambda texts: list(nlp.pipe(texts)), load_yake(), load_keybert()]
    abstracts = read_rows(corpora.find("inspec", "train")).texts()
    tickets = corpora.read_classes("banking77", "train")[0]
    for name, texts, size in (("abstracts", abstracts, 50), ("tickets", tickets, 500)):
        race(works, [texts[-5:]])
        bulk, piped, yake, keybert = race(works, [texts[start::3][:size] for start in range(3)])
        for call, ours in (("`extract`", bulk), ("`nlp.pipe`", piped)):
            for peer, theirs in (("YAKE", yake), ("KeyBERT", keybert)):
                yield Row(f"{name} a second, {call}", size / ours, peer, size / theirs)
