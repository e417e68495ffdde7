from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any, Self

import numpy as np
import spacy
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ..core.errors import TextsimError
from ..core.texts import Text, get_strings
from ..tables.recipe import Recipe
from ..text.cleaning.cleaner import RAW, Cleaner
from ..vectors.pipelines import ensure_vectorizer


class SifTransformer(TransformerMixin, BaseEstimator):
    """Texts to vectors, for scikit-learn's `Pipeline` and `GridSearchCV`.

    model: The name or folder of a pipeline whose table to use.
    lang: The language. By default the model's, or else English.
    word_filter: Also fit a `variance_word_filter`, and weigh the words by it.
    vectorizer_config, filter_config: The settings of the two components.
    raw: Read the texts as they stand. By default `fit` learns what is wrapping.
    """

    vectorizer_: Any

    def __init__(
        self,
        model: str | None = None,
        *,
        lang: str | None = None,
        word_filter: bool = False,
        vectorizer_config: Mapping[str, Any] | None = None,
        filter_config: Mapping[str, Any] | None = None,
        raw: bool = False,
    ) -> None:
        self.model = model
        self.lang = lang
        self.word_filter = word_filter
        self.vectorizer_config = vectorizer_config
        self.filter_config = filter_config
        self.raw = raw

    def fit(self, X: Iterable[Text], y: Iterable[Any] | None = None) -> Self:
        """Build the table and fit the filter, as far as the settings ask for them.

        X: A list of texts, or a data frame with one column.
        y: Their labels, which only the filter needs.
        RETURNS: The transformer itself.
        RAISES: `model` conflicts with `lang` or with the table's settings, or the filter has no
            labels.
        """
        given = get_strings(X)
        self.cleaner_ = RAW if self.raw else Cleaner.learn(given)
        texts = self.cleaner_.clean(given)
        source = spacy.load(self.model) if self.model else spacy.blank(self.lang or "en")
        settings = dict(self.vectorizer_config or {})
        recipe = [field.name for field in fields(Recipe) if field.name in settings]
        if self.lang not in (None, source.lang):
            raise TextsimError(f"`lang` is '{self.lang}', but `model` is for '{source.lang}'.")
        if self.model and recipe and settings.get("table") != "vocab":
            raise TextsimError(
                f"`model` brings a table, and `vectorizer_config` builds another by {recipe}. Give "
                "one of them, or set `table` to 'vocab' to build on the model's word vectors."
            )
        nlp = spacy.blank(str(source.lang), vocab=source.vocab)
        self.vectorizer_ = nlp.add_pipe("sif_vectorizer", config=settings)
        if recipe:
            self.vectorizer_.fit(texts)
        else:
            self.vectorizer_.table = ensure_vectorizer(source).table
        self.filter_: Any = None
        if self.word_filter:
            if y is None:
                raise TextsimError("`word_filter` learns from labels. Pass them as `y`.")
            self.filter_ = nlp.add_pipe(
                "variance_word_filter", config=dict(self.filter_config or {})
            )
            self.filter_.fit(texts, y, raw=True)
        return self

    def transform(self, X: Iterable[Text]) -> np.ndarray:
        """Encode texts. Before `fit`, this raises scikit-learn's `NotFittedError`.

        X: A list of texts, or a data frame with one column.
        RETURNS: A float32 array with a row for each text.
        """
        check_is_fitted(self)
        table, texts = self.vectorizer_.table, self.cleaner_.clean(get_strings(X))
        return self.filter_.encode(table, texts) if self.filter_ else table.encode(texts)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([f"sif{column}" for column in range(self.vectorizer_.table.width)], object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
