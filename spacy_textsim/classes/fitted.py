from collections.abc import Callable, Iterable
from typing import Any, Self

from spacy.language import Language
from spacy.training import Example

from ..core.errors import TextsimError
from ..core.links import check_fingerprint, require_link
from ..core.pipes import BatchPipe
from ..core.texts import Text, get_strings, is_dummy_corpus, list_texts
from ..nn.registered import ExampleReader
from ..tables.table import Table
from ..text.cleaning.cleaner import RAW
from ..vectors.sif_vectorizer import SifVectorizer
from .examples import Examples
from .labels import read_columns


class FittedOnClasses(BatchPipe):
    """A component that is fitted at once to labelled texts, on a vectorizer's table."""

    train_command = "classes"
    vectorizer_name: str
    vectorizer: SifVectorizer | None = None
    cats_prefix = ""
    raw: bool
    cleaner = RAW  # What it learned in training.
    cfg: dict[str, Any]  # Empty until it is fitted.

    @property
    def table(self) -> Table:
        """The vectorizer's table, once it is known to be the one that was fitted on."""
        table = self._get_linked_table()
        if not self.cfg:
            raise TextsimError(
                f"'{self.name}' needs labelled texts. Call its `fit(texts, labels)`, or run "
                "`textsim train classes FILE -o DIR`."
            )
        check_fingerprint(self.cfg["table"], self.vectorizer, self.name, self.train_command)
        return table

    def fit(
        self,
        texts: Iterable[Text],
        labels: Iterable[Any],
        dev: tuple[Iterable[Text], Iterable[Any]] | None = None,
        *,
        unlabelled: Iterable[Text] = (),
        raw: bool = False,
    ) -> Self:
        """Learn from labelled texts.

        texts: Strings, Docs or Spans.
        labels: A label, or a list of labels, for each text. A text without one is unlabelled.
        dev: A pair of other texts and their labels, on which to choose settings.
        unlabelled: More texts of the same kind.
        raw: Read texts as they stand, now and later, as with the setting of that name.
        RETURNS: The component itself.
        RAISES: The labels do not match the texts in number, or cannot be learned as classes. For a
            classifier, most texts are in a language that its model does not know.
        """
        given, dev_given = list_texts(texts), list_texts(dev[0] if dev else [])
        data, held_out = read_columns(given, labels, (dev_given, dev[1]) if dev else None)
        examples = Examples.read(
            data, held_out, get_strings(unlabelled), raw=raw or self.raw, sources=given + dev_given
        )
        self.fit_classes(self._screen(examples))
        return self

    def fit_classes(self, examples: Examples) -> object:
        raise NotImplementedError

    def _screen(self, examples: Examples) -> Examples:
        """The examples that it can learn from."""
        return examples

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        corpus: ExampleReader | None = None,
        dev: ExampleReader | None = None,
    ) -> None:
        texts, labels = self._read_examples(corpus(nlp) if corpus and nlp else get_examples(), nlp)
        if is_dummy_corpus(texts):
            self.table  # noqa: B018  With nothing to learn from, it must be fitted already.
        else:
            self.fit(texts, labels, self._read_examples(dev(nlp), nlp) if dev and nlp else None)

    def _read_examples(
        self, examples: Iterable[Example], nlp: Language | None
    ) -> tuple[list[str], list[Any]]:
        """The cats with this component's prefix, else those with no other component's."""
        prefix, pipes = self.cats_prefix, nlp.components if nlp else []
        others = tuple({getattr(pipe, "cats_prefix", "") for _, pipe in pipes} - {"", prefix})
        texts, labels = [], []
        for example in examples:
            cats = example.reference.cats
            names = [name for name in cats if not name.startswith(others)]
            own = [name for name in names if name.startswith(prefix)] or names
            true = [name.removeprefix(prefix) for name in own if cats[name] >= 0.5]
            texts.append(example.reference.text)
            labels.append(true if own else None)
        return texts, labels

    def _get_linked_table(self) -> Table:
        return require_link(self, "vectorizer", self.name).table
