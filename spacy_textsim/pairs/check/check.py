from enum import IntEnum
from functools import cache
from typing import NamedTuple

from ...text.lexicon import load_lexicon
from ..alignment.differences import Part
from .forms import find_case_changes, find_mood_change
from .lookalikes import surely_differ
from .matching import Matching, match_tokens
from .order import find_grave_moves
from .rewording import Change, Rewording
from .tokens import CODE, DATE, NEGATION, NUMBER, SIGN, SMALL, Reading, Token, Tokenizer
from .usage import load_usage
from .words import Vocabulary

Offsets = tuple[int, int] | None


class Finding(IntEnum):
    """What two texts are to each other, from the farthest apart."""

    DIFFERENT = 0  # nothing but what the check objects to sets them apart, as in a look-alike
    DOUBTFUL = 1  # it objects to something amid a rewording
    REWORDED = 2  # a rewording, which only the scorer can judge
    EDITED = 3  # fillers or listed synonyms differ, and no word has moved
    RESTYLED = 4  # only case, punctuation, spacing, spelling and greetings differ


class Verdict(NamedTuple):
    finding: Finding
    objections: list[Part]  # the differences that are not known to be harmless


class Check:
    """Compares two texts of one language. It reads no table and no scorer."""

    def __init__(self, lang: str) -> None:
        lexicon, self._usage = load_lexicon(lang), load_usage(lang)
        self._read = Tokenizer(lexicon, self._usage)
        self._vocabulary = Vocabulary(lang, lexicon, self._usage)
        self._prefixes = self._usage.prefixes.union(lexicon.negating_prefixes.split())

    def __call__(self, text1: str, text2: str) -> Verdict:
        if text1 == text2:
            return Verdict(Finding.RESTYLED, [])
        if text2 < text1:  # The finding must not depend on the order.
            finding, parts = self(text2, text1)
            return Verdict(
                finding, [make_part(p.kind, text1, text2, p.offsets2, p.offsets1) for p in parts]
            )
        readings = self._read(text1), self._read(text2)
        matching = match_tokens(readings[0].tokens, readings[1].tokens, self._prefixes)
        found = self._object_to_forms(readings, matching)
        rewording = Rewording(readings, matching, self._usage, self._vocabulary)
        if not (readings[0].tokens or readings[1].tokens):
            found.append((SIGN, (0, len(text1)), (0, len(text2))))  # Punctuation is all they say.
        finding = self._classify(readings, matching, rewording, {kind for kind, _, _ in found})
        for one, other in rewording.objections:
            found.append((_name_change((one, other)), _get_offsets(one), _get_offsets(other)))
        return Verdict(finding, [make_part(kind, text1, text2, *sides) for kind, *sides in found])

    def _classify(
        self,
        readings: tuple[Reading, Reading],
        matching: Matching,
        rewording: Rewording,
        changed_forms: set[str],
    ) -> Finding:
        if changed_forms or rewording.objections:
            is_same_wording = all(token.kind == SMALL for left in matching.left for token in left)
            is_grave = (
                not changed_forms.isdisjoint(("case", SIGN))
                or ("mood" in changed_forms and is_same_wording)
                or (
                    rewording.objections
                    and surely_differ(readings, matching, rewording, self._vocabulary)
                )
            )
            return Finding.DIFFERENT if is_grave else Finding.DOUBTFUL
        if matching.is_reordered or rewording.free:
            return Finding.REWORDED
        is_restyled = rewording.has_only_slips and not matching.moved
        return Finding.RESTYLED if is_restyled else Finding.EDITED

    def _object_to_forms(
        self, readings: tuple[Reading, Reading], matching: Matching
    ) -> list[tuple[str, Offsets, Offsets]]:
        recased = find_case_changes(readings, matching, self._vocabulary)
        found = [("case", _get_offsets(one), _get_offsets(other)) for one, other in recased]
        if mood := find_mood_change(readings, self._usage):
            found.append(("mood", *mood))
        moved = find_grave_moves(readings, matching, self._vocabulary)
        partners = dict(matching.equal) if moved else {}
        return found + [("order", _get_offsets(t), _get_offsets(partners.get(t))) for t in moved]


@cache
def load_check(lang: str) -> Check:
    return Check(lang)


def _name_change(change: Change) -> str:
    kinds = {token.kind for token in change if token}
    return next((kind for kind in (SIGN, CODE, NUMBER, DATE, NEGATION) if kind in kinds), "wording")


def _get_offsets(token: Token | None) -> Offsets:
    return token and (token.start, token.end)


def make_part(kind: str, text1: str, text2: str, one: Offsets, other: Offsets) -> Part:
    return Part(kind, text1[slice(*one or (0,))], text2[slice(*other or (0,))], one, other)
