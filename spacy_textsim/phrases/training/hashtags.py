"""Posts whose hashtags become their keyphrases, as in Zhang et al. (2016)."""

import html
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache

from ...tables.characters import HAN
from ...tables.frequencies import load_wordfreq_if_any

MAX_TAG_LENGTH = 140
MAX_WORD_LENGTH = 24

_LETTER = r"[\w\u0300-\u036f]"
_LINK = rf"(?:https?://|www\.)[^\s{HAN}]+"  # It keeps its fragment.
_OPEN_TAG = rf"[#＃](?P<open>{_LETTER}+)"
# Weibo closes a tag with a second sign, so it may hold punctuation, and spaces beside Latin words.
_CLOSED_TAG = (
    rf"[#＃](?!\s)(?P<closed>(?:(?![{HAN}]\s[{HAN}])[^#＃\n]){{1,{MAX_TAG_LENGTH}}})"
    r"(?<![\s,，、。])[#＃]"
)
_LINK_OR_TAG = re.compile(f"{_LINK}|{_OPEN_TAG}")
_LINK_OR_CHINESE_TAG = re.compile(f"{_LINK}|{_CLOSED_TAG}|{_OPEN_TAG}")
_IDEOGRAPH = re.compile(f"[{HAN}]")
_SPELLED_RUN = re.compile(f"(?:(?![{HAN}]){_LETTER})+")
_SPACE_AT_HAN = re.compile(f" (?=[{HAN}])|(?<=[{HAN}]) ")
_WORD = re.compile(r"\w+")
_OPENERS = "([{\"'«“"
_RARE, _COMMON = 1e-7, 2e-6


class HashtagSplitter:
    """Splits at underscores and capitals, then into the likeliest run of known words.

    A word that the posts also use without a sign stays whole, or its spacing would give it away.
    """

    def __init__(self, posts: Sequence[str], lang: str) -> None:
        self.lang = lang
        bare = (_choose_pattern(post, lang).sub(" ", post) for post in posts)
        self.plain = Counter(word for post in bare for word in _WORD.findall(post.lower()))

    def split(self, tag: str) -> str:
        """Chinese characters and punctuation stay as they are."""
        return _SPELLED_RUN.sub(lambda match: self._split_spelled(match[0]), tag)

    def _split_spelled(self, tag: str) -> str:
        parts = [part for chunk in tag.split("_") for part in self._split_at_capitals(chunk)]
        return " ".join(word for part in parts for word in self._split_run(part.lower()))

    def _is_word(self, word: str, frequency: float) -> bool:
        return self.plain[word] > 1 or self._get_frequencies(word).get(word, 0) > frequency

    def _get_frequencies(self, word: str) -> Mapping[str, float]:
        return load_wordfreq_if_any(
            "en" if word.isascii() and self.lang in ("ru", "zh") else self.lang
        )

    def _split_at_capitals(self, tag: str) -> list[str]:
        if self._is_word(tag.lower(), _COMMON):
            return [tag]
        kinds = "".join("9" if sign.isdigit() else "A" if sign.isupper() else "a" for sign in tag)
        return [tag[slice(*part.span())] for part in re.finditer(r"A+(?!a)|A?a+|9+", kinds)]

    def _split_run(self, run: str) -> list[str]:
        if self._is_word(run, _RARE):
            return [run]
        frequencies = self._get_frequencies(run)
        best: list[tuple[float, list[str]]] = [(0, [])]
        for end in range(1, len(run) + 1):
            choices = [(math.inf, [run])]
            for start in range(max(0, end - MAX_WORD_LENGTH), end):
                word, (cost, words) = run[start:end], best[start]
                # Nearly every letter or two is listed as a word, so those must be very common.
                if frequencies.get(word, 0) > {1: 2e-3, 2: 2e-4, 3: 3e-6}.get(len(word), 0):
                    choices.append((cost - math.log(frequencies[word]), [*words, word]))
            best.append(min(choices))
        cost, words = best[-1]
        cost_as_a_name = 12 + 1.6 * len(run)
        return words if cost < cost_as_a_name else [run]


def _choose_pattern(post: str, lang: str) -> re.Pattern:
    return _LINK_OR_CHINESE_TAG if lang == "zh" or _IDEOGRAPH.search(post) else _LINK_OR_TAG


def read_hashtags(posts: Sequence[str], lang: str) -> tuple[list[str], list[list[str]]]:
    """Each post with its tags as plain words, in lower case and evenly spaced; and the tags."""
    posts = [html.unescape(post) for post in posts]
    split = cache(HashtagSplitter(posts, lang).split)
    tags: list[list[str]] = []

    def unwrap(match: re.Match) -> str:
        tag, post = match[match.lastgroup] if match.lastgroup else "", match.string
        if len(tag) > MAX_TAG_LENGTH or not any(map(str.isalpha, tag)):
            return match[0]
        tags[-1].append(_tidy(split(tag)))
        before, after = post[match.start() - 1 : match.start()], post[match.end() : match.end() + 1]
        return " " * (before not in _OPENERS) + tags[-1][-1] + " " * after.isalnum()

    texts = []
    for post in posts:
        tags.append([])
        texts.append(_tidy(_choose_pattern(post, lang).sub(unwrap, post)))
    return texts, [list(dict.fromkeys(found)) for found in tags]


def _tidy(text: str) -> str:
    return _SPACE_AT_HAN.sub("", " ".join(text.lower().split()))
