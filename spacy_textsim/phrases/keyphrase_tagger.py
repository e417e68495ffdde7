from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from typing import Any, Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..core.errors import TextsimError
from ..core.pipes import TrainedBatchPipe
from ..core.progress import track
from ..core.storage import pack, unpack
from ..core.texts import Text, get_strings, is_dummy_corpus
from ..core.threads import map_in_threads
from ..nn.state import dump_model, restore_model
from ..nn.token_batch import TokenBatch
from ..text.cleaning.cleaner import RAW, Cleaner
from ..text.languages import find_other_languages
from .keyphrase import LABEL, Keyphrase, Stretches
from .passages import Passage, read_passages
from .phrase_pipe import PhrasePipe
from .tagger.batches import DocMaker, cut_by_tokens
from .tagger.choice import (
    MEMORY_EVIDENCE,
    NEW_TEXT_COUNT,
    UNTUNED_THRESHOLD,
    UNTUNED_WEIGHTS,
    Candidates,
    choose_phrases,
    drop_barred,
    list_candidates,
    tune_choice,
)
from .tagger.cleaning import clean_examples, learn_cleaner
from .tagger.hints import PhraseHints
from .tagger.measures import list_gold, measure_joint_loss, name_phrases, score_head, score_spans
from .tagger.memory import hash_spans
from .tagger.span_labels import label_tokens, weigh_valid_labels
from .word_lists import WordLists

DEFAULT_MAX_PHRASES = 10

# Phrases may start or end with punctuation only if this share of the training phrases do.
_COMMON_SHARE = 0.02
# With this many training texts in another language, a tagger is taken to know that too.
_ROWS_A_LANGUAGE = 20
# A text weighs less in the loss, the more often training labels its phrases.
_DISCOUNT = 0.25
_UNTUNED = {"weights": UNTUNED_WEIGHTS, "threshold": UNTUNED_THRESHOLD, "count": None}


