"""Invented pairs that teach a scorer, in any language, that one small edit can change the meaning.

Sets of paraphrases hold few such pairs, and a scorer that never saw one would let `dedupe` merge
"20 euros" with "200 euros".
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...tables.table import Table
from ...text.lexicon import load_lexicon
from ...text.words import find_lemma

NEAR_WORDS = 12
MAX_CANDIDATE_WORDS = MAX_SAMPLED_TEXTS = 10_000
MIN_MISSPELT_LENGTH = 6
MIN_REORDERED_WORDS = 5


class Word(NamedTuple):
    start: int
    end: int
    weight: float


def change_number(text: str, rng: random.Random) -> str | None:
    digits = list(re.finditer(r"\d", text))
    if not digits:
        return None
    digit = rng.choice(digits)
    other = rng.choice([value for value in "123456789" if value != digit[0]])
    new = rng.choice([other] * 4 + [other + digit[0]] * 2 + [f"-{digit[0]}"])
    return text[: digit.start()] + new + text[digit.end() :]


class Editor:
    """Each edit takes a text and its words, and gives two texts, or None if it does not apply."""

    def __init__(self, table: Table, lang: str, texts: Sequence[str]) -> None:
        self.table, self.rng = table, random.Random(0)
        self.lexicon = load_lexicon(lang)
        self.negations = self.lexicon.negations.split()
        forms = (text[start:end].lower() for text in texts for start, end, _ in self.read(text))
        self.forms = list(dict.fromkeys(filter(str.isalpha, forms)))[:MAX_CANDIDATE_WORDS]
        self.vectors = table.encode(self.forms)
        self.lang, self.inflections = lang, defaultdict(list)
        for form in self.forms:
            self.inflections[find_lemma(form, lang)].append(form)
        self.space = " " if np.mean([len(form) for form in self.forms] or [2]) > 1.5 else ""

    def read(self, text: str) -> list[Word]:
        words, rows, weights = self.table.look_up([text])
        first = words.ids[words.piece_bounds[:-1]]
        lengths = np.linalg.norm(rows[first] * weights[first, None], axis=1).tolist()
        found = map(Word, *words.offsets.T.tolist(), lengths)
        return [word for word in found if text[word.start].isalnum()]

    def change_number(self, text: str, words: list[Word]) -> tuple[str, str] | None:
        if not re.search(r"\d", text):
            number = self.rng.randrange(10 ** self.rng.randint(1, 4))
            text = self._insert(text, words, str(number))
        changed = change_number(text, self.rng)
        return (text, changed) if changed else None

    def negate(self, text: str, words: list[Word]) -> tuple[str, str] | None:
        if not self.negations or any(text[a:b].lower() in self.negations for a, b, _ in words):
            return None
        negation = self.rng.choice([self.negations[0], self.rng.choice(self.negations)])
        return text, self._insert(text, words, negation)

    def swap_roles(self, text: str, words: list[Word]) -> tuple[str, str] | None:
        """Two words trade places across a lighter one. A word without spaces is two signs."""
        size = 1 if self.space else 2
        places = [
            at
            for at in range(size, len(words) - size)
            if words[at].weight < min(words[at - 1].weight, words[at + 1].weight)
        ]
        if not places:
            return None
        at = self.rng.choice(places)
        a, b, c, d = words[at - size][0], words[at - 1][1], words[at + 1][0], words[at + size][1]
        first, second = self._inflect(text[c:d]), self._inflect(text[a:b])
        return text, text[:a] + first + text[b:c] + second + text[d:]

    def change_word(self, text: str, words: list[Word]) -> tuple[str, str] | None:
        """Into a near one of another stem. Opposites and rivals are as near as synonyms."""
        start, end, _ = max(self.rng.choices(words, k=2), key=lambda word: word.weight)
        old = text[start:end].lower()
        order = np.argsort(-(self.vectors @ self.table.encode([old])[0]))[: 4 * NEAR_WORDS]
        near = [self.forms[at] for at in order if self.forms[at][:3] != old[:3]][:NEAR_WORDS]
        if not near:
            return None
        new = self.rng.choice(near)
        return text, text[:start] + (new.title() if text[start].isupper() else new) + text[end:]

    def use_rivals(self, text: str, words: list[Word]) -> tuple[str, str] | None:
        """Two listed opposites, or two members of a class, in the place of one word."""
        if not (lines := self.lexicon.opposites + self.lexicon.classes):
            return None
        left, _, right = self.rng.choice(lines).partition("|")
        start, end, _ = self.rng.choice(words)
        one, other = (self.rng.choice(side.split()) for side in (left, right or left))
        return text[:start] + one + text[end:], text[:start] + other + text[end:]

    def move_opening(self, text: str, words: list[Word]) -> tuple[str, str] | None:
        if len(words) < MIN_REORDERED_WORDS:
            return None
        middle = self.rng.randrange(1, len(words) // 2)
        a, b = words[middle].start, words[self.rng.randrange(middle + 1, len(words))].start
        return text, text[a:b] + text[:a] + text[b:]

    def restyle(self, text: str, words: list[Word]) -> tuple[str, str] | None:
        return text, self.rng.choice([text.lower(), text[: words[-1].end] + "!"])

    def misspell(self, text: str, words: list[Word]) -> tuple[str, str] | None:
        start, end, _ = self.rng.choice(words)
        if end - start < MIN_MISSPELT_LENGTH or not text[start:end].isalpha():
            return None
        at = self.rng.randrange(start + 2, end - 1)
        return text, text[:at] + self.rng.choice(["", text[at + 1] + text[at]]) + text[at + 2 :]

    def _inflect(self, word: str) -> str:
        """In a new role, a word may take another case."""
        form = self.rng.choice(self.inflections[find_lemma(word, self.lang)] or [word])
        return form.title() if word.istitle() else form

    def _insert(self, text: str, words: list[Word], word: str) -> str:
        at = self.rng.choice(words[1:] or words).start
        return text[:at] + word + self.space + text[at:]


def invent_pairs(
    table: Table, lang: str, texts: Sequence[str], count: int
) -> Iterator[tuple[tuple[str, str], bool]]:
    """Up to `count` pairs made from the texts, each with whether it keeps the meaning."""
    editor = Editor(table, lang, texts[:MAX_SAMPLED_TEXTS])
    changes = [editor.change_number, editor.negate, editor.change_word]
    changes += [editor.swap_roles, editor.use_rivals] * 2
    for text in editor.rng.choices(texts, k=count):
        edit = editor.rng.choice([*changes, editor.move_opening, editor.restyle, editor.misspell])
        if (words := editor.read(text)) and (pair := edit(text, words)) and pair[0] != pair[1]:
            yield pair, edit not in changes
