"""Files of invented companies, products and addresses, and of long texts, with planted variants.

Each file is a list of (text, entity). Look-alikes are entities of their own.
"""

import random
import re

SYLLABLES = re.findall(
    "[A-Z][a-z]+", "AlAnArBelBranCorDalDenElFenGarHolKinLanMarMorNorPelQuinRosSel"
)
SYLLABLES += ["Tor", "Ul", "Ven", "Wes", "Yar"]
ENDINGS = ["ton", "wood", "ford", "by", "wick", "ex", "ia", "son", "ley", "tech", "", ""]
TRADES = ["Foods", "Logistics", "Holdings", "Systems", "Energy", "Bank", "Motors", "Pharma"]
TRADES += ["Media", "Steel", "Consulting", "Insurance"]
GOODS = ["router", "monitor", "drill", "headphones", "blender", "camera", "printer", "heater"]
GOODS += ["keyboard", "speaker", "vacuum cleaner", "charger"]
TRAITS = ["white", "grey", "red", "cordless", "compact", "steel", "digital", "portable"]
FORMS = [("Corporation", "Corp."), ("Limited", "Ltd"), ("Incorporated", "Inc."), ("Company", "Co.")]
WAYS = [("Road", "Rd"), ("Street", "St"), ("Avenue", "Ave"), ("Lane", "Ln"), ("Drive", "Dr")]
SIDES = [("", "")] * 4 + [("North", "N"), ("South", "S"), ("East", "E"), ("West", "W")]
COPIED_SHARE = LOOKALIKE_SHARE = 0.25


class Planter:
    def __init__(self, seed):
        self.rng = random.Random(seed)

    def make_companies(self, count):
        def invent():
            return [self._invent_name(), self.rng.choice(TRADES), self.rng.choice(FORMS)]

        def write(parts, is_variant):
            name, trade, form = parts
            ending = self.rng.choice([*form, ""] if is_variant else form)
            return self._restyle(f"{name} {trade} {ending}".strip(), is_variant)

        return self._plant(count, invent, write, changeable=(0, 1))

    def make_products(self, count):
        """A look-alike is the next model of a series."""
        brands = [self._invent_name() for _ in range(count // 4)]

        def invent():
            series = "".join(self.rng.choices("ABCDEFGHKLMPRSTVXZ", k=self.rng.randint(1, 3)))
            goods, traits = self.rng.choice(GOODS), self.rng.sample(TRAITS, self.rng.randint(0, 3))
            return [self.rng.choice(brands), series, self.rng.randrange(100, 2000), goods, traits]

        def write(parts, is_variant):
            brand, series, number, goods, traits = parts
            rest = [
                f"{series}{self.rng.choice(['', '', '-']) * is_variant}{number}",
                goods,
                *traits,
            ]
            if is_variant:
                rest = self.rng.sample(rest[:2] + traits[1:], len(rest) - bool(traits))
            return self._restyle(" ".join([brand, *rest]), is_variant)

        return self._plant(count, invent, write, changeable=(2,))

    def make_addresses(self, count):
        streets, towns = ([self._invent_name() for _ in range(count // n + 2)] for n in (8, 40))
        codes = {town: str(self.rng.randrange(10_000, 99_999)) for town in towns}

        def invent():
            parts = (range(1, 400), SIDES, streets, WAYS, towns)
            return [self.rng.choice(options) for options in parts]

        def write(parts, is_variant):
            number, side, street, way, town = parts
            short, code = self.rng.randrange(2), self.rng.choice([codes[town]] * 3 + [""])
            text = f"{number} {side[short]} {street} {way[short]}, {town} {code}"
            return self._restyle(" ".join(text.split()), is_variant)

        return self._plant(count, invent, write, changeable=(0, 0, 2))

    def make_long_copies(self, documents, count):
        """A copy adds, drops or misspells a little. A look-alike shares only its opening."""
        pool = iter(self.rng.sample(documents, 3 * count))

        def invent():
            sentences = re.split(r"(?<=[.!?])\s+", next(pool))[:16]
            return [sentences[:2], sentences[2:]]

        def write(parts, is_variant):
            sentences = parts[0] + parts[1]
            for _ in range(self.rng.randint(1, 3) * is_variant):
                at = self.rng.randrange(len(sentences))
                added = self.rng.choice(documents).split(". ")[0][:150]
                edits = [[sentences[at], added], [self._misspell(sentences[at])], [""]]
                sentences[at : at + 1] = self.rng.choice(edits)
            return " ".join(sentences)

        return self._plant(count, invent, write, changeable=(1,))

    def _plant(self, count, invent, write, changeable):
        rows = {}
        while len(rows) < count:
            parts = invent()
            entities = [parts]
            if self.rng.random() < LOOKALIKE_SHARE:
                at = self.rng.choice(changeable)
                entities.append([*parts[:at], invent()[at], *parts[at + 1 :]])
            for entity in entities:
                copies = self.rng.choice([1, 1, 2]) * (self.rng.random() < COPIED_SHARE)
                for number in range(1 + copies):
                    rows.setdefault(write(entity, number > 0), repr(entity))
        return self.rng.sample(list(rows.items()), len(rows))

    def _invent_name(self):
        syllables = self.rng.choices(SYLLABLES, k=self.rng.choice([2, 2, 3]))
        return "".join([*syllables, self.rng.choice(ENDINGS)]).title()

    def _restyle(self, text, is_variant):
        styles = [str, str, str.upper, str.lower, self._misspell]
        return self.rng.choice(styles)(text) if is_variant else text

    def _misspell(self, text):
        places = [match.start() for match in re.finditer("(?<=[a-z])[a-z][a-z]", text)] or [0]
        at = self.rng.choice(places)
        return (
            text[:at]
            + self.rng.choice([text[at + 1 : at + 2], text[at : at + 2][::-1]])
            + text[at + 2 :]
        )


def plant_files(corpora, split, seed=None):
    """The splits share their generators, but no seed and no document."""
    planter = Planter(seed or split)
    reviews = (text.replace("<br />", " ") for text in corpora.read_classes("imdb", split)[0])
    return {
        "companies": planter.make_companies(1500),
        "addresses": planter.make_addresses(1500),
        "model numbers": planter.make_products(1500),
        "long copies": planter.make_long_copies([text for text in reviews if len(text) > 700], 400),
    }
