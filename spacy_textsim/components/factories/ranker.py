from typing import TYPE_CHECKING

from spacy.language import Language

from ...linking import watch_links
from . import refuse_second_writer

if TYPE_CHECKING:
    from ..keyphrase_ranker import KeyphraseRanker


@Language.factory(
    "keyphrase_ranker",
    assigns=["doc.spans"],
    default_config={
        "max_phrases": 10,
        "max_words": 6,
        "position": 0.3,
        "rarity": 0.7,
        "diversity": 0.5,
        "verbs": False,
        "vectorizer": "sif_vectorizer",
        "key": "keyphrases",
    },
)
def make_keyphrase_ranker(
    nlp: Language,
    name: str,
    max_phrases: int,
    max_words: int,
    position: float,
    rarity: float,
    diversity: float,
    verbs: bool,
    vectorizer: str,
    key: str,
) -> "KeyphraseRanker":
    from ...features.phrases.ranking import Ranking
    from ..keyphrase_ranker import KeyphraseRanker

    ranking = Ranking(max_phrases, max_words, position, rarity, diversity, verbs)
    ranker = KeyphraseRanker(
        name, lang=str(nlp.lang), ranking=ranking, vectorizer_name=vectorizer, key=key
    )
    watch_links(nlp)
    refuse_second_writer(nlp, name, ranker.writes)
    return ranker
