from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..features.pairs import ANNOTATIONS, split_pair, split_pair_doc
from ..features.russian import analyse


def annotate_russian(doc: Doc) -> Doc:
    """Set those of the tags, lemmas and entities (LOC, PER, ORG, MONEY, DATE) that a Doc lacks."""
    missing = {name for name in ANNOTATIONS if not doc.has_annotation(name)}
    if not missing:
        return doc
    entities = []
    for part in _split_at_separator(doc):
        tags, lemmas, found = analyse(part.text, tuple(token.text for token in part))
        for token, tag, lemma in zip(part, tags, lemmas, strict=True):
            if "POS" in missing:
                token.pos_ = tag
            if "LEMMA" in missing:
                token.lemma_ = lemma
        for start, end, label in found:
            entities.append(part.char_span(start, end, label, alignment_mode="expand"))
    if "ENT_IOB" in missing:
        doc.set_ents(filter_spans(filter(None, entities)))
    return doc


def _split_at_separator(doc: Doc) -> list[Span]:
    """The texts of a pair are read apart, so that neither is the other's context."""
    if split_pair(doc.text) is None:
        return [doc[:]]
    first, second = split_pair_doc(doc)
    return [first, doc[first.end : second.start], second]
