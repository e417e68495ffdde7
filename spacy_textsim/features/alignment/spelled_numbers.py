from collections.abc import Iterator

from .lexicon import Lexicon


def add_up(words: list[str], lexicon: Lexicon) -> Iterator[int]:
    """The numbers that the words spell: "twenty one" is one number, "one two" is two."""
    # The parts of the number so far, such as [2000, 300, 20]. Each ends before the next starts.
    parts: list[int] = []
    steps: list[int] = []  # for each part, the size that later ones must stay below
    for word in words:
        if word in lexicon.multipliers:
            step, count = lexicon.multipliers[word], 0
            while parts and parts[-1] < step:
                count += parts.pop()
                steps.pop()
            value = (count or 1) * step
        elif word in lexicon.numbers:
            value = lexicon.numbers[word]
            step = 100 if value >= 100 else 10 if value >= 20 else 0
        else:
            continue
        if parts and not 0 < value < steps[-1]:
            yield sum(parts)
            parts, steps = [], []
        parts.append(value)
        steps.append(step)
    yield sum(parts)
