from typing import TYPE_CHECKING

from spacy.language import Language

from ..core.links import refuse_second_writer, watch_links
from .extensions import (
    DEFAULT_CLASS_KEY,
    DEFAULT_FILTER_KEY,
    register_filter_extension,
    register_label_extension,
)

if TYPE_CHECKING:
    from .filter.variance_word_filter import VarianceWordFilter
    from .sif_classifier import SifClassifier

register_filter_extension(DEFAULT_FILTER_KEY)
register_label_extension(DEFAULT_CLASS_KEY)


@Language.factory(
    "variance_word_filter",
    assigns=["token._.is_filtered", "doc.spans"],
    default_config={
        "vectorizer": "sif_vectorizer",
        "key": DEFAULT_FILTER_KEY,
        "max_keywords": 5,
        "frequencies": "corpus",
        "smoothing": 0.0027,
        "pseudo_count": 5.0,
        "powers": [0.0, 0.5, 1.0, 1.5],
        "cut_rates": [step / 10 for step in range(10)],
        "min_gain": 2.0,
        "min_dev_texts": 1000,
        "rbf_probe": None,
        "raw": False,
        "seed": 0,
    },
)
def make_variance_word_filter(
    nlp: Language,
    name: str,
    vectorizer: str,
    key: str,
    max_keywords: int,
    frequencies: str,
    smoothing: float,
    pseudo_count: float,
    powers: list[float],
    cut_rates: list[float],
    min_gain: float,
    min_dev_texts: int,
    rbf_probe: dict[str, float] | None,
    raw: bool,
    seed: int,
) -> "VarianceWordFilter":
    from .filter.variance_word_filter import FilterSettings, VarianceWordFilter

    watch_links(nlp)
    refuse_second_writer(nlp, name, f"doc.spans['{key}']")
    settings = FilterSettings(
        frequencies,
        smoothing,
        pseudo_count,
        powers,
        cut_rates,
        min_gain,
        min_dev_texts,
        rbf_probe,
        seed,
    )
    return VarianceWordFilter(
        name,
        lang=str(nlp.lang),
        vectorizer_name=vectorizer,
        key=key,
        max_keywords=max_keywords,
        settings=settings,
        raw=raw,
    )


@Language.factory(
    "sif_classifier",
    assigns=["doc.cats", "doc._.predicted_label"],
    default_config={
        "vectorizer": "sif_vectorizer",
        "word_filter": None,
        "expander": None,
        "encoder": None,
        "key": DEFAULT_CLASS_KEY,
        "head": "linear",
        "choices": {},
        "expansion_shares": [0.0, 0.15, 0.4],
        "expansion_sizes": [10, 3, 35],
        "abstention": 0.005,
        "raw": False,
        "seed": 0,
    },
    default_score_weights={
        "cats_accuracy": 1.0,
        "cats_macro_f": None,
        "cats_f_per_type": None,
    },
)
def make_sif_classifier(
    nlp: Language,
    name: str,
    vectorizer: str,
    word_filter: str | None,
    expander: str | None,
    encoder: str | None,
    key: str,
    head: str,
    choices: dict[str, list[float]],
    expansion_shares: list[float],
    expansion_sizes: list[int],
    abstention: float,
    raw: bool,
    seed: int,
) -> "SifClassifier":
    from .sif_classifier import SifClassifier

    watch_links(nlp)
    refuse_second_writer(nlp, name, f"doc._.{key}_label")
    return SifClassifier(
        nlp,
        name,
        vectorizer_name=vectorizer,
        word_filter_name=word_filter,
        expander_name=expander,
        encoder_name=encoder,
        key=key,
        head_name=head,
        choices={**choices, "expansion_share": expansion_shares, "expansion_size": expansion_sizes},
        abstention=abstention,
        raw=raw,
        seed=seed,
    )
