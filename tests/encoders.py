"""An encoder whose vectors a test can work out itself."""


class Letters:
    def __init__(self, letters="aeiou"):
        self.letters = letters
        self.seen = []

    def encode(self, texts):
        self.seen += texts
        return [[text.count(letter) for letter in self.letters] for text in texts]


# Two subjects in a script that the embedded table does not know. `Letters("кт")` tells them apart.
CATS = [
    f"{word} {end}" for word in ("кошка", "кукла", "корка") for end in ("моя", "она", "же", "вон")
]
TEAS = [
    f"{word} {end}" for word in ("торт", "театр", "тост") for end in ("моя", "она", "же", "вон")
]
