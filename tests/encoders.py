"""An encoder whose vectors a test can work out itself."""


class Letters:
    def __init__(self, letters="aeiou"):
        self.letters = letters
        self.seen = []

    def encode(self, texts):
        self.seen += texts
        return [[text.count(letter) for letter in self.letters] for text in texts]
