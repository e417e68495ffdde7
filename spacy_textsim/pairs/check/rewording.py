"""Which of the words that two texts do not share may be left to the scorer."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from operator import attrgetter

from .matching import Block, Matching
from .tokens import CODE, REQUEST, SENTENCE, SMALL, WORD, Reading, Token
from .usage import Usage
from .words import Vocabulary

# Pairing takes quadratic time, and no scorer is to be trusted with more changed words.
MAX_CHANGED_WORDS = 24
# A language is told from the words around a change, since a signature may be in another.
CONTEXT_CHARACTERS = 60
MIN_FOREIGN_SHARE = 0.4
# A word may be left out where it stands once more within so many.
REPEAT_CHARACTERS = 120

# In a text this short, any word is much of what it says.
MAX_SHORT_TOKENS = 12
# Of a text that the scorer is to judge, the part that may lie in unchanged sentences.
MAX_SHARED_PART = 2 / 3

# A word in each text. One that was added has no partner.
Change = tuple[Token | None, Token | None]


class Rewording:
    """The tokens that one pair of texts leaves over, sorted by the rules that excuse them."""

    def __init__(
        self,
        readings: tuple[Reading, Reading],
        matching: Matching,
        usage: Usage,
        vocabulary: Vocabulary,
    ) -> None:
        self._readings, self._matching = readings, matching
        self._usage, self._words = usage, vocabulary
        self._keys = {token.key for tokens in matching.left for token in tokens}
        self._left: Block = matching.left[0].copy(), matching.left[1].copy()
        self.objections: list[Change] = []
        # What changed beside fillers, typos and synonyms, which only the scorer can judge.
        self.free: list[Change] = []
        self.has_only_slips = True  # typos, and other spellings of one word
        self._is_recast = len(matching.blocks) > 1 and not is_short(readings)
        is_few = 0 < max(map(len, self._left)) <= MAX_CHANGED_WORDS
        self.is_foreign = is_few and any(
            self._is_foreign(reading, token)
            for reading, left in zip(readings, matching.left, strict=True)
            for token in left
        )
        self._is_readable = is_few and not self.is_foreign
        if self._is_readable:
            self._excuse()
        self.objections += [
            (one, other)
            for one, other in zip_longest(*self._left)
            if not (one and other and self._may_replace(one, other))
        ]
        if not self.objections and self._is_drowned():
            self.objections = self.free

    def _excuse(self) -> None:
        for block in self._matching.blocks:
            ones, others = (
                [t for t in side if len(side) == 1 or t.key not in self._usage.fillers]
                for side in block
            )
            if len(ones) == len(others) == 1:
                self._judge_in_place(ones[0], others[0])
        self.objections += self._find_changed_verbs()
        slips = 0
        for is_excused in (self._are_one_word, self._are_synonyms, self._are_inflections):
            for one in self._left[0].copy():
                if other := next((t for t in self._left[1] if is_excused(one, t)), None):
                    self._settle(one, other)
                    slips += is_excused == self._are_one_word
        self.has_only_slips = slips == max(map(len, self._matching.left))
        for side, tokens in enumerate(self._left):
            tokens[:] = [token for token in tokens if not self._may_be_dropped(token, side)]

    def _settle(self, *tokens: Token) -> None:
        for token, left in zip(tokens, self._left, strict=True):
            if token in left:
                left.remove(token)

    def _is_drowned(self) -> bool:
        """Whether sentences without a rewording are most of the text, and so sway the scorer."""
        for reading, changed in zip(self._readings, zip(*self.free, strict=True), strict=False):
            starts = [at for at, token in enumerate(reading.tokens) if token.pause == SENTENCE]
            sentences = [reading.tokens[a:b] for a, b in pairwise([*starts, len(reading.tokens)])]
            shared = sum(len(tokens) for tokens in sentences if set(changed).isdisjoint(tokens))
            if any(changed) and shared > max(
                MAX_SHORT_TOKENS, MAX_SHARED_PART * len(reading.tokens)
            ):
                return True
        return False

    def _is_foreign(self, reading: Reading, change: Token) -> bool:
        near = {
            token.key
            for token in _get_context(reading, change, CONTEXT_CHARACTERS)
            if token.kind in (WORD, SMALL)
            and (token.form.islower() or token.pause == SENTENCE)
            and token.key not in self._keys
        }
        unknown = sum(not self._words.is_word(key) for key in near)
        return unknown > 0 and unknown >= MIN_FOREIGN_SHARE * len(near)

    def _judge_in_place(self, one: Token, other: Token) -> None:
        """Small words may come and go, but "to" in the place of "from" is a change."""
        if one not in self._left[0] and other not in self._left[1]:
            return
        small, rest = (one, other) if one.kind == SMALL else (other, one)
        if small.kind != SMALL:
            return
        before, _ = self._get_neighbours(one, 0)
        allowed = self._usage.stand_ins_after.get(before.key, "").split() if before else []
        keys, copulas = {one.key, other.key}, self._keys & self._usage.copulas
        turns_verb = keys & self._usage.perfect and copulas and copulas <= keys
        if keys <= set(allowed) or (
            self._words.are_stand_ins(one.key, other.key) and not turns_verb
        ):
            self._settle(one, other)
        elif rest.kind == SMALL and self._words.are_rivals(one.key, other.key):
            self.objections.append((one, other))
            self._settle(one, other)
        elif small.key not in self._usage.fillers and self._is_plain(rest):
            self.free.append((one, other))
            self._settle(one, other)

    def _find_changed_verbs(self) -> Iterator[Change]:
        """Another tense, or a passive with no change of places: "I was paid" for "I paid"."""
        usage = self._usage
        for tenses in ((usage.present, usage.past), (usage.past, usage.present)):
            one, other = map(_find_any, self._left, tenses)
            if one and other:
                yield one, other
        for side, tokens in enumerate(() if self._matching.is_reordered else self._left):
            copula = _find_any(tokens, usage.copulas)
            if copula and not _find_any(self._left[1 - side], usage.copulas):
                before, after = self._get_neighbours(copula, side)
                is_personal = before and before not in tokens and before.key in usage.persons
                is_passive = is_personal and after and not after.key.endswith(usage.gerund_ending)
                if is_passive or _find_any(tokens, usage.passive):
                    yield (None, copula) if side else (copula, None)

    def _get_neighbours(self, token: Token, side: int) -> tuple[Token | None, Token | None]:
        tokens = self._readings[side].tokens
        at = tokens.index(token)
        return tokens[at - 1] if at else None, tokens[at + 1] if at + 1 < len(tokens) else None

    def _may_be_dropped(self, token: Token, side: int) -> bool:
        before, after = self._get_neighbours(token, side)
        previous = before.key if before and not token.pause else ""
        following = after.key if after and not after.pause else ""
        if token.key in self._usage.needs_sequel and not following:
            return False
        if {f"{previous} {token.key}", f"{token.key} {following}"}.intersection(self._usage.idioms):
            return False
        if token.kind == SMALL and token.key in self._usage.fillers:
            return True
        if token.key in self._usage.speakers:  # Without its subject, "I pay" is a command.
            is_first = not previous or previous in self._words.function_words
            is_excused = is_first and following in self._usage.auxiliaries
        elif token.kind == WORD and token.key in self._usage.light_words:
            is_excused = not _is_name(token)
        elif token.kind == WORD and token.key in self._usage.loose_words:
            is_excused = self._is_recast and not _is_name(token)
        elif token.kind == WORD and token.key not in self._words.function_words:
            near = _get_context(self._readings[side], token, REPEAT_CHARACTERS)
            is_repeat = any(t.key == token.key and t not in self._matching.left[side] for t in near)
            rivals = (other.key for other in self._matching.left[1 - side] if other.kind == WORD)
            is_excused = is_repeat and not any(rivals)
        else:
            is_excused = token.kind in (SMALL, REQUEST)
        if is_excused:
            self.free.append((None, token) if side else (token, None))
        return is_excused

    def _are_one_word(self, one: Token, other: Token) -> bool:
        if CODE in (one.kind, other.kind) or not (one.key + other.key).isalpha():
            return False
        if _is_name(one) or _is_name(other):
            tests = self._words.are_spellings, self._words.differ_in_accents
            return not is_short(self._readings) and any(test(one.key, other.key) for test in tests)
        return (
            self._words.are_spellings(one.key, other.key)
            or self._words.is_typo(one.key, other.key)
            or self._words.is_typo(other.key, one.key)
        )

    def _are_synonyms(self, one: Token, other: Token) -> bool:
        if {one.kind, other.kind} - {CODE} != {WORD} or _is_name(one) or _is_name(other):
            return False
        keys = one.key, other.key
        return self._words.are_stand_ins(*keys) or (
            self._words.are_synonyms(*keys) and not self._words.are_forms(*keys)
        )

    def _are_inflections(self, one: Token, other: Token) -> bool:
        """Two forms of a word, where the words around account for it: "is playing", "plays"."""
        usage = self._usage
        if not (usage.gerund_ending and one.kind == other.kind == WORD):
            return False
        if any(map(self._may_command, (0, 1), (one, other))) or _is_name(one) or _is_name(other):
            return False
        is_helped = not self._keys.isdisjoint(usage.auxiliaries)
        is_tenseless = any(key.endswith(usage.gerund_ending) for key in (one.key, other.key))
        is_plural = usage.plural_ending in (one.key[len(other.key) :], other.key[len(one.key) :])
        is_carried = not self._keys.isdisjoint(usage.carriers)
        if self._is_recast and self._words.are_derived(one.key, other.key):
            return True
        is_accounted = is_carried or (is_helped and is_tenseless)
        is_accounted |= self._matching.is_reordered and (is_tenseless or is_plural)
        return is_accounted and self._words.are_forms(one.key, other.key)

    def _may_command(self, side: int, token: Token) -> bool:
        before, _ = self._get_neighbours(token, side)
        return token.pause == SENTENCE or (before is not None and before.key == "please")

    def _may_replace(self, one: Token, other: Token) -> bool:
        """Whether the scorer can be trusted to judge one word in the place of the other."""
        self.free.append((one, other))
        return (
            self._is_readable
            and self._is_plain(one)
            and self._is_plain(other)
            and not self._words.are_rivals(one.key, other.key)
            and not any(self._words.are_spelt_alike(one.key, t.key) for t in self._left[1])
        )

    def _is_plain(self, token: Token) -> bool:
        """A word of the dictionary that is no name, no function word, and not rare."""
        return (
            token.kind == WORD
            and token.form == token.form.lower()
            and token.key not in self._words.function_words
            and self._words.is_word(token.key)
            and self._words.is_familiar(token.key)
            and not self._words.is_name(token.key)
        )


def is_short(readings: tuple[Reading, Reading]) -> bool:
    return max(len(reading.tokens) for reading in readings) <= MAX_SHORT_TOKENS


def _get_context(reading: Reading, token: Token, reach: int) -> list[Token]:
    """The tokens within so many characters, on the same line."""
    text, tokens, at = reading.text, reading.tokens, token.start
    start, stop = max(0, at - reach), at + reach
    start = max(start, text.rfind("\n", start, at))
    stop = at + len(text[at:stop].partition("\n")[0])
    first, last = (bisect_left(tokens, edge, key=attrgetter("start")) for edge in (start, stop))
    return tokens[first:last]


def _is_name(token: Token) -> bool:
    return token.form[0].isupper() and token.pause != SENTENCE and not token.form.isupper()


def _find_any(tokens: list[Token], keys: frozenset[str]) -> Token | None:
    return next((token for token in tokens if token.key in keys), None)
