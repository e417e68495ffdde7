from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from importlib.resources import files
from typing import Any, Self

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model
from thinc.types import Floats2d

from ..core.calibration import fit_platt_scaling, sigmoid
from ..core.errors import TextsimError
from ..core.links import check_fingerprint, require_link, run_earlier_components
from ..core.pipes import TrainedBatchPipe
from ..core.storage import pack, unpack
from ..core.texts import is_dummy_corpus
from ..core.threads import map_in_threads
from ..nn.state import dump_model, matches_dump, restore_model
from ..tables.splitter import measure_lengths
from ..tables.table import Table, cut_batches
from ..text.cleaning.cleaner import Cleaner
from ..vectors.job_encoder import JobEncoder, use_by_default
from ..vectors.saved_encoder import get_linked_encoder
from ..vectors.sentence_encoder import SentenceEncoder
from ..vectors.sif_vectorizer import SifVectorizer
from .check.scores import apply_check
from .docs import ANNOTATIONS, SEPARATOR, Pairs, join_pair, name_labels, split_pair, split_pair_doc
from .encoder_opinion import Sides, fit_opinion, revise_logits
from .metrics import score_examples

MAX_SAMPLE_PAIRS = 20_000

# In batches smaller than for encoding, one thread reads phrases while another aligns words.
_BATCH_SHRINKAGE = 4
_UNCALIBRATED = [[1.0, 1.0], [0.0, 0.0]]  # the slopes and the offsets
_TRAIN_COMMAND = "`textsim train pairs FILE --model PIPELINE -o DIR`"


