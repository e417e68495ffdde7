"""A text's words and expansions as a query for a keyword search engine."""

from spacy.language import Language
from spacy.tokens import Doc

from ..core.errors import TextsimError
from ..core.texts import Text, get_string
from .semantic_unit_expander import SemanticUnitExpander


def expand_query(
    nlp: Language, text: Text, *, k: int | None = 5, expansion_weight: float = 0.5
) -> dict[str, float]:
    """Turn a text into weighted terms for a keyword search engine.

    The text's own words weigh 1. Stop words outside its units are left out.

    nlp: A pipeline with a `semantic_unit_expander`.
    text: A string, Doc or Span.
    k: The most near words that a unit adds, or None for all.
    expansion_weight: A near word weighs this times its cosine. Above 0, and at most 1.
    RETURNS: A dict from each term, in lower case, to its weight, heaviest first.
    RAISES: The pipeline has no expander, or a setting is out of range.
    """
    if (k is not None and k < 0) or not 0 < expansion_weight <= 1:
        raise TextsimError("`k` cannot be negative, and `expansion_weight` must be in (0, 1].")
    pipes = (pipe for _, pipe in nlp.pipeline if isinstance(pipe, SemanticUnitExpander))
    expander = next(pipes, None)
    if expander is None:
        raise TextsimError(
            "The pipeline has no expander. Call nlp.add_pipe('semantic_unit_expander')."
        )
    doc = text if isinstance(text, Doc) else nlp(get_string(text))
    if expander.get_expansions(doc) is None:
        doc = nlp(doc.copy())
    in_units = {token.i for unit in expander.get_units(doc) for token in unit}
    terms = {
        token.lower_: 1.0
        for token in doc
        if any(map(str.isalnum, token.text)) and (token.i in in_units or not token.is_stop)
    }
    for expansion in expander.get_expansions(doc) or ():
        for word, cosine in expansion[:k]:
            terms[word] = max(terms.get(word, 0), round(expansion_weight * cosine, 4))
    return {term: terms[term] for term in sorted(terms, key=lambda t: -terms[t]) if terms[term]}
