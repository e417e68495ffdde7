"""The words that decided a text's class, found by reading it again without each of them."""

from collections.abc import Sequence

import numpy as np

from ..core.threads import map_in_threads
from ..tables.chinese import join_words
from ..tables.splitter import measure_lengths
from ..tables.table import cut_batches
from ..vectors.job_encoder import EncoderChoice
from .sif_classifier import SifClassifier

DECIDING_WORDS = 3
# Each word tried costs another reading of the text, so a long text tries only its heaviest.
MAX_WORDS_TRIED = 40


def find_deciding_words(
    classifier: SifClassifier, texts: Sequence[str], encoder: EncoderChoice = None
) -> list[list[str]]:
    """For each cleaned text, the words without which its likeliest class would lose most."""
    additions, chosen = classifier.find_additions(texts), classifier.choose_encoder(encoder)
    lengths, head = measure_lengths(texts), classifier.encoder_head

    def score(some: Sequence[str], rows: np.ndarray) -> np.ndarray:
        return classifier.score_texts(some, None if additions is None else additions[rows])

    def explain_batch(batch: slice) -> list[list[str]]:
        rows = np.arange(*batch.indices(len(texts)))
        tried = [_locate_words(classifier, text) for text in texts[batch]]
        sizes = [len(places) for places in tried]
        owners = np.repeat(rows, sizes)
        pairs = zip(texts[batch], tried, strict=True)
        gaps = [(text, spans) for text, places in pairs for spans in places.values()]
        # The encoder reads all of a text's variants or none, so that their scores compare.
        is_doubtful = np.repeat(head.doubts(score(texts[batch], rows)) if head else rows < 0, sizes)
        parts = []
        for part in cut_batches(lengths[owners]):
            variants = [_leave_out(*gap) for gap in gaps[part]]
            parts.append(score(variants, owners[part]))
            if chosen and head:
                head.revise(parts[-1], variants, chosen.skim, is_doubtful[part])
        by_text = np.split(np.concatenate(parts), np.cumsum(sizes)[:-1])
        return list(map(_choose_words, map(list, tried), by_text))

    explained = map_in_threads(explain_batch, cut_batches(MAX_WORDS_TRIED * lengths), "Explaining")
    return [words for part in explained for words in part]


def _locate_words(classifier: SifClassifier, text: str) -> dict[str, np.ndarray]:
    """No word, under "", and then the heaviest words, each with the spans where it stands."""
    words, rows, weights = classifier.table.look_up([text])
    words, _ = join_words([text], words, classifier.lang)
    firsts = np.sort(np.unique(words.hashes, return_index=True)[1])
    ids, places = np.unique(words.ids[words.piece_bounds[firsts]], return_inverse=True)
    heaviness = (np.linalg.norm(rows[ids].astype(np.float32), axis=1) * weights[ids])[places]
    found = {"": words.offsets[:0]}
    for word in firsts[np.argsort(-heaviness, kind="stable")[:MAX_WORDS_TRIED]].tolist():
        if any(map(str.isalnum, form := text[slice(*words.offsets[word])])):
            found.setdefault(form, words.offsets[words.hashes == words.hashes[word]])
    return found


def _leave_out(text: str, spans: np.ndarray) -> str:
    edges = [0, *spans.ravel().tolist(), len(text)]
    return " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _choose_words(forms: list[str], scores: np.ndarray) -> list[str]:
    best = scores[0].argmax()
    losses = scores[0, best] - scores[:, best]
    order = np.argsort(-losses, kind="stable")[:DECIDING_WORDS]
    return [forms[word] for word in order if losses[word] > 0]
