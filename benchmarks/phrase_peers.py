"""Unsupervised keyphrase extractors. Each loader gives a function from texts to phrases."""

import spacy

from .contenders import MINILM


def load_yake():
    from yake import KeywordExtractor

    extractor = KeywordExtractor(lan="en", n=3, top=10)
    return lambda texts: [
        [phrase for phrase, _ in extractor.extract_keywords(one)] for one in texts
    ]


def load_keybert(longest=2):
    from keybert import KeyBERT
    from sentence_transformers import SentenceTransformer

    model = KeyBERT(SentenceTransformer(MINILM, device="cpu"))

    def extract(texts):
        found = model.extract_keywords(texts, keyphrase_ngram_range=(1, longest), top_n=10)
        return [[phrase for phrase, _ in phrases] for phrases in found]

    return extract


def load_pytextrank():
    import pytextrank  # noqa: F401  It registers its factories.

    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("positionrank")
    return lambda texts: [
        [_scrub(one.chunks[0]) for one in doc._.phrases] for doc in nlp.pipe(texts)
    ]


def _scrub(span):
    """Leading determiners, pronouns and numbers go, since no gold phrase has them."""
    while len(span) > 1 and span[0].pos_ in ("DET", "PRON", "NUM"):
        span = span[1:]
    return span.text
