from typing import TYPE_CHECKING

from spacy.language import Language
from thinc.api import Model

from ..core.errors import TextsimError
from ..core.links import refuse_second_writer, watch_links
from .keyphrase import KEY

if TYPE_CHECKING:
    from .keyphrase_ranker import KeyphraseRanker
    from .keyphrase_tagger import KeyphraseTagger

_SHARED_SETTINGS = {"key": KEY, "raw": False, "stop_words": [], "keep": []}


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
        **_SHARED_SETTINGS,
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
    raw: bool,
    stop_words: list[str],
    keep: list[str],
) -> "KeyphraseRanker":
    from .keyphrase_ranker import KeyphraseRanker
    from .ranker.ranking import Ranking
    from .word_lists import WordLists

    ranking = Ranking(max_phrases, max_words, position, rarity, diversity, verbs)
    ranker = KeyphraseRanker(
        name,
        lang=str(nlp.lang),
        ranking=ranking,
        vectorizer_name=vectorizer,
        key=key,
        raw=raw,
        word_lists=WordLists(stop_words, keep),
    )
    watch_links(nlp)
    refuse_second_writer(nlp, name, ranker.writes)
    return ranker


@Language.factory(
    "keyphrase_tagger",
    assigns=["doc.spans"],
    default_config={
        "model": {
            "@architectures": "spacy-textsim.JointRNN.v1",
            "tok2vec": {"@architectures": "spacy-textsim.TableEmbed.v1", "width": 96},
        },
        **_SHARED_SETTINGS,
        "alpha": 0.5,
        "hints": True,
        "hidden_share": 0.3,
        "sequence_loss": True,
        "threshold": None,
        "max_phrases": None,
    },
    default_score_weights={
        "keyphrase_f": 1.0,
        "keyphrase_p": 0.0,
        "keyphrase_r": 0.0,
        "new_keyphrase_f": 0.0,
        **{
            f"{head}_head_{name}": None if name in "pr" else 0.0
            for head in ("keyword", "phrase")
            for name in ("f", "p", "r", "accuracy")
        },
    },
)
def make_keyphrase_tagger(
    nlp: Language,
    name: str,
    model: Model,
    key: str,
    raw: bool,
    stop_words: list[str],
    keep: list[str],
    alpha: float,
    hints: bool,
    hidden_share: float,
    sequence_loss: bool,
    threshold: float | None,
    max_phrases: int | None,
) -> "KeyphraseTagger":
    from .keyphrase_tagger import KeyphraseTagger
    from .word_lists import WordLists

    watch_links(nlp)
    refuse_second_writer(nlp, name, f"doc.spans['{key}']")
    for setting, is_valid, wanted in (
        ("alpha", 0 <= alpha < 1, "at least 0 and under 1"),
        ("hidden_share", 0 <= hidden_share < 1, "at least 0 and under 1"),
        ("threshold", threshold is None or 0 <= threshold <= 1, "from 0 to 1"),
        ("max_phrases", max_phrases is None or max_phrases > 0, "at least 1"),
    ):
        if not is_valid:
            raise TextsimError(f"'{name}': `{setting}` must be {wanted}.")
    return KeyphraseTagger(
        nlp,
        model,
        name,
        key=key,
        raw=raw,
        word_lists=WordLists(stop_words, keep),
        alpha=alpha,
        hints=hints,
        hidden_share=hidden_share,
        sequence_loss=sequence_loss,
        threshold=threshold,
        max_phrases=max_phrases,
    )
