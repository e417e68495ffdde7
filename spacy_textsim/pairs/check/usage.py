"""What the check knows of a language. With none of it, only case, spacing and digits may differ."""

import json
from dataclasses import dataclass, field, fields
from functools import cached_property
from importlib.resources import files

Words = frozenset[str]


@dataclass(frozen=True)
class Usage:
    """The contents of `data/LANG/harmless.json`, where a string of words stands for a set."""

    fillers: Words = frozenset()  # carry nothing
    # A rewording may add or drop these. One in the place of another of its line is a change.
    small_words: list[str] = field(default_factory=list)
    light_words: Words = frozenset()  # the same, though they are no function words
    loose_words: Words = frozenset()  # the same, but only in a long sentence that is recast
    needs_sequel: Words = frozenset()  # carry sense at the end of a clause: "turn it on"
    idioms: list[str] = field(default_factory=list)  # neither word may go: "a few" is not "few"
    limiters: Words = frozenset()  # like negations, they apply to the word that follows
    derivations: Words = frozenset()  # endings that keep a word's sense: "historic(al)"
    stand_ins: list[str] = field(default_factory=list)  # function words that replace one another
    stand_ins_after: dict[str, str] = field(default_factory=dict)  # the same, after one word
    labels: Words = frozenset()  # after one of these, "a" is a code: "vitamin a"
    rivals: list[str] = field(default_factory=list)  # never synonyms, whatever the lexicon says
    spellings: dict[str, str] = field(default_factory=dict)  # patterns, to one national spelling
    loanwords: Words = frozenset()  # the same with or without accents, unlike "rosé"
    metric_units: dict[str, tuple[int, str]] = field(default_factory=dict)
    cased_units: Words = frozenset()  # spellings that name another unit than their lower case
    vague_units: Words = frozenset()  # not surely the unit that the lexicon makes of them

    # Patterns. The courtesies that one pattern matches say the same.
    openings: list[str] = field(default_factory=list)
    closings: list[str] = field(default_factory=list)
    requests: dict[str, str] = field(default_factory=dict)  # polite starts of a command, by key

    # Questions, as people write them without a question mark.
    asking_words: Words = frozenset()
    asking_before_auxiliary: Words = frozenset()
    auxiliaries: Words = frozenset()
    subjects: Words = frozenset()

    speakers: Words = frozenset()  # may be left out before an auxiliary: "can't log in"
    present: Words = frozenset()
    past: Words = frozenset()
    carriers: Words = frozenset()  # adding one changes the form of a verb, and not its tense
    passive: Words = frozenset()  # marks the doer
    copulas: Words = frozenset()  # added after a person, they turn the verb round: "I was charged"
    perfect: Words = frozenset()  # the same in their place: "he has paid", "he was paid"
    persons: Words = frozenset()
    prefixes: Words = frozenset()  # beside the negating ones: "re sign" is not "resign"
    gerund_ending: str = ""
    adverb_ending: str = ""
    plural_ending: str = ""
    conjunctions: Words = frozenset()

    @cached_property
    def function_words(self) -> Words:
        return self.fillers.union(*map(str.split, self.small_words))


def load_usage(lang: str) -> Usage:
    path = files("spacy_textsim") / "data" / lang / "harmless.json"
    values = json.loads(path.read_text("utf-8")) if path.is_file() else {}
    for entry in fields(Usage):
        if entry.type == Words:
            values[entry.name] = frozenset(values.get(entry.name, "").split())
    return Usage(**values)
