"""Differences that change no word: case, mood and word order."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from .matching import Matching
from .tokens import (
    CODE,
    COMMA,
    DATE,
    NEGATION,
    NUMBER,
    REQUEST,
    SENTENCE,
    SIGN,
    SMALL,
    Reading,
    Token,
)
from .usage import Usage
from .words import Vocabulary

MAX_UNIT_LENGTH = 3
# Of a name such as "iPhone", whose inner capitals people leave out.
MIN_BRAND_LENGTH = 5
MAX_ITEM_TOKENS = 5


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


def find_questions(reading: Reading, usage: Usage) -> list[tuple[int, int]]:
    """For each question, the offsets of its mark or else of its first word. A request is none."""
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
            questions.append(reading.question_marks[stop])
        elif (
            first.key in usage.asking_words
            or (first.key in usage.asking_before_auxiliary and second in usage.auxiliaries)
            or (first.key in usage.auxiliaries and second in usage.subjects)
        ):
            questions.append((first.start, first.end))
    return questions


def find_moved_negations(readings: tuple[Reading, Reading]) -> Iterator[Token]:
    """Those of the first text that deny another word in the second, or stand alone there."""
    scopes, other_scopes = (list(_list_scopes(reading.tokens)) for reading in readings)
    if len(scopes) == len(other_scopes) > 0:
        denied = Counter(scope for _, scope in other_scopes)
        keys = [{token.key for token in reading.tokens} | {""} for reading in readings]
        if all(scope in keys[0] for scope in denied):
            yield from (token for token, scope in scopes if scope in keys[1] and not denied[scope])


def _list_scopes(tokens: list[Token]) -> Iterator[tuple[Token, str]]:
    for at, token in enumerate(tokens):
        if token.kind == NEGATION:
            following = tokens[at + 1 : at + 1 + MAX_ITEM_TOKENS]
            scope = next((next_ for next_ in following if next_.pause or next_.kind != SMALL), None)
            yield token, "" if scope is None or scope.pause else scope.key


def find_swaps(tokens: list[Token], matching: Matching, usage: Usage) -> Iterator[Token]:
    """Two words that each took the other's place, unless they are items of one list."""
    heirs: dict[tuple[str, str], Token] = {}
    for ones, others in matching.blocks:
        for one in ones[:MAX_ITEM_TOKENS]:
            if one in matching.moved and one.kind not in (SMALL, SIGN):
                heirs.update(((one.key, other.key), one) for other in others[:MAX_ITEM_TOKENS])
    for (key, heir), one in heirs.items():
        if (other := heirs.get((heir, key))) and one.start < other.start:
            between = [token for token in tokens if one.start < token.start <= other.start]
            if not any(t.key in usage.conjunctions or t.pause == COMMA for t in between):
                yield from (one, other)
                return
