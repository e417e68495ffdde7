"""Where each data set comes from, for the error that names a missing one."""

import sys
from pathlib import Path

ASSETS = "stsb_en stsb_ru stsb_zh mrpc paraphraser banking77 trec clinc150 inspec"
SOURCES = {
    **dict.fromkeys(
        ASSETS.split(), "an asset of project.yml, which `spacy project run convert` writes"
    ),
    "zhang2016_tweets": "the test file of github.com/fudannlp16/KeyPhrase-Extraction",
    "ru_tweets_hashtags": "the tweets with hashtags in SentiRuEval 2015 and 2016 and RuSentiTweet",
    "rusentitweet": "github.com/sismetanin/rusentitweet",
    "paws_wiki": "github.com/google-research-datasets/paws, the set labeled_final",
    "imdb": "the Large Movie Review Dataset (Maas et al., 2011)",
    "20newsgroups": "20 Newsgroups, the version split by date",
    "bugs-hadoop": "the titles of Hadoop's reports in github.com/av9ash/gitbugs",
    "bugs-firefox": "the titles in the duplicate bug reports of Jahan and Rahman (2023)",
    **dict.fromkeys(
        ("abt-buy", "amazon-google", "dblp-acm", "wdc-computers", "wdc-shoes"),
        "github.com/megagonlabs/ditto, the titles of its data",
    ),
    "airline-complaints": "the negative tweets of CrowdFlower's Twitter US Airline Sentiment",
    "pit2015": "SemEval-2015 Task 1, without the debatable pairs",
    "semeval16-qq": "SemEval-2016 Task 3, subtask B, the titles",
    "covid-q": "github.com/JerryWei03/COVID-Q, its question classes",
    "multiatis-de": "the German part of MultiATIS++ (Xu, Haider and Mansour, 2020)",
    **dict.fromkeys(("stsb-de", "stsb-es", "stsb-fr"), "github.com/PhilipMay/stsb-multi-mt"),
    "open_text": "the texts listed in spacy_textsim/data/CARD.md",
    "open_text_more": "the texts listed in spacy_textsim/data/CARD.md",
    "open_pairs": "the pairs listed in spacy_textsim/data/CARD.md",
}


def require(folder: Path, name: str) -> Path:
    if not (folder / name).is_dir():
        sys.exit(
            f"There is no data set {folder / name}. Its source is {SOURCES[name]}. "
            "docs/projects.md gives the format."
        )
    return folder / name


if __name__ == "__main__":
    for name in sys.argv[2:]:
        require(Path(sys.argv[1]), name)
