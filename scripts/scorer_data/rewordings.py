"""Edits that keep a text's meaning. Each returns the new text, or None if it does not apply."""

import random
import re
from pathlib import Path
from string import ascii_lowercase

import srsly
from words import CLASSES, SYNONYMS, VOCABULARY, WORD, swap_listed_word

_COURTESIES = srsly.read_json(Path(__file__).parents[2] / "assets" / "courtesies.json")
OPENINGS, CLOSINGS = _COURTESIES["openings"], _COURTESIES["closings"]
REQUESTS, ASKING = _COURTESIES["requests"], _COURTESIES["asking"]
FILLERS = ["just", "really", "actually", "simply", "basically", "please", "currently"]

SMALL_CHANGES = [
    (r"\b(?:my|an?) (?!few|lot|little)", "the "),
    (r"^(?:The|My|A) (\w)", r"\1"),
    (r"\b(said|says|think|know|so) that ", r"\1 "),
    (r"\b(?:that|which) (?:is|are) ", ""),
    (r"\bis (\w+ed)\b", r"gets \1"),
    (r"\bwas (\w+ed)\b", r"got \1"),
    (r"\bwas (\w+ed)\b", r"has been \1"),
    (r"\b(?:has|have) (\w+ed)\b", r"\1"),
    (r"\b([Hh]ow|[Ww]here) do I\b", r"\1 can I"),
    (r"\b([Hh]ow) (?:do|can) (?:I|you)\b", r"\1 to"),
    (r"\b([Cc])an (you|I)\b", r"\1ould \2"),
    (r"^I (?:am|have) ", ""),
    (r"\bthe (\w{4,}) of the (\w{4,})(?=[.,?]|$| is| was)", r"the \2's \1"),
    (r"\bwhich\b", "that"),
]
_TAILS = {"in", "on", "up", "out", "off", *(word for word in CLASSES if len(word) > 3)}
_REQUEST = re.compile(f"(?:{'|'.join(sorted(REQUESTS, key=len, reverse=True))}) ", re.IGNORECASE)
_LAST_PHRASE = re.compile(
    r"(.{12,}?) ((?:in|on|at|after|before|during|since|because|when|if|until|while) "
    r"(?!.* to )[\w$' ]{3,40}|yesterday|today|tomorrow|last \w+|next \w+)([.?!]?)"
)


def lower_first(text: str) -> str:
    return text if re.match(r"I\b|[A-Z]{2}", text) else text[:1].lower() + text[1:]


def make_typo(text: str, rng: random.Random) -> str | None:
    words = list(re.finditer(r"\b[A-Za-z]{3,}\b", text))
    if not words:
        return None
    word = rng.choices(words, [len(word[0]) ** 2 for word in words])[0]
    at = rng.randrange(word.start() + 1, word.end())
    head, letter, tail = text[:at], text[at], text[at + 1 :]
    slips = [
        head + tail,
        head + letter * 2 + tail,
        head + rng.choice(ascii_lowercase) + tail,
        head[:-1] + letter + head[-1] + tail,
    ]
    slipped = rng.choice(slips[1::2] if len(word[0]) < 5 else slips)
    # A slip that spells another word may as well be meant, and slips in slips are unreadable.
    new_word = WORD.match(slipped, word.start())
    is_fair = word[0].lower() in VOCABULARY and new_word and new_word[0].lower() not in VOCABULARY
    return slipped if is_fair else None


def change_style(text: str, rng: random.Random) -> str:
    bare = re.sub(r"[,?!]|\.(?!\w)", "", text)
    return rng.choice([text.lower(), text.lower(), bare, bare.lower(), text.upper(), _title(text)])


def _title(text: str) -> str:
    return " ".join(word[:1].upper() + word[1:] for word in text.split(" "))


def use_synonym(text: str, rng: random.Random) -> str | None:
    return swap_listed_word(text, SYNONYMS, rng)


def reorder_clauses(text: str, rng: random.Random) -> str | None:
    if match := _LAST_PHRASE.fullmatch(text):
        return f"{match[2].capitalize()}{rng.choice([',', ''])} {lower_first(match[1])}{match[3]}"
    if match := re.fullmatch(r"([^,.?!]{12,})(, and|, but|\.) ([^,.?!]{12,})([.?!]?)", text):
        second = match[1] if match[2] == "." else lower_first(match[1])
        return f"{match[3][0].upper()}{match[3][1:]}{match[2]} {second}{match[4]}"
    return None


def swap_conjuncts(text: str, rng: random.Random) -> str | None:
    pattern = r"\b([A-Z][a-z]+) (and|or) ([A-Z][a-z]+)\b|\b([a-z]{3,}s) (and|or) ([a-z]{3,}s)\b"
    return re.sub(pattern, lambda match: " ".join(reversed(match[0].split())), text, count=1)


def split_compound(text: str, rng: random.Random) -> str | None:
    for word in WORD.finditer(text):
        for at in range(word.start() + 3, word.end() - 1):
            if word[0][: at - word.start()].lower() in SYNONYMS and text[at : word.end()] in _TAILS:
                return text[:at] + rng.choice(" -") + text[at:]
    return re.sub(r"(?<=[a-z]{3})-(?=[a-z]{2})", "", text, count=1)


def drop_article(text: str, rng: random.Random) -> str | None:
    return re.sub(r"\b(?:[Tt]he|an?) ", "", text, count=rng.randint(1, 3))


def change_small_word(text: str, rng: random.Random) -> str | None:
    choices = [(match, new) for old, new in SMALL_CHANGES for match in re.finditer(old, text)]
    if not choices:
        return None
    match, new = rng.choice(choices)
    return text[: match.start()] + match.expand(new) + text[match.end() :]


def add_filler(text: str, rng: random.Random) -> str | None:
    return re.sub(r"\b(I|we|you|is|are|am) ", rf"\1 {rng.choice(FILLERS)} ", text, count=1)


def change_politeness(text: str, rng: random.Random) -> str | None:
    if match := _REQUEST.match(text):
        return rng.choice([f"{rng.choice(REQUESTS)} ", ""]) + text[match.end() :]
    if re.match(r"(?i)(wh\w+|how) ", text) and rng.random() < 0.6:
        return f"{rng.choice(ASKING)} {lower_first(text)}"
    return text.rstrip(".?!") + rng.choice([", please.", " please", ", thanks."])


def add_courtesies(text: str, rng: random.Random) -> str:
    gap = rng.choice([" ", " ", "\n"])
    style = rng.randrange(3)
    if style != 0:
        opening = rng.choice(OPENINGS)
        text = opening + gap + (text if opening[-1] in ".!" or gap == "\n" else lower_first(text))
    if style != 1:
        text += ("" if text[-1] in ".?!" else ".") + gap + rng.choice(CLOSINGS)
    return text


REWORDINGS = {
    make_typo: 3,
    change_style: 2,
    use_synonym: 2,
    reorder_clauses: 4,
    swap_conjuncts: 3,
    split_compound: 2,
    drop_article: 1,
    change_small_word: 3.5,
    add_filler: 0.5,
    change_politeness: 1.5,
    add_courtesies: 1.5,
}
