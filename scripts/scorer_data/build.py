"""Write the train and dev pairs of the embedded English scorer."""

import random
import re
import zlib
from collections.abc import Callable, Iterator
from itertools import combinations, product
from pathlib import Path

import numpy as np
import srsly
import typer
from lookalikes import CONTENT_WORDS, LOOKALIKES, SYMBOLS, UNITS, make_code, make_unknown_word
from rewordings import CLOSINGS, OPENINGS, REWORDINGS, add_courtesies, change_style
from scipy.cluster.hierarchy import DisjointSet
from words import TABLE

from spacy_textsim.io.readers import read_rows

# (text1, text2, label, the text whose side of the split the pair follows)
Pair = tuple[str, str, float, str]

GENERATED_PAIRS = 30_000
GRAFTED_PAIRS = 12_000
COURTESY = re.compile(r"(?i)\b(please|thanks?|hi|hello|hey|(can|could) you|like to|want to)\b")
# For each public set: how many pairs are taken, and what its labels mean here.
OPEN_PAIRS = {
    "sugarcrepe_pp": (9000, {0: 0, 1: 1}),
    "tatoeba_paraphrases": (6000, {1: 0.9}),
    "cannot_wiki": (4000, {0: 0}),
    "breaking_nli": (3000, {"contradiction": 0, "entailment": 0.9}),
    "snli": (4000, {"contradiction": 0, "neutral": 0.05, "entailment": 0.3}),
    "snli_counterfactual": (2000, {"contradiction": 0, "neutral": 0.05}),
}
# The label of texts that agree but for a minor detail.
NEARLY_SAME = 0.45
LOOKALIKE_LABEL = 0.04
REPEATS = {"written": 2, "paws": 3}
SPOILED = ("written", "tatoeba_paraphrases", "sugarcrepe_pp")

rng = random.Random(0)


def apply_one(text: str, edits: dict[Callable, float]) -> str | None:
    for edit in rng.choices(list(edits), list(edits.values()), k=12):
        edited = edit(text, rng)
        if edited and edited != text:
            return edited
    return None


def reword(text: str, times: int) -> str:
    for _ in range(times):
        text = apply_one(text, REWORDINGS) or text
    return text


def add_detail(text: str) -> str:
    """Few open texts hold an identifier, an amount or another script, and many tickets do."""
    code, amount = make_code(rng), f"{rng.randint(2, 500)} {rng.choice(UNITS)}s"
    stem = text.rstrip(".?!")
    unknown = " ".join(make_unknown_word(rng) for _ in range(rng.choice([1, 1, 2, 5])))
    usual = [f"{stem} (ref {code})", f"{code}: {text}", f"{stem} for {amount}", code]
    unusual = [f"{stem} {unknown}", unknown, f"{stem} if it is {rng.choice(SYMBOLS)} {amount}"]
    return rng.choice(usual * 3 + unusual)


def generate(texts: list[str]) -> Iterator[Pair]:
    for source in texts:
        text = add_detail(source) if rng.random() < 0.15 else source
        if rng.random() < 0.5:
            yield (
                reword(text, rng.random() < 0.3),
                reword(text, rng.choice([1, 1, 2, 3])),
                1,
                source,
            )
        elif changed := apply_one(text, LOOKALIKES):
            yield (
                reword(text, rng.random() < 0.2),
                reword(changed, rng.choice([0, 0, 1, 2])),
                0,
                source,
            )


def read_written(folder: Path) -> Iterator[Pair]:
    for path in sorted(folder.glob("*.jsonl")):
        for group in srsly.read_jsonl(path):
            text, same, different = group["text"], group["same"], group["different"]
            yield from ((one, other, 1, text) for one, other in combinations([text, *same], 2))
            yield from ((text, other, 0, text) for other in different)
            crossed = list(product(same, different))
            yield from ((*pair, 0, text) for pair in rng.sample(crossed, min(3, len(crossed))))
            for near in group.get("nearly", []):
                yield from ((one, near, NEARLY_SAME, text) for one in [text, *same])
            yield text, same[0], 1, text


