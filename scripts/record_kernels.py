"""Write data/kernels.json: which kernels each command calls, and with what types.

Run it after a change to a kernel's name or arguments: python scripts/record_kernels.py
"""

import json
import multiprocessing
import os
import shlex
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parents[1]
LIST = ROOT / "spacy_textsim" / "data" / "kernels.json"
TICKETS, PAIRS, POSTS = (
    ROOT / "assets" / name for name in ("tickets.csv", "frozen_pairs.jsonl", "posts.jsonl")
)
# What a command compiles ahead of need, on its first run.
RUNS = [
    f"dedupe {TICKETS} -o out.csv",
    f"compare {PAIRS} -o out.csv",
    f"embed {TICKETS} -o out.npy",
    f"index {TICKETS} -o index",
    f"search {TICKETS} refund",
    f"topics {TICKETS} -o out.csv",
    f"keyphrases {TICKETS} -o out.csv",
    f"audit {TICKETS} -o out.csv",
    f"train classes {TICKETS} -o classes",
    f"classify {TICKETS} --model classes -o out.csv",
]
# Only `textsim compile` compiles what these add.
OTHER_RUNS = [
    f"search index --queries {TICKETS} --rerank -o out.csv",
    f"dedupe {TICKETS} --against index --report out.html -o out.csv",
    f"classify {TICKETS} --model classes --explain -o out.csv",
    f"classify {TICKETS} --classes refund,delivery --next 5 -o out.csv",
    f"train keyphrases {POSTS} -o phrases",
    f"keyphrases {TICKETS} --model phrases -o out.csv",
    f"train pairs {PAIRS} -o pairs",
    "index large.txt -o large",
    f"search large --queries {TICKETS} -o out.csv",
    f"search large --queries {TICKETS} --ranking cosine -o out.csv",
    "dedupe large.txt --encoder none -o out.csv",
]


def record(*runs: str) -> list[tuple[str, list, int]]:
    """Each compiled kernel, with the size of its code, which says how slow it is to compile."""
    from spacy_textsim.cli import app
    from spacy_textsim.core.compiled import KERNELS
    from spacy_textsim.core.signatures import write_type

    for run in runs:
        app(shlex.split(run), standalone_mode=False)
    return [
        (name, list(map(write_type, types)), len(str(compiled.library._get_module_for_linking())))
        for name, kernel in KERNELS.items()
        for types, compiled in kernel.overloads.items()
    ]


def main() -> None:
    found: dict[str, tuple[int, list[str]]] = {}
    spawn = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        lines = (f"order {number} of shop {number % 997}" for number in range(60_000))
        Path("large.txt").write_text("\n".join(lines))
        for runs in *([run] for run in RUNS), OTHER_RUNS:
            with ProcessPoolExecutor(1, spawn) as pool:
                for name, types, size in pool.submit(record, *runs).result():
                    _, users = found.setdefault(json.dumps([name, types]), (size, []))
                    users += [runs[0].split()[0]] if len(runs) == 1 else []
        os.chdir(ROOT)
    ranked = sorted(found, key=lambda key: -found[key][0])
    entries = [json.dumps([*json.loads(key), found[key][1]]) for key in ranked]
    LIST.write_text("[\n" + ",\n".join(entries) + "\n]\n", "utf-8")


if __name__ == "__main__":
    main()
