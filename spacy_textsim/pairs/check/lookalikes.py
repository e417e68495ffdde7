"""When a word that is not known to be harmless is enough to say that two texts differ.

Amid a rewording it is not: the check may have paired the wrong words, or lack a synonym.
"""

from .matching import Matching
from .rewording import Rewording, is_short
from .tokens import CODE, COMMA, COURTESY, NUMBER, SENTENCE, SIGN, WORD, Reading, Token
from .words import Vocabulary

# In a text this short, such as a title, an added word is surely an added fact.
MAX_TITLE_TOKENS = 8


def surely_differ(
    readings: tuple[Reading, Reading], matching: Matching, rewording: Rewording, words: Vocabulary
) -> bool:
    ones, others = (list(filter(None, side)) for side in zip(*rewording.objections, strict=True))
    kinds, is_brief = {token.kind for token in ones + others}, is_short(readings)
    is_only_change, is_one_word = len(matching.blocks) == 1, max(len(ones), len(others)) == 1
    if not (is_only_change or is_brief):
        return False
    if rewording.is_foreign or not kinds.isdisjoint((COURTESY, SIGN)):
        return True
    if is_one_word and (CODE in kinds or kinds == {NUMBER}):
        return is_only_change or bool(ones and others)
    if is_only_change and all(len(side) == 1 for side in matching.blocks[0]):
        (one,), (other,) = matching.blocks[0]
        return _are_lookalikes(one, other, is_brief, words)
    if not (ones and others):
        is_replaced = sum(token.kind == WORD for token in matching.left[bool(ones)]) > 1
        return not is_replaced and _adds_fact(ones + others, readings, words)
    keys = [(one.key, other.key) for one in ones[:2] for other in others[:2]]
    if is_only_change and (is_brief or ones[0].pause == SENTENCE):
        return any(words.are_spelt_alike(*pair) for pair in keys)
    return is_one_word and words.are_confusable(*keys[0])


def _are_lookalikes(one: Token, other: Token, is_brief: bool, words: Vocabulary) -> bool:
    keys = one.key, other.key
    if words.are_confusable(*keys) or words.usage.conjunctions.issuperset(keys):
        return True
    if words.usage.auxiliaries.issuperset(keys) or words.usage.persons.issuperset(keys):
        return True
    are_names = one.form.istitle() and other.form.istitle() and one.pause != SENTENCE
    return are_names or (is_brief and (words.are_spelt_alike(*keys) or words.are_rivals(*keys)))


def _adds_fact(added: list[Token], readings: tuple[Reading, Reading], words: Vocabulary) -> bool:
    facts = [token for token in added if token.key not in words.function_words]
    is_title = max(len(reading.tokens) for reading in readings) <= MAX_TITLE_TOKENS
    return bool(facts) and (is_title or facts[0].pause == COMMA)
