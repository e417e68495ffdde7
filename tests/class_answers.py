"""A classifier's columns for a part of a file, in which no row's answer depends on another."""

from spacy_textsim.classes.answers import ask_classifier


def classify_texts(nlp, texts, *, top=1, **settings):
    return ask_classifier(nlp, texts, **settings).list_columns(top)