class KeyphraseTagger(PhrasePipe, TrainedBatchPipe):
    """Finds the phrases that people would mark as a text's key ones, once shown some."""

    file_name = "tagger.safetensors"
    labels = (LABEL,)

    def __init__(
        self,
        nlp: Language,
        model: Model,
        name: str,
        *,
        key: str,
        raw: bool,
        word_lists: WordLists,
        alpha: float,
        hints: bool,
        hidden_share: float,
        sequence_loss: bool,
        threshold: float | None,
        max_phrases: int | None,
    ) -> None:
        super().__init__(name, key, raw, word_lists)
        self.vocab = nlp.vocab
        self.model = model
        self.alpha = alpha
        self.uses_hints = hints
        self.hidden_share = hidden_share
        self.sequence_loss = sequence_loss
        self.threshold = threshold
        self.max_phrases = max_phrases
        # Empty until there are weights. See `initialize`.
        self.cfg: dict[str, Any] = {}
        self._hints: PhraseHints | None = None
        self._make_docs = DocMaker(nlp, name)

    @property
    def hints(self) -> PhraseHints:
        if self._hints is None:
            raise TextsimError(
                f"'{self.name}' is untrained. Run `textsim train keyphrases FILE -o DIR`, "
                "or use 'keyphrase_ranker', which needs no training."
            )
        if self.cfg["hints"] != self.uses_hints:
            raise TextsimError(f"'{self.name}' was trained with hints = {self.cfg['hints']}.")
        return self._hints

    @property
    def limit(self) -> int:
        count = self.cfg.get("count") if self.threshold is None else None
        return self.max_phrases or min(count or DEFAULT_MAX_PHRASES, DEFAULT_MAX_PHRASES)

    @property
    def needs_pipeline(self) -> bool:
        return self.model.get_ref("tok2vec").attrs.get("needs_pipeline", True)

    def find(
        self, given: Sequence[Text], passages: Sequence[Passage], barred: Stretches, limit: int
    ) -> list[list[Keyphrase]]:
        self.hints  # noqa: B018  Says so if there are no weights, even for empty Docs.
        threshold = self.cfg["threshold"] if self.threshold is None else self.threshold
        found = []
        for start in track(range(0, len(given), self.max_batch_size), "Finding phrases"):
            batch = slice(start, start + self.max_batch_size)
            docs = self._make_docs(given[batch], passages[batch], self.needs_pipeline)
            candidates = drop_barred(self._list_candidates(docs), docs, barred[batch])
            choices = choose_phrases(candidates, self.cfg["weights"], threshold, limit, len(docs))
            for doc, own in zip(docs, choices, strict=True):
                spans = [(doc[first:stop], score) for first, stop, score in own]
                found.append([Keyphrase(s.text, s.start_char, s.end_char, p) for s, p in spans])
        return found

    def extract(self, texts: Iterable[Text]) -> list[list[Keyphrase]]:
        # A Doc from outside the pipeline lacks what the earlier components would write on it.
        return super().extract(get_strings(texts) if self.needs_pipeline else texts)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        examples = list(get_examples())
        if is_dummy_corpus([example.text for example in examples[:2]]):
            self.hints  # noqa: B018  With nothing to learn from, there must be weights already.
            return
        if any(node.shims for node in self.model.walk()):
            raise TextsimError(
                f"'{self.name}' cannot save a wrapped PyTorch model. Add a `transformer` "
                "component, and give the tagger a TransformerListener."
            )
        examples = [example for example in examples if self.key in example.reference.spans]
        texts = [example.text for example in examples]
        phrases = [name_phrases(example.reference.spans[self.key]) for example in examples]
        self.own_cleaner = RAW if self.raw else learn_cleaner(texts, phrases)
        examples = self._clean(examples)
        tokens, gold = self._read_examples(examples)
        if not len(gold):
            raise TextsimError(f"'{self.name}' has no phrases in {self.writes} to learn from.")
        earlier, self._hints = self._hints, PhraseHints.fit(tokens, gold)
        if earlier and not earlier.neighbours:  # Its network has no inputs for them.
            self._hints = self._hints._replace(neighbours=None)
        share = np.mean(tokens.is_punct[gold[:, 0]] | tokens.is_punct[gold[:, 1] - 1])
        self.cfg = {"hints": self.uses_hints, "edge_punctuation": bool(share > _COMMON_SHARE)}
        counts = Counter(find_other_languages(texts, self.vocab.lang).values())
        languages = sorted(code for code, count in counts.items() if count >= _ROWS_A_LANGUAGE)
        self.cfg.update(_UNTUNED, languages=languages)
        sample = [example.predicted for example in examples if len(example)][:10]
        self.model.initialize(X=(sample, self._describe(TokenBatch(sample))))

    def backpropagate(self, examples: list[Example]) -> float | None:
        examples = self._clean(examples)
        tokens, gold = self._read_examples(examples)
        if not len(tokens):
            return None
        self.cfg.update(_UNTUNED)  # The tuning was for the earlier weights.
        docs = [example.predicted for example in examples]
        logits, backprop = self.model.begin_update((docs, self._describe(tokens, gold)))
        labels = label_tokens(gold.tolist(), len(tokens))
        lengths = tokens.lengths if self.sequence_loss else None
        loss, gradients = measure_joint_loss(logits, labels, self.alpha, lengths)
        # A listener must see the whole batch, so texts without the span group stay in, weightless.
        is_labelled = np.array([self.key in example.reference.spans for example in examples])
        commonness = np.maximum(self._count_labellings(tokens, gold), 1) if self.uses_hints else 1
        weights = (is_labelled / commonness**_DISCOUNT)[tokens.texts] / len(examples)
        backprop([(gradient * weights[:, None]).astype(np.float32) for gradient in gradients])
        return float(loss @ weights)

    def calibrate(self, examples: Sequence[Example], nlp: Language | None = None) -> None:
        """Fit the scores, the threshold and the most phrases for a text.

        examples: Labelled Examples that were held out of training.
        nlp: Not used; the training loop passes it to every component's `calibrate`.
        """
        examples = [example for example in examples if self.key in example.reference.spans]
        gold = [name_phrases(example.reference.spans[self.key]) for example in examples]
        if not any(gold):
            return
        texts = [example.text for example in examples]
        given = texts if self.needs_pipeline else [example.predicted for example in examples]
        docs = self._make_docs(given, read_passages(self.cleaner, texts), self.needs_pipeline)
        is_new = self._count_labellings(*self._read_examples(examples)) == 0
        counts = np.where(is_new & self.uses_hints, NEW_TEXT_COUNT, 1)
        limit = self.max_phrases or DEFAULT_MAX_PHRASES
        self.cfg.update(tune_choice(self._list_candidates(docs), docs, gold, counts, limit))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        examples = [example for example in examples if self.key in example.reference.spans]
        tokens, gold = self._read_examples(cleaned := self._clean(examples))
        if not len(tokens):
            return {}
        docs, labels = [one.predicted for one in cleaned], label_tokens(gold.tolist(), len(tokens))
        keywords, phrases = self._predict_logits(docs, tokens)
        guesses = weigh_valid_labels(phrases, tokens.lengths).argmax(axis=1)
        new = compress(examples, self._count_labellings(tokens, gold) == 0)
        return {
            **score_spans(examples, self.key),
            "new_keyphrase_f": score_spans(new, self.key)["keyphrase_f"],
            **score_head("keyword_head", keywords.argmax(axis=1), np.sign(labels)),
            **score_head("phrase_head", guesses, labels),
        }

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        memories = self.hints.to_arrays()
        nodes, arrays = dump_model(self.model)
        settings = {"cfg": self.cfg, "nodes": nodes, "cleaner": self.own_cleaner.to_settings()}
        return pack("tagger", settings, arrays | memories)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        settings, arrays = unpack("tagger", data)
        hints = PhraseHints.take_arrays(arrays)
        restore_model(self.model, settings["nodes"], arrays)
        self.cfg, self._hints = settings["cfg"], hints
        self.own_cleaner = Cleaner.from_settings(settings.get("cleaner"))
        return self

    def _clean(self, examples: list[Example]) -> list[Example]:
        """A listener must read the Docs that its tok2vec was given."""
        if self.needs_pipeline:
            return examples
        return clean_examples(examples, self.cleaner, self._make_docs, self.key)

    def _read_examples(self, examples: Sequence[Example]) -> tuple[TokenBatch, np.ndarray]:
        """The tokens, and the gold spans' (start, end) among them."""
        tokens = TokenBatch([example.predicted for example in examples])
        gold = [
            (first + start, first + end)
            for first, example in zip(tokens.starts.tolist(), examples, strict=True)
            for start, end in list_gold(example, self.key)
        ]
        return tokens, np.array(gold, np.int64).reshape(-1, 2)

    def _count_labellings(self, tokens: TokenBatch, gold: np.ndarray) -> np.ndarray:
        """For each text, the mean of how many training texts label each of its phrases, else 1."""
        counts = self.hints.phrases.look_up(hash_spans(tokens.words, gold))[:, 0]
        texts, size = tokens.texts[gold[:, 0]], len(tokens.lengths)
        spans = np.bincount(texts, minlength=size)
        return np.where(spans, np.bincount(texts, counts, size) / np.maximum(spans, 1), 1)

    def _describe(self, tokens: TokenBatch, gold: np.ndarray | None = None) -> np.ndarray:
        hints = self.hints
        if not self.uses_hints:
            return np.zeros((len(tokens), 0), "f")
        return hints.describe(tokens, gold, 0 if gold is None else self.hidden_share)

    def _predict_logits(self, docs: Sequence[Doc], tokens: TokenBatch) -> list[np.ndarray]:
        hints, edges = self._describe(tokens), np.append(tokens.starts, len(tokens))
        logits = [np.empty((len(tokens), classes), np.float32) for classes in (2, 5)]

        def predict_batch(batch: slice) -> None:
            rows = slice(edges[batch.start], edges[batch.stop])
            if rows.stop > rows.start:
                logits[0][rows], logits[1][rows] = self.model.predict((docs[batch], hints[rows]))

        # Another tok2vec may not be safe on threads.
        run = map if self.needs_pipeline else map_in_threads
        list(run(predict_batch, list(cut_by_tokens(docs))))
        return logits

    def _list_candidates(self, docs: Sequence[Doc]) -> Candidates:
        tokens = TokenBatch(docs)
        _, logits = self._predict_logits(docs, tokens)
        found = list_candidates(logits, tokens, self.hints.phrases, self.cfg["edge_punctuation"])
        found.evidence[:, MEMORY_EVIDENCE] *= self.uses_hints
        return found
