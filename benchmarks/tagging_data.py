"""The tagger's three data sets, as texts with their phrases and as .spacy corpora."""

from functools import cache
from pathlib import Path

import spacy
from spacy.tokens import DocBin
from spacy.util import filter_spans

from spacy_textsim.core.splits import assign_folds
from spacy_textsim.io.readers import read_rows
from spacy_textsim.phrases.training.hashtags import read_hashtags
from spacy_textsim.phrases.training.labelled_phrases import KEY, make_phrase_docs
from spacy_textsim.tables.near_copies import group_near_duplicates

from .corpora import Corpora

ENGLISH, RUSSIAN, INSPEC = "zhang2016_tweets", "ru_tweets_hashtags", "inspec"
Split = tuple[list[str], list[list[str]]]


def get_lang(name: str) -> str:
    return "ru" if name == RUSSIAN else "en"


@cache
def read_split(corpora: Corpora, name: str, split: str) -> Split:
    if name == RUSSIAN:
        return _split_russian_posts(corpora)[split]
    rows = read_rows(corpora.find(name, split))
    texts, phrases = rows.texts(), rows.values(KEY)
    # The English tweets' phrases are lower-cased inside their texts, which would give them away.
    return [text.lower() for text in texts] if name == ENGLISH else texts, phrases


@cache
def _split_russian_posts(corpora: Corpora) -> dict[str, Split]:
    """80/10/10, with near-duplicates together."""
    posts = read_hashtags(read_rows(corpora.find(RUSSIAN, "all")).texts(), "ru")
    rows = [(text, tags) for text, tags in zip(*posts, strict=True) if tags]
    folds = assign_folds(group_near_duplicates([text for text, _ in rows], "ru"), 10)
    splits: dict[str, Split] = {split: ([], []) for split in ("train", "dev", "test")}
    for (text, tags), fold in zip(rows, folds, strict=True):
        texts, phrases = splits[{0: "test", 1: "dev"}.get(fold, "train")]
        texts.append(text)
        phrases.append(tags)
    return splits


def write_corpus(corpora: Corpora, name: str, split: str, size: int | None = None) -> Path:
    """The split's first rows, with the phrases as a span group and, for `ner`, as entities."""
    path = Path("corpus/paper001", f"{name}_{split}{size or ''}.spacy")
    if not path.exists():
        texts, phrases = read_split(corpora, name, split)
        docs = make_phrase_docs(texts[:size], phrases[:size], spacy.blank(get_lang(name)), name)
        for doc in docs:
            doc.ents = filter_spans(doc.spans[KEY])
        path.parent.mkdir(parents=True, exist_ok=True)
        DocBin(["ENT_IOB", "ENT_TYPE"], docs=docs).to_disk(path)
    return path