def read_labelled(path: Path, count: int | None, meanings: dict) -> list[Pair]:
    rows = [row for row in srsly.read_gzip_jsonl(path) if row["label"] in meanings]
    return [
        (row["text1"], row["text2"], meanings[row["label"]], row["text1"]) for row in rows[:count]
    ]


def read_paws(path: Path) -> list[Pair]:
    """Its pairs are scramblings of a few sentences, so linked pairs follow one of their texts."""
    pairs = read_labelled(path, None, {0: 0, 1: 1})
    keys = [[" ".join(sorted(set(text.lower().split()))) for text in pair[:2]] for pair in pairs]
    families = DisjointSet(key for linked in keys for key in linked)
    for linked in keys:
        families.merge(*linked)
    return [(*pair[:3], families[key]) for pair, (key, _) in zip(pairs, keys, strict=True)]


def read_mined(path: Path) -> Iterator[Pair]:
    for row in srsly.read_jsonl(path):
        closeness = float(np.clip((row["cosine"] - 0.55) / 0.4, 0, 1))
        alike = 0.35 * closeness**2 * (1 - row["contradiction"])
        same = row["entailment"] * min(1, 0.4 + closeness)
        yield row["text1"], row["text2"], same + (1 - same) * alike, row["text1"]


def end_sentence(text: str) -> str:
    return text if text[-1] in ".?!" else f"{text}."


def embed_in_ticket(pair: Pair, texts: list[str], true_pairs: list[Pair]) -> Pair:
    """The same pair among other text, which must neither hide a difference nor make one."""
    one, other, label, source = pair
    kind = rng.randrange(6)
    if kind == 0:
        return add_courtesies(one, rng), add_courtesies(other, rng), label, source
    if kind == 1:
        before, after = rng.choice(OPENINGS), f"{rng.choice(CLOSINGS)}\n{rng.choice(texts)}"
        return f"{before}\n{one}\n{after}", f"{before}\n{other}\n{after}", label, source
    if kind == 2:  # Shared text with no sentence break to part it from the rest.
        shared = " ".join(rng.choice(texts).strip(".?!") for _ in range(2))
        return f"{shared} {one}", f"{shared} {other}", label, source
    if kind == 3:  # One text says more.
        longer = f"{end_sentence(other)} {rng.choice(texts)}"
        return one, longer, min(label, 0.05), source
    parts = [(one, other), *(true[:2] for true in rng.sample(true_pairs, rng.randint(1, 3)))]
    rng.shuffle(parts)
    first, second = (" ".join(map(end_sentence, side)) for side in zip(*parts, strict=True))
    return first, second, label, source


def fill_forms(texts: list[str], count: int) -> Iterator[Pair]:
    """Two answers that trade their headings, and two that move together with them."""
    for _ in range(count):
        one, other = map(end_sentence, rng.sample(texts, 2))
        first, second = (word.capitalize() for word in rng.sample(CONTENT_WORDS, 2))
        layout = rng.choice(
            ["{}:\n{}\n{}:\n{}", "{}: {} {}: {}", "{1} {0}. {3} {2}.", "{1}\n{0} {2}\n{3}"]
        )
        text = layout.format(first, one, second, other)
        yield text, reword(layout.format(first, other, second, one), rng.random() < 0.2), 0, one
        if layout.startswith("{}") and rng.random() < 0.5:
            yield text, layout.format(second, other, first, one), 1, one


def graft(texts: list[str]) -> Iterator[Pair]:
    """Short texts that share only one end. Not every opening or closing is a mere courtesy."""
    short = [text.rstrip(".?!").split() for text in texts if 3 <= len(text.split()) <= 9]
    for words in rng.sample(short, GRAFTED_PAIRS):
        cut, donor = rng.randint(2, min(3, len(words) - 1)), rng.choice(short)
        length = rng.randint(0, 3)
        if rng.random() < 0.6:
            grafted = donor[:length] + words[cut:]
        else:
            grafted = words[:-cut] + donor[len(donor) - length :]
        text, other = " ".join(words), " ".join(grafted)
        if grafted != words and not COURTESY.search(f"{text} {other}"):
            yield text, reword(other[0].upper() + other[1:], rng.random() < 0.3), 0, text


