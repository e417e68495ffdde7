"""How often dedupe merges two texts that differ in one small way, by the kind of difference.

No scorer was trained on these generators. Each edits real sentences.
"""

import random
import re
from string import ascii_lowercase, ascii_uppercase

import wordfreq
from simplemma import is_known

import spacy_textsim as textsim

from .contenders import make_pipeline
from .measuring import Row

PAIRS_PER_KIND = 1000
OTHER_LANGUAGES = ("de", "nl", "es", "fr", "it", "pt", "pl")
SIGNATURES = ("\n\nAda Lark", "\n\n> We have your request and will reply within two days.")
REPLIES = ("Thanks!", "Please help", "Any news?", "Hello", "Thank you", "Please advise.", "Done")
SIGNS = [
    ("{w}{n}+", "{w}{n}-"),
    ("{w}{n}", "{w}{n}+"),
    ("({n})", "{n}"),
    ("{n}e-3", "{n}e3"),
    ("!{w}", "{w}"),
    ("{w} * {n}", "{w} / {n}"),
    ("{w} >= {n}", "{w} > {n}"),
    ("../{w}", "./{w}"),
    ("+{w}", "-{w}"),
    ("~{n}", "{n}"),
]
CASES = [("{n} mW", "{n} MW"), ("{n} Mb", "{n} MB"), ("-{w}", "-{W}"), ("k{w}{n}", "k{W}{n}")]
SMALL_WORDS = [("and", "or"), ("is", "was"), ("to", "from"), ("he", "she"), ("can", "must")]


class Generators:
    """Each method takes a sentence and gives a pair, or None if it does not apply."""

    def __init__(self):
        self.rng = random.Random(0)
        words = [
            word for word in wordfreq.top_n_list("en", 60_000) if re.fullmatch("[a-z]{5,}", word)
        ]
        self.words = [word for word in words if is_known(word, "en")]
        by_gap = {}
        for word in self.words:
            # "Organise" and "organize" are one word.
            for at in (at for at in range(len(word) - 1) if word[at] != "z"):
                by_gap.setdefault(word[:at] + "_" + word[at + 1 :], []).append(word)
        self.twins = [group for group in by_gap.values() if len(group) > 1]

    def code_of_letters(self, text):
        letters = self.rng.choice([ascii_uppercase, ascii_lowercase])
        code = self.rng.choices(letters, k=self.rng.randint(3, 7))
        other, at = code.copy(), self.rng.randrange(len(code))
        other[at] = self.rng.choice(letters)
        return self._insert(text, "".join(code), "".join(other))

    def real_words_spelt_alike(self, text):
        return self._insert(text, *self.rng.sample(self.rng.choice(self.twins), 2))

    def sign(self, text):
        return self._insert(text, *self._fill(self.rng.choice(SIGNS)))

    def case_that_means_something(self, text):
        return self._insert(text, *self._fill(self.rng.choice(CASES)))

    def small_word_or_tense(self, text):
        old, new = self.rng.choice(SMALL_WORDS)
        return text, re.sub(rf"\b{old}\b", new, text, count=1)

    def question_or_statement(self, text):
        if match := re.fullmatch(r"(It|He|She|This|That|There) (is|was) (.*)\.", text):
            asked = f"{match[2].title()} {match[1].lower()} {match[3]}"
            return text, self.rng.choice([asked, f"{asked}?", f"{text[:-1]}?"])
        return None

    def command_or_report(self, text):
        match = re.fullmatch(r"I (\w{3,}[^e])ed (.*)", text)
        return match and (text, f"{match[1].title()} {match[2]}")

    def added_fact(self, text):
        word = self.rng.choice(self.words[300:10_000])
        return self.rng.choice(
            [self._insert(text, "", word), (text, f"{text.rstrip('.?!')}, {word}")]
        )

    def short_text_beside_boilerplate(self, text):
        rest = self.rng.choice([*SIGNATURES, f"\n\n> {text}"])
        one, other = self.rng.sample(REPLIES, 2)
        return (
            None
            if one[:5] == other[:5] == "Thank" or one[:6] == other[:6]
            else (one + rest, other + rest)
        )

    def changed_word(self, text):
        words = text.split()
        at = self.rng.randrange(len(words))
        kept = self.rng.choice(["", words[at][1:], words[at][:-1], self.rng.choice(words)])
        changed = " ".join([*words[:at], kept, *words[at + 1 :]])
        is_changed = re.sub(r"\W", "", text.lower()) != re.sub(r"\W", "", changed.lower())
        return (text, changed) if is_changed else None

    def _fill(self, forms):
        letter, number = self.rng.choice(ascii_lowercase), self.rng.randint(2, 999)
        return [form.format(w=letter, W=letter.upper(), n=number) for form in forms]

    def _insert(self, text, one, other):
        words = text.split()
        at = self.rng.randint(1, len(words))
        return tuple(
            " ".join(filter(None, [*words[:at], new, *words[at:]])) for new in (one, other)
        )


def run(corpora):
    nlp, generators = make_pipeline("paraphrase_scorer"), Generators()
    english = corpora.read_open_text("en")
    foreign = [
        text
        for lang in OTHER_LANGUAGES
        for text in corpora.read_open_text(lang, "open_text_more")[:200]
    ]
    names = [name for name in vars(Generators) if not name.startswith("_")]
    for name in names:
        is_foreign = name == "changed_word"
        made = filter(None, map(getattr(generators, name), foreign if is_foreign else english))
        pairs = []
        for pair in made:
            pairs += [pair] * (pair[0] != pair[1])
            if len(pairs) == PAIRS_PER_KIND:
                break
        kind = name.replace("_", " ") + " in another language" * is_foreign
        yield Row(
            f"{kind}, % of {len(pairs)} merged", 100 * len(list_merged(nlp, pairs)) / len(pairs)
        )


def list_merged(nlp, pairs):
    texts = [text for pair in pairs for text in pair]
    found = textsim.find_duplicates(nlp, texts, within=[row // 2 for row in range(len(texts))])
    return [pairs[kept // 2] for kept, _ in found.groups]
