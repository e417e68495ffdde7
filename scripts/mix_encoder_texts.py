"""Write the texts that the embedded encoder learns from, shuffled, one a line."""

import gzip
import random
from pathlib import Path

import typer

# Questions, requests, titles and products are used whole. Of these files, only a share is.
SHARES = {
    "en_arxiv_abstracts": 0.2,
    "en_arxiv_titles_ai": 0.2,
    "en_cfpb_complaints": 0.7,
    "en_coco": 0.6,
    "en_commit_subjects": 0.8,
    "en_commonvoice": 0.4,
    "en_goemotions": 0.6,
    "en_gsm8k": 0.3,
    "en_hotpotqa": 0.4,
    "en_medquad": 0.4,
    "en_multiwoz": 0.5,
    "en_onet_tasks": 0.5,
    "en_opentrivia": 0.4,
    "en_pricerunner_products": 0.5,
    "en_sgd": 0.6,
    "en_sgd_more": 0.6,
    "en_simplequestions": 0.4,
    "en_simplewiki": 0.35,
    "en_stackexchange_sentences": 0.7,
    "en_stackoverflow_titles": 0.8,
    "en_stackoverflow_titles_2": 0.6,
    "en_star": 0.6,
    "en_tatoeba_more": 0.6,
    "en_tldr": 0.7,
    "en_topical_chat": 0.5,
    "en_wiki_gap": 0.3,
    "en_wikipedia": 0.12,
    "en_wikipedia_dump": 0.12,
    "en_wikisplit": 0.4,
    "en_wordnet_glosses": 0.6,
}
# The files hold single sentences. This share is joined to the next lines, to teach longer texts.
JOINED = 0.015


def main(data: Path, output: Path, count: int = 761_856) -> None:
    rng = random.Random(0)
    texts = []
    for path in sorted(data.glob("open_text*/en_*.txt.gz")):
        lines = gzip.decompress(path.read_bytes()).decode().splitlines()
        share = SHARES.get(path.name.removesuffix(".txt.gz"), 1)
        for at in rng.sample(range(len(lines)), round(share * len(lines))):
            size = rng.randint(2, 4) if rng.random() < JOINED else 1
            texts.append(" ".join(lines[at : at + size]).strip())
    texts = list(dict.fromkeys(texts))
    rng.shuffle(texts)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("\n".join(texts[:count]), "utf-8")


if __name__ == "__main__":
    typer.run(main)
