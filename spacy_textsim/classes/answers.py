"""The classifier's answers as columns, with the runners-up and the words that decided."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.language import Language

from ..core.errors import TextsimError
from ..core.threads import map_in_threads
from ..tables.chinese import join_words
from ..tables.splitter import measure_lengths
from ..tables.table import cut_batches
from ..vectors.job_encoder import NONE, EncoderChoice, settle_choice
from .sif_classifier import SifClassifier

TEXTCATS = "textcat", "textcat_multilabel"
DECIDING_WORDS = 3
# Each word tried costs another reading of the text, so a long text tries only its heaviest.
MAX_WORDS_TRIED = 40


def classify_texts(
    nlp: Language,
    texts: Sequence[str],
    *,
    top: int = 1,
    explain: bool = False,
    abstention: float | None = None,
    min_precision: float | None = None,
    encoder: EncoderChoice = None,
) -> dict[str, list[Any]]:
    """`confidence` is the likeliest label's probability, also where the classifier abstains."""
    name = _find_classifier(nlp)
    classifier: Any = nlp.get_pipe(name)
    predicted: list[Any]
    labels = classifier.labels
    if isinstance(classifier, SifClassifier):
        encoder = settle_choice(nlp, encoder)
        probabilities, predicted = classifier.predict(
            texts, abstention=abstention, min_precision=min_precision, encoder=encoder
        )
        is_multilabel = classifier.verdicts.is_multilabel
    elif explain or abstention is not None or min_precision is not None:
        raise TextsimError("--explain, --abstention and --min-precision need a sif_classifier.")
    elif encoder not in (None, NONE):
        raise TextsimError("A textcat reads no encoder. Leave out --encoder.")
    else:
        is_multilabel = nlp.get_pipe_meta(name).factory == "textcat_multilabel"
        rows = [[doc.cats[label] for label in labels] for doc in nlp.pipe(texts)]
        probabilities = np.array(rows).reshape(len(texts), len(labels))
        predicted = [
            labels[row.argmax()] if text.strip() and row.max() >= 0.5 * is_multilabel else None
            for text, row in zip(texts, probabilities, strict=True)
        ]
    names, rounded = np.array(labels, object), probabilities.astype(float).round(4)
    columns = {"predicted_label": predicted, "confidence": rounded.max(axis=1).tolist()}
    if is_multilabel:
        columns["predicted_labels"] = [
            [] if best is None else names[row >= min(0.5, row.max())].tolist()
            for row, best in zip(probabilities, predicted, strict=True)
        ]
    if top > 1:
        order = np.argsort(-probabilities, axis=1, kind="stable")[:, :top]
        columns["top_labels"] = names[order].tolist()
        columns["top_confidences"] = np.take_along_axis(rounded, order, axis=1).tolist()
    if explain:
        columns["deciding_words"] = find_deciding_words(classifier, texts, encoder)
    return columns


def find_deciding_words(
    classifier: SifClassifier, texts: Sequence[str], encoder: EncoderChoice = None
) -> list[list[str]]:
    """For each text, the words without which its likeliest class would lose most."""
    additions, chosen = classifier.find_additions(texts), classifier.choose_encoder(encoder)

    def explain_batch(batch: slice) -> list[list[str]]:
        tried = [_leave_words_out(classifier, text) for text in texts[batch]]
        sizes = [len(variants) for variants in tried]
        listed = [variant for variants in tried for variant in variants.values()]
        scores = classifier.score_texts(
            listed, None if additions is None else np.repeat(additions[batch], sizes, axis=0)
        )
        if chosen and (head := classifier.encoder_head):
            # The encoder reads all of a text's variants or none, so that their scores compare.
            is_doubtful = head.doubts(scores[np.cumsum(sizes) - sizes])
            head.revise(scores, listed, chosen.skim, np.repeat(is_doubtful, sizes))
        deciding = []
        for variants, rows in zip(tried, np.split(scores, np.cumsum(sizes)), strict=False):
            best, forms = rows[0].argmax(), list(variants)
            losses = rows[0, best] - rows[:, best]
            order = np.argsort(-losses, kind="stable")[:DECIDING_WORDS]
            deciding.append([forms[word] for word in order if losses[word] > 0])
        return deciding

    batches = cut_batches(MAX_WORDS_TRIED * measure_lengths(texts))
    return [
        words for part in map_in_threads(explain_batch, batches, "Explaining") for words in part
    ]


def _leave_words_out(classifier: SifClassifier, text: str) -> dict[str, str]:
    """The text itself, under "", and then the text without each of its words."""
    words, rows, weights = classifier.table.look_up([text])
    words, _ = join_words([text], words, classifier.lang)
    places: dict[int, list[list[int]]] = {}
    lengths = np.linalg.norm(rows[words.ids].astype(np.float32), axis=1) * weights[words.ids]
    heaviest = np.argsort(-lengths[words.piece_bounds[:-1]], kind="stable")
    for key, span in zip(
        words.hashes[heaviest].tolist(), words.offsets[heaviest].tolist(), strict=True
    ):
        places.setdefault(key, []).append(span)
    variants = {"": text}
    for spans in list(places.values())[:MAX_WORDS_TRIED]:
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        kept = (text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        if any(map(str.isalnum, form := text[slice(*spans[0])])):
            variants.setdefault(form, " ".join(kept))
    return variants


def _find_classifier(nlp: Language) -> str:
    """The last one, which is the one trained last."""
    for name in reversed(nlp.pipe_names):
        if nlp.get_pipe_meta(name).factory in ("sif_classifier", *TEXTCATS):
            return name
    raise TextsimError(
        "The pipeline has no classifier. Make one with `textsim train classes FILE -o DIR`, and "
        "name DIR with --model."
    )