def list_wordless(count: int) -> list[Pair]:
    marks = ["".join(rng.choices("!?.-", k=rng.randint(1, 4))) for _ in range(2 * count)]
    return [(one, other, 0, one) for one, other in zip(marks[::2], marks[1::2], strict=True)]


def vary(pair: Pair) -> Pair:
    one, other, label, source = pair
    if rng.random() < 0.25:
        return reword(one, 1), other, label, source
    if rng.random() < 0.1:
        return change_style(one, rng), change_style(other, rng), label, source
    return pair


def spoil(true_pairs: list[Pair]) -> Iterator[Pair]:
    """One change of meaning amid a natural rewording, which must not drown it."""
    for one, other, _, source in true_pairs:
        one, other = rng.sample([one, other], 2)
        if changed := apply_one(other, LOOKALIKES):
            yield one, changed, 0, source


def gather(data: Path, mined: Path, written: Path) -> tuple[dict[str, list[Pair]], list[str]]:
    paths = [path for path in sorted(data.glob("open_text/en_*")) if "wordnet" not in path.name]
    texts = [text for path in paths for text in read_rows(path).texts()[:6000]]
    sets = {
        name: read_labelled(data / "open_pairs" / f"{name}.jsonl.gz", *how)
        for name, how in OPEN_PAIRS.items()
    }
    sets["paws"] = read_paws(data / "paws_wiki" / "dev.jsonl.gz")
    sets["written"] = list(read_written(written))
    sets["mined"] = list(read_mined(mined))
    own = sorted({pair[3] for pair in sets["written"]})
    sets["generated"] = list(generate(rng.sample(texts, GENERATED_PAIRS) + own * 6))
    natural = [pair for name in SPOILED for pair in sets[name] if pair[2] >= 0.9]
    sets["spoiled"] = list(spoil(natural))
    sets["grafted"] = list(graft(texts))
    sets["forms"] = list(fill_forms(texts, 2500))
    sets["wordless"] = list_wordless(400)
    sets["unrelated"] = [(*rng.sample(texts, 2), 0, text) for text in texts[::40]]
    return sets, texts


def grade_by_closeness(pairs: list[Pair]) -> list[float]:
    """Look-alikes get a little more than unrelated texts, so that low scores still rank pairs."""
    texts1, texts2, labels, _ = zip(*pairs, strict=True)
    cosines = np.einsum("ij,ij->i", TABLE.encode(texts1), TABLE.encode(texts2)).clip(0, 1)
    return np.maximum(labels, LOOKALIKE_LABEL * cosines**2).round(3).tolist()


def is_held_out(pair: Pair) -> bool:
    return zlib.crc32(pair[3].encode()) % 10 == 0


def main(
    data: Path, mined: Path, output: Path, written: Path = Path("assets/written_pairs")
) -> None:
    sets, texts = gather(data, mined, written)
    train, dev = [], []
    for name, pairs in sets.items():
        dev += [(name, pair) for pair in pairs if is_held_out(pair)]
        kept = [pair for pair in pairs if not is_held_out(pair)]
        train += [(name, pair) for pair in kept]
        train += [(name, vary(pair)) for pair in kept * (REPEATS.get(name, 1) - 1)]
    light = [pair for name, pair in train if name in ("generated", "written")]
    true_pairs = [pair for name, pair in train if name == "generated" and pair[2] == 1]
    train += [
        ("ticket", embed_in_ticket(pair, texts, true_pairs)) for pair in rng.sample(light, 25_000)
    ]
    rng.shuffle(train)
    for split, pairs in (("train", train), ("dev", dev)):
        labels = grade_by_closeness([pair for _, pair in pairs])
        rows = (
            {"text1": one, "text2": other, "label": label, "source": name}
            for (name, (one, other, *_)), label in zip(pairs, labels, strict=True)
        )
        srsly.write_jsonl(output / f"{split}.jsonl", rows)


if __name__ == "__main__":
    typer.run(main)
