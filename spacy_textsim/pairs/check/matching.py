"""Which tokens of two texts are the same thing, and which are left over."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

from .tokens import CODE, NEGATION, NO_PAUSE, NUMBER, REQUEST, SIGN, SMALL, Token

# Aligning takes quadratic time, so a longer changed stretch counts as one replacement.
MAX_ALIGNED_TOKENS = 600
MAX_JOINED_TOKENS = 3

Block = tuple[list[Token], list[Token]]


@dataclass
class Matching:
    equal: list[tuple[Token, Token]]  # wherever they stand, in whatever case and spacing
    moved: set[Token]  # those that changed places
    blocks: list[Block]  # what stands in each text where the two part ways
    left: Block  # tokens with no equal

    @cached_property
    def is_reordered(self) -> bool:
        return any(token.kind not in (SMALL, REQUEST) for token in self.moved)


def match_tokens(one: list[Token], other: list[Token], prefixes: frozenset[str]) -> Matching:
    """`prefixes` change a word when they are joined to it: "in valid" is not "invalid"."""
    equal: list[tuple[Token, Token]] = []
    blocks: list[Block] = []
    for is_equal, start, stop, other_start, other_stop in _align(one, other):
        block = one[start:stop], other[other_start:other_stop]
        if is_equal:
            equal += zip(*block, strict=True)
        elif any(block := _match_spacing(block, prefixes, equal)):
            blocks.append(block)
    waiting: dict[str, deque[Token]] = defaultdict(deque)
    for _, tokens in blocks:
        for token in tokens:
            waiting[token.key].append(token)
    left, moved = [], set()
    for token in (token for tokens, _ in blocks for token in tokens):
        if waiting[token.key]:
            equal.append((token, waiting[token.key].popleft()))
            moved.add(token)
        else:
            left.append(token)
    others = sorted(
        (token for tokens in waiting.values() for token in tokens), key=attrgetter("start")
    )
    return Matching(equal, moved, blocks, _match_spacing((left, others), prefixes, equal))


def _align(one: list[Token], other: list[Token]) -> Iterator[tuple[bool, int, int, int, int]]:
    keys, others = [token.key for token in one], [token.key for token in other]
    head, stop, other_stop = 0, len(keys), len(others)
    while head < min(stop, other_stop) and keys[head] == others[head]:
        head += 1
    while head < min(stop, other_stop) and keys[stop - 1] == others[other_stop - 1]:
        stop, other_stop = stop - 1, other_stop - 1
    yield True, 0, head, 0, head
    if min(stop, other_stop) - head > 0 and max(stop, other_stop) - head <= MAX_ALIGNED_TOKENS:
        matcher = SequenceMatcher(None, keys[head:stop], others[head:other_stop], autojunk=False)
        for tag, start, end, other_start, other_end in matcher.get_opcodes():
            yield tag == "equal", head + start, head + end, head + other_start, head + other_end
    else:
        yield False, head, stop, head, other_stop
    yield True, stop, len(keys), other_stop, len(others)


def _match_spacing(
    block: Block, prefixes: frozenset[str], equal: list[tuple[Token, Token]]
) -> Block:
    """Move into `equal` the runs that differ only in spaces and hyphens, and return the rest."""
    if not all(block) or len(block[0]) + len(block[1]) < 3:
        return block
    runs = {joined.key: (joined, run) for joined, run in _join_runs(block[1])}
    used: tuple[set[Token], set[Token]] = set(), set()
    for joined, run in _join_runs(block[0]):
        partner, other_run = runs.get(joined.key, (joined, []))
        if not (other_run and used[0].isdisjoint(run) and used[1].isdisjoint(other_run)):
            continue
        parts, other_parts = ([_squeeze(t).lower() for t in r] for r in (run, other_run))
        is_camel_case = joined.form == partner.form and not (
            joined.form.isupper() or joined.form[1:].islower()
        )
        if parts != other_parts and (
            is_camel_case or not any(_changes_sense(r, prefixes) for r in (run, other_run))
        ):
            equal.append((joined, partner))
            used[0].update(run)
            used[1].update(other_run)
    return [t for t in block[0] if t not in used[0]], [t for t in block[1] if t not in used[1]]


def _join_runs(tokens: list[Token]) -> Iterator[tuple[Token, list[Token]]]:
    for at, first in enumerate(tokens):
        form, kind = "", CODE if first.kind == NUMBER else first.kind  # so that its case counts
        for stop, token in enumerate(tokens[at : at + MAX_JOINED_TOKENS], at + 1):
            if token.kind == SIGN or (form and not _may_join(tokens[stop - 2], token)):
                break
            form += _squeeze(token)
            yield (
                Token(form.lower(), kind, form, first.start, token.end, first.pause),
                tokens[at:stop],
            )


def _squeeze(token: Token) -> str:
    return token.form.replace(" ", "")


def _may_join(before: Token, token: Token) -> bool:
    is_next = token.pause == NO_PAUSE and 0 <= token.start - before.end <= 2
    return is_next and not (before.form[-1].isdigit() and token.form[0].isdigit())


def _changes_sense(run: list[Token], prefixes: frozenset[str]) -> bool:
    """When it is written another way: "not able", "nowhere", "re-sign", but not "A 12"."""
    return any(token.kind == NEGATION for token in run) or any(
        before.key in prefixes and token.key.isalpha() for before, token in pairwise(run)
    )
