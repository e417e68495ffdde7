"""Whether a table can read some texts. Those in another script would give junk with no error."""

from collections.abc import Sequence

from spacy.language import Language

from ..errors import TextsimError
from ..features.wording import keep_wording
from .pipelines import find_vectorizer

SAMPLED_TEXTS = 200
SAMPLED_CHARACTERS = 500
CURE = "For another language, make a table with `textsim distill` and name it with --model."


def are_mostly_unknown(nlp: Language, texts: Sequence[str]) -> bool:
    """Whether most texts that have words have none that the table knows."""
    if (vectorizer := find_vectorizer(nlp)) is None:
        return False
    sample = texts[:: len(texts) // SAMPLED_TEXTS + 1]
    wordings = [keep_wording(text[:SAMPLED_CHARACTERS]).strip() for text in sample]
    vectors = vectorizer.table.encode(list(filter(None, wordings)))
    return 2 * int(vectors.any(axis=1).sum()) < len(vectors)


def check_known_words(nlp: Language, texts: Sequence[str], source: str) -> None:
    if are_mostly_unknown(nlp, texts):
        raise TextsimError(f"{source}: the '{nlp.lang}' table knows no word of most texts. {CURE}")