class ParaphraseScorer(TrainedBatchPipe):
    """Gives a pair of texts the probability that they mean the same.

    The model has two logits: "a paraphrase" and, for three-way labels, "a strict paraphrase".
    """

    file_name = "scorer.safetensors"
    train_command = "pairs"

    def __init__(
        self,
        vocab: Vocab,
        model: Model[Pairs, Floats2d],
        name: str,
        *,
        lang: str,
        vectorizer_name: str,
        encoder_name: str | None,
        key: str,
    ) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.lang = lang
        self.vectorizer_name = vectorizer_name
        self.encoder_name = encoder_name
        self.encoder: SentenceEncoder | None = None
        self.key = key
        self.writes = f"doc.cats['{key}']"
        self.vectorizer: SifVectorizer | None = None
        # Empty until there are weights. Then: table, label_count, annotations, calibration.
        self.cfg: dict[str, Any] = {}
        self.is_embedded = False  # Only the embedded weights' scores are corrected by the check.

    @property
    def labels(self) -> tuple[str, ...]:
        return name_labels(self.key)[: self.cfg.get("label_count", 1)]

    @cached_property
    def needs_docs(self) -> bool:
        return any(node.attrs.get("needs_docs") for node in self.model.walk())

    @property
    def cleaner(self) -> Cleaner:
        """The one that it was trained with, else the fixed rules. Format 1 reads texts raw."""
        if "cleaner" in self.cfg:
            return Cleaner.from_settings(self.cfg["cleaner"])
        return Cleaner(is_raw=self.vectorizer is not None and not self.vectorizer.borrows_encoder)

    @property
    def table(self) -> Table:
        """The vectorizer's table, once it is known to be the one that the weights belong to."""
        table = self._get_linked_table()
        if not self.cfg and not self._load_embedded():
            raise TextsimError(
                f"'{self.name}' is untrained: the embedded weights serve only English, the "
                f"embedded table and the default model. Train it with {_TRAIN_COMMAND}."
            )
        check_fingerprint(self.cfg["table"], self.vectorizer, self.name, "pairs")
        return table

    def compare(
        self,
        texts1: Sequence[str],
        texts2: Sequence[str],
        nlp: Language | None = None,
        *,
        threshold: float | None = None,
    ) -> np.ndarray:
        """Float32 (pairs,). `nlp` annotates the texts, if the model reads annotations.

        No pair reaches `threshold` unless the check finds all its differences harmless.
        """
        docs: Sequence[Doc] = ()
        if self.needs_docs and nlp is not None:
            joined = [join_pair(*sorted(pair)) for pair in zip(texts1, texts2, strict=True)]
            docs = run_earlier_components(nlp, self.name, map(nlp.make_doc, joined))
        return self._predict_probabilities(texts1, texts2, docs, threshold)[:, 0]

    def predict(self, docs: Sequence[Doc]) -> dict[int, np.ndarray]:
        """The probabilities of each pair Doc, by its position."""
        positions, texts1, texts2 = _find_pairs(docs)
        if not positions:
            return {}
        if not self.needs_docs:  # Else the texts must match their annotations.
            texts1, texts2 = map(self.cleaner.clean, (texts1, texts2))
        scores = self._predict_probabilities(texts1, texts2, [docs[at] for at in positions])
        return dict(zip(positions, scores, strict=True))

    def set_annotations(self, docs: Sequence[Doc], scores: dict[int, np.ndarray]) -> None:
        for position, row in scores.items():
            docs[position].cats.update(zip(self.labels, row.tolist(), strict=False))

    def annotate(self, docs: Sequence[Doc]) -> None:
        self.set_annotations(docs, self.predict(docs))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        start_from_embedded: bool = True,
    ) -> None:
        examples = list(get_examples())
        if is_dummy_corpus([example.text for example in examples[:2]]):
            self.table  # noqa: B018  With nothing to learn from, there must be weights already.
            return
        targets = self._get_targets(examples)
        if np.isnan(targets[:, 0]).all() or np.nanmin(targets[:, 0]) == np.nanmax(targets[:, 0]):
            raise TextsimError(
                f"'{self.name}' needs both paraphrases and other pairs to learn from, with "
                f"cats['{self.key}'] set from 0 to 1."
            )
        has_weights = start_from_embedded and self._load_embedded()
        step = -(-len(examples) // MAX_SAMPLE_PAIRS)
        docs = [example.predicted for example in examples[::step]]
        if self.needs_docs and nlp is not None:
            docs = run_earlier_components(nlp, self.name, (doc.copy() for doc in docs))
        self.cfg = {
            "table": self._get_linked_table().fingerprint,
            "label_count": 1 if np.isnan(targets[:, 1]).all() else 2,
            "annotations": [
                name
                for name in ANNOTATIONS
                if self.needs_docs and any(doc.has_annotation(name) for doc in docs if len(doc))
            ],
            "calibration": _UNCALIBRATED,
        }
        self.is_embedded = False
        if not has_weights:
            sample_targets = self.model.ops.asarray2f(targets[::step])
            self.model.initialize(X=self._read_training_docs(docs), Y=sample_targets)

    def backpropagate(self, examples: list[Example]) -> float | None:
        examples = [example for example in examples if self.key in example.reference.cats]
        if not examples:
            return None
        pairs = self._read_training_docs([example.predicted for example in examples])
        self.cfg["calibration"] = _UNCALIBRATED  # It was fitted to the earlier weights.
        self.cfg.pop("encoder", None)
        self.is_embedded = False
        logits, backprop = self.model.begin_update(pairs)
        loss, d_logits = self.get_loss(examples, logits)
        backprop(d_logits)
        return loss

    def get_loss(self, examples: Sequence[Example], logits: Floats2d) -> tuple[float, Floats2d]:
        """Cross-entropy of each logit whose label is given."""
        values, targets = self.model.ops.to_numpy(logits), self._get_targets(examples)
        loss = np.nansum(np.logaddexp(0, values) - targets * values) / len(examples)
        gradient = np.nan_to_num(sigmoid(values) - targets) / len(examples)
        return float(loss), self.model.ops.asarray2f(gradient)

    def calibrate(self, examples: Sequence[Example], nlp: Language) -> None:
        """Fit Platt scaling on pairs that the weights were not trained on."""
        (logits, _), targets = self._read_held_out(examples, nlp), self._get_targets(examples)
        lines = [
            fit_platt_scaling(column[~np.isnan(target)], target[~np.isnan(target)])
            for column, target in zip(logits.T, targets.T, strict=True)
        ]
        self.cfg["calibration"] = np.transpose(lines).tolist()
        self.is_embedded = False

    def fit_encoder(self, examples: Sequence[Example], nlp: Language, encoder: JobEncoder) -> bool:
        """Learn how far to trust the encoder, on held-out pairs. Returns whether it is needed."""
        logits, sides = self._read_held_out(examples, nlp)
        targets = self._get_targets(examples)[:, : len(self.labels)]
        if opinion := fit_opinion(encoder, self._apply_calibration(logits), sides, targets):
            self.cfg["encoder"] = opinion
        return bool(opinion)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_examples(examples, self.key)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self.table  # noqa: B018  Loads the embedded weights, or says why there are none to save.
        nodes, arrays = dump_model(self.model)
        return pack("scorer", {"cfg": self.cfg, "nodes": nodes}, arrays)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        settings, arrays = unpack("scorer", data)
        restore_model(self.model, settings["nodes"], arrays)
        self.cfg = settings["cfg"]
        embedded_settings, embedded = unpack("scorer", _read_embedded())
        self.is_embedded = self.cfg == embedded_settings["cfg"] and all(
            np.array_equal(array, arrays.get(name, ())) for name, array in embedded.items()
        )
        return self

    def _get_linked_table(self) -> Table:
        return require_link(self, "vectorizer", self.name).table

    def _load_embedded(self) -> bool:
        data = _read_embedded()
        settings, _ = unpack("scorer", data)
        fits = (
            self.lang == "en"
            and settings["cfg"]["table"] == self._get_linked_table().fingerprint
            and matches_dump(self.model, settings["nodes"])
        )
        if fits:
            self.from_bytes(data)
        return fits

    def _get_targets(self, examples: Sequence[Example]) -> np.ndarray:
        cats = [example.reference.cats for example in examples]
        rows = [[given.get(label, np.nan) for label in name_labels(self.key)] for given in cats]
        return np.array(rows, np.float32).reshape(-1, 2)

    def _read_training_docs(self, docs: Sequence[Doc]) -> Pairs:
        positions, texts1, texts2 = _find_pairs(docs)
        if len(positions) < len(docs):
            stray = next(doc for doc in docs if split_pair(doc.text) is None)
            raise TextsimError(
                f"{stray.text!r:.60} is not a pair. Join the two texts with '{SEPARATOR}', as "
                "spacy_textsim.join_pair does."
            )
        return self._make_pairs(texts1, texts2, docs)

    def _make_pairs(
        self, texts1: Sequence[str], texts2: Sequence[str], docs: Sequence[Doc]
    ) -> Pairs:
        table, spans = self.table, []
        if self.needs_docs:
            self._check_annotations(docs)
            for doc in docs:
                sides = split_pair_doc(doc)
                spans.append(sides if sides[0].text <= sides[1].text else sides[::-1])
        lesser, greater = list(map(min, texts1, texts2)), list(map(max, texts1, texts2))
        return Pairs(lesser, greater, self.lang, table, spans, self.cfg["annotations"])

    def _check_annotations(self, docs: Sequence[Doc]) -> None:
        for name in self.cfg["annotations"]:
            if not any(doc.has_annotation(name) for doc in docs):
                raise TextsimError(
                    f"'{self.name}' was trained with {name} annotations, and this pipeline sets "
                    "none before it. Add or enable the component that sets them; in training, "
                    "list it in `annotating_components`."
                )

    def _predict_logits(
        self, texts1: Sequence[str], texts2: Sequence[str], docs: Sequence[Doc]
    ) -> np.ndarray:
        def predict_batch(batch: slice) -> np.ndarray:
            pairs = self._make_pairs(texts1[batch], texts2[batch], docs[batch])
            return self.model.ops.to_numpy(self.model.predict(pairs))

        self.table  # noqa: B018  Loads the weights once, before the threads start.
        batches = cut_batches(
            _BATCH_SHRINKAGE * (measure_lengths(texts1) + measure_lengths(texts2))
        )
        # Models that read Docs run Python, which gains nothing from threads.
        run = map if self.needs_docs else map_in_threads
        return np.concatenate([np.empty((0, 2), np.float32), *run(predict_batch, batches)])

    def _read_held_out(
        self, examples: Sequence[Example], nlp: Language
    ) -> tuple[np.ndarray, Sides]:
        docs = [example.predicted for example in examples]
        if self.needs_docs:
            docs = run_earlier_components(nlp, self.name, (doc.copy() for doc in docs))
        _, texts1, texts2 = _find_pairs(docs)
        return self._predict_logits(texts1, texts2, docs), (texts1, texts2)

    def _apply_calibration(self, logits: np.ndarray) -> np.ndarray:
        slopes, offsets = np.array(self.cfg["calibration"])
        return logits * slopes + offsets

    def _predict_probabilities(
        self,
        texts1: Sequence[str],
        texts2: Sequence[str],
        docs: Sequence[Doc],
        threshold: float | None = None,
    ) -> np.ndarray:
        sides = texts1, texts2
        logits = self._apply_calibration(self._predict_logits(*sides, docs))
        opinion = self.cfg.get("encoder", {})
        if encoder := use_by_default(get_linked_encoder(self, opinion.get("fingerprint"))):
            revise_logits(opinion, encoder, logits, sides)
        scores = sigmoid(logits).astype(np.float32)
        apply_check(self.lang, sides, scores[:, 0], corrects=self.is_embedded, threshold=threshold)
        # A strict paraphrase is a paraphrase, so it cannot be the likelier.
        scores = np.minimum.accumulate(scores, axis=1)
        for texts in sides:
            scores[np.fromiter((not text.strip() for text in texts), bool, len(scores))] = 0
        scores[np.fromiter(map(str.__eq__, texts1, texts2), bool, len(scores))] = 1
        return scores


def _read_embedded() -> bytes:
    return (files("spacy_textsim") / "data" / ParaphraseScorer.file_name).read_bytes()


def _find_pairs(docs: Sequence[Doc]) -> tuple[list[int], list[str], list[str]]:
    found = {at: pair for at, pair in enumerate(split_pair(doc.text) for doc in docs) if pair}
    return list(found), [pair[0] for pair in found.values()], [pair[1] for pair in found.values()]
