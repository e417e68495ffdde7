"""Which other language a text is in. A detector proposes one, and its words must bear that out.

Alone, a detector is slow, and takes product titles, names and jargon for foreign texts.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import compress, repeat
from math import log10
from operator import not_
from typing import Any

from .scripts import count_other_letters, get_script
from .shares import load_shares
from .telltales import get_own_share, load_telltales

READ_CHARACTERS = 300
# Fewer words may be a loan, such as "creme brulee", unless they are in another script.
MIN_WORDS = 3
# The powers of ten by which the words must be likelier in the other language: in all, and each.
MIN_EVIDENCE, MIN_MEAN_EVIDENCE = 5.0, 1.0
# For a language without a word list, the detector must be this sure, of this many words.
SURE_PROBABILITY, SURE_WORDS = 0.95, 6
TRIED_LANGUAGES = 3

# One match clears a text, which spares most texts all the rest.
_OWN_SIGNS = {
    "en": r" (?:the|my|you|your|and|with|that|this|what|how|from|not|can|it|about) ",
    "ru": r"ы[йех] |это|что",
    "zh": r"^[^\u3040-\u30ff\u4e00-\u9fff]*+[\u4e00-\u9fff][^\u3040-\u30ff]*+$",
}
# They join the parts of names and loans, so they prove nothing.
_PARTICLES = frozenset(
    "al au con da de del della den der di do dos du el la las le los van von y".split()  # noqa: SIM905
)
# Links, handles, paths and codes: all that holds a digit or a sign that prose does not.
_CODE = re.compile(r"(?<!\S)(?=\S*?(?:[\d@#/\\_=<>]|[a-zA-Z]\.[a-zA-Z]))\S+")
_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE_END = re.compile(r"[.!?:]\s|\n")


def find_other_languages(
    texts: Sequence[str], lang: str, hint: bool = False, least: int = 1
) -> dict[int, str]:
    """The positions of the texts that are plainly not in `lang`, with their languages' codes.

    With `hint`, one word is enough. That suits a verdict which rests on many texts. If fewer than
    `least` can be, none is given, which spares loading the detector.
    """
    doubtful: Any = range(len(texts))
    if lang in _OWN_SIGNS:
        signs = map(re.compile(_OWN_SIGNS[lang]).search, texts, repeat(0), repeat(READ_CHARACTERS))
        doubtful = compress(doubtful, map(not_, signs))
    telltales, trials = load_telltales(lang), {}
    for position in doubtful:
        text = texts[position][:READ_CHARACTERS]
        if text.isascii() and not hint and telltales.isdisjoint(text.lower().split()):
            continue
        if trial := _prepare_trial(text, lang, hint):
            trials[position] = trial
    if len(trials) < least:
        return {}
    return {position: other for position, trial in trials.items() if (other := trial())}


@cache
def name_language(code: str) -> str:
    from langcodes.registry_parser import parse_registry

    names = (entry["Description"][0] for entry in parse_registry() if entry.get("Subtag") == code)
    return next(names, code).partition(" (")[0]


def _prepare_trial(text: str, lang: str, hint: bool) -> Callable[[], str] | None:
    """The call that asks the detector, if the text gives cause for one."""
    text = unicodedata.normalize("NFC", _CODE.sub(" ", text))
    words = _list_plain_words(text)
    other_letters = count_other_letters("".join(words), lang)
    if other_letters > 1 and 3 * other_letters > sum(map(str.isalpha, text)):
        return partial(_detect_script, text, lang)
    return partial(_detect_words, words, lang, hint) if _has_telltales(words, lang, hint) else None


def _detect_script(text: str, lang: str) -> str:
    best = _load_detector().classify(text)[0]
    return best if get_script(best) != get_script(lang) else ""


def _detect_words(words: Sequence[str], lang: str, hint: bool) -> str:
    ranked = _load_detector().rank(" ".join(words))
    best, probability = ranked[0]
    if best == lang:
        return ""
    if not load_shares(best) and probability >= SURE_PROBABILITY and len(words) >= SURE_WORDS:
        return best
    words = [word for word in words if word not in _PARTICLES]
    evidence, other = max((_weigh(words, code, lang), code) for code, _ in ranked[:TRIED_LANGUAGES])
    needed = max(0 if hint else MIN_EVIDENCE, MIN_MEAN_EVIDENCE * len(words))
    return other if evidence >= needed else ""


def _list_plain_words(text: str) -> list[str]:
    """In lower case, and without the words whose capitals may make them names."""
    plain = []
    for sentence in _SENTENCE_END.split(text.capitalize() if text.isupper() else text):
        words = _WORD.findall(sentence)
        if any(word.islower() and word not in _PARTICLES for word in words):
            words[0] = words[0].lower()
        plain += [word for word in words if word == word.lower()]
    return plain


def _has_telltales(words: Sequence[str], lang: str, hint: bool) -> bool:
    telltales = set(load_telltales(lang).intersection(words))
    if lang == "en":
        telltales.update(word for word in words if not word.isascii())
    is_enough = hint or (len(words) >= MIN_WORDS and len(telltales) > 1)
    return is_enough and not telltales <= _PARTICLES


def _weigh(words: Sequence[str], other: str, lang: str) -> float:
    shares = load_shares(other)
    return sum(
        log10(shares.get(word) / get_own_share(word, lang)) for word in map(str.casefold, words)
    )


@cache
def _load_detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
