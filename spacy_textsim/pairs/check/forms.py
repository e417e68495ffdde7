"""Differences that change no word: case and mood."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from .matching import Matching
from .tokens import CODE, DATE, NEGATION, NUMBER, REQUEST, SENTENCE, SMALL, Reading, Token
from .usage import Usage
from .words import Vocabulary

MAX_UNIT_LENGTH = 3
# Of a name such as "iPhone", whose inner capitals people leave out.
MIN_BRAND_LENGTH = 5


def find_case_changes(
    readings: tuple[Reading, Reading], matching: Matching, vocabulary: Vocabulary
) -> Iterator[tuple[Token, Token]]:
    """Case means something in a flag, a unit, a code, and an acronym that spells a word."""
    changed = [
        (one, other)
        for one, other in matching.equal
        if one.form != other.form and one.form.lower() == other.form.lower()
    ]
    texts = [reading.text for reading in readings]
    is_restyled = len(changed) > 1 and any(text.isupper() or text.islower() for text in texts)
    for one, other in changed:
        if _has_meaningful_case(texts[0], one, other, is_restyled, vocabulary):
            yield one, other


def _has_meaningful_case(
    text: str, one: Token, other: Token, is_restyled: bool, vocabulary: Vocabulary
) -> bool:
    key, forms = one.key, (one.form, other.form)
    before, after = text[max(0, one.start - 3) : one.start], text[one.end : one.end + 2]
    if one.kind in (NUMBER, DATE) or not key[-1].isalnum() or "'" in one.form:
        return False  # An amount's key holds the case of its unit.
    if before.endswith("-") and not before.rstrip("-")[-1:].isalnum():
        return True
    letters = key.lstrip("0123456789")
    is_counted = letters != key or before.rstrip()[-1:].isdigit()
    if is_counted and len(letters) <= MAX_UNIT_LENGTH and not one.pause:
        is_word = len(letters) == MAX_UNIT_LENGTH and vocabulary.is_word(letters)
        if not is_word and letters not in vocabulary.function_words:
            return True
    if not all(form.islower() or form.isupper() or form[1:].islower() for form in forms):
        return len(key) < MIN_BRAND_LENGTH or not vocabulary.is_familiar(key)
    if is_restyled:
        return False
    is_in_path = before[-1:] in tuple("/\\_=$") or after[:1] in tuple("/\\_=(")
    if is_in_path or not key.isalpha():
        return True
    if CODE not in (one.kind, other.kind):
        return False
    return len(key) == 1 or key in vocabulary.function_words or not vocabulary.is_familiar(key)


class Question(NamedTuple):
    offsets: tuple[int, int]  # of its mark, or else of its first word
    tokens: list[Token]


def find_mood_change(
    readings: tuple[Reading, Reading], usage: Usage
) -> tuple[tuple[int, int] | None, tuple[int, int] | None] | None:
    """The offsets of a question that only one of the texts asks."""
    ones, others = (_find_questions(reading, usage) for reading in readings)
    if len(ones) != len(others):
        return (ones[-1].offsets, None) if len(ones) > len(others) else (None, others[-1].offsets)
    asked = {token.key for question in others for token in question.tokens}
    stated = {token.key for token in readings[1].tokens} - asked if asked else set()
    for offsets, tokens in ones:
        if tokens[-1].key in stated and tokens[-1].kind != SMALL:
            return offsets, None
    return None


def _find_questions(reading: Reading, usage: Usage) -> list[Question]:
    """A request is none."""
    tokens, questions = reading.tokens, []
    starts = [at for at, token in enumerate(tokens) if token.pause == SENTENCE]
    for start, stop in pairwise([*starts, len(tokens)]):
        first = tokens[start]
        following = [token.key for token in tokens[start + 1 : start + 3] if token.kind != NEGATION]
        second = following[0] if following else ""
        if (
            first.kind == REQUEST
            and second not in usage.asking_words | usage.asking_before_auxiliary
        ):
            continue
        if stop in reading.question_marks:
            questions.append(Question(reading.question_marks[stop], tokens[start:stop]))
        elif (
            first.key in usage.asking_words
            or (first.key in usage.asking_before_auxiliary and second in usage.auxiliaries)
            or (first.key in usage.auxiliaries and second in usage.subjects)
        ):
            questions.append(Question((first.start, first.end), tokens[start:stop]))
    return questions
