"""Changes of word order that change the sense."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

from .matching import MAX_ALIGNED_TOKENS, Matching
from .tokens import CODE, COMMA, DATE, NEGATION, NUMBER, REQUEST, SIGN, SMALL, WORD, Reading, Token
from .usage import Usage
from .words import Vocabulary

MAX_ITEM_TOKENS = 5
_VALUES = NUMBER, CODE, DATE


def find_grave_moves(
    readings: tuple[Reading, Reading], matching: Matching, words: Vocabulary
) -> list[Token]:
    """Tokens of the first text."""
    moved = list(_find_moved_negations(readings, words.usage))
    if matching.moved:
        swapped = list(_find_swaps(readings[0].tokens, matching, words.usage))
        moved += swapped or _find_mirrored(readings, matching, words)
    return moved


def _find_moved_negations(readings: tuple[Reading, Reading], usage: Usage) -> Iterator[Token]:
    """Those of the first text that deny another word in the second, or stand alone there."""
    scopes, other_scopes = (list(_list_scopes(reading.tokens, usage)) for reading in readings)
    if len(scopes) == len(other_scopes) > 0:
        denied = Counter(scope for _, scope in other_scopes)
        keys = [{token.key for token in reading.tokens} | {""} for reading in readings]
        if all(scope in keys[0] for scope in denied):
            yield from (token for token, scope in scopes if scope in keys[1] and not denied[scope])


def _list_scopes(tokens: list[Token], usage: Usage) -> Iterator[tuple[Token, str]]:
    for at, token in enumerate(tokens):
        if token.kind == NEGATION or token.key in usage.limiters:
            following = tokens[at + 1 : at + 1 + MAX_ITEM_TOKENS]
            scope = next((next_ for next_ in following if next_.pause or next_.kind != SMALL), None)
            yield token, "" if scope is None or scope.pause else scope.key


def _find_swaps(tokens: list[Token], matching: Matching, usage: Usage) -> Iterator[Token]:
    """Two words that each took the other's place, unless they are items of one list."""
    heirs: dict[tuple[str, str], Token] = {}
    for ones, others in matching.blocks:
        for one in ones[:MAX_ITEM_TOKENS]:
            if one in matching.moved and one.kind not in (SMALL, SIGN):
                heirs.update(((one.key, other.key), one) for other in others[:MAX_ITEM_TOKENS])
    for (key, heir), one in heirs.items():
        if (other := heirs.get((heir, key))) and one.start < other.start:
            between = [token for token in tokens if one.start < token.start <= other.start]
            if not _is_list(one, between, usage):
                yield from (one, other)
                return


def _find_mirrored(
    readings: tuple[Reading, Reading], matching: Matching, words: Vocabulary
) -> list[Token]:
    """The ends of a stretch that reads "A x B" here and "B x A" there, however it was aligned."""
    ones, others = (
        _list_fixed(reading.tokens, set(left), words.usage)
        for reading, left in zip(readings, matching.left, strict=True)
    )
    changed = [at for at, (a, b) in enumerate(zip(ones, others, strict=False)) if a.key != b.key]
    if not changed:
        return []
    start, stop = changed[0], changed[-1] + 1
    ends = [ones[start], ones[stop - 1]]
    if len(matching.moved) > MAX_ALIGNED_TOKENS // 2:
        return ends  # Too much has moved to tell.
    keys, other_keys = ([token.key for token in tokens[start:stop]] for tokens in (ones, others))
    if len(keys) == 2:
        return ends if keys[::-1] == other_keys and _is_compound(ends, words) else []
    for head, tail in product(range(1, MAX_ITEM_TOKENS + 1), repeat=2):
        middle = keys[head:-tail]
        if head + tail <= len(keys) and other_keys == keys[-tail:] + middle + keys[:head]:
            # Whole phrases may move: "in 1943 in Boston".
            is_phrase = not middle or (start > 0 and middle == [ones[start - 1].key])
            first, *following = ones[start + head - 1 : stop - tail + 1]
            return [] if is_phrase or _is_list(first, following, words.usage) else ends
    return []


def _list_fixed(tokens: list[Token], left: set[Token], usage: Usage) -> list[Token]:
    """Without fillers and reworded words. An added small word stays, as it may mark a passive."""
    return [
        token
        for token in tokens
        if token.key not in usage.fillers
        and token.kind != REQUEST
        and (token.kind == SMALL or token not in left)
    ]


def _is_compound(pair: list[Token], words: Vocabulary) -> bool:
    """Like "milk chocolate" and "2, 3", and unlike "River Nile" and "financially stable"."""
    if all(token.kind in (NUMBER, CODE) for token in pair):
        return True
    ending = words.usage.adverb_ending
    return not pair[1].pause and all(
        token.kind == WORD
        and words.is_word(token.key)
        and not words.is_name(token.key)
        and not (ending and token.key.endswith(ending))
        for token in pair
    )


def _is_list(first: Token, following: list[Token], usage: Usage) -> bool:
    """Whether `first` and the last token are its items, unlike those of "2 cups and 3 plates"."""
    if first.kind in _VALUES and any(
        t.kind == WORD and t.key not in usage.conjunctions for t in following
    ):
        return False
    return any(token.key in usage.conjunctions or token.pause == COMMA for token in following)
