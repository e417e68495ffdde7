from pathlib import Path

import pytest
import spacy
import srsly
from spacy.cli.evaluate import evaluate
from spacy.cli.train import train
from spacy.tokens import DocBin

from spacy_textsim import TextsimError
from spacy_textsim.nn.configs import choose_config
from tests.phrase_samples import POSTS, make_examples

PAPER = Path(__file__).parents[2] / "configs" / "paper001_joint_rnn.cfg"


@pytest.fixture
def quick(tmp_path):
    config = choose_config(None, "keyphrases.cfg", None)
    config["training"].update(max_steps=40, eval_frequency=20)
    config["training"]["batcher"]["size"] = 200
    config.to_disk(tmp_path / "quick.cfg")
    return tmp_path / "quick.cfg"


@pytest.fixture
def corpus(nlp, tmp_path):
    DocBin(docs=[one.reference for one in make_examples(nlp, 12)]).to_disk(tmp_path / "a.spacy")
    return tmp_path / "a.spacy"


def test_hashtags_train_a_tagger_that_needs_none(textsim, quick):
    lines = [
        row["text"].replace(phrase, "#" + phrase.title().replace(" ", ""))
        for row in srsly.read_jsonl(POSTS)
        for phrase in row["keyphrases"][:1]
    ]
    Path("posts.txt").write_text("\n".join([*lines, "No tag here"]), "utf-8")
    textsim("train", "keyphrases", "posts.txt", "-o", "model", "--config", quick)
    doc = spacy.load("model")("Is a Heat Pump worth it for us?")
    assert doc.spans["keyphrases"][0].text == "Heat Pump"


def test_what_recurs_in_training_is_saved_and_set_aside(textsim, quick):
    footer = "\n\nOakfield Garden Centre, growing with you since 1982"
    rows = [{**row, "text": f"<p>{row['text']}</p>{footer}"} for row in srsly.read_jsonl(POSTS)]
    srsly.write_jsonl("posts.jsonl", rows)
    textsim("train", "keyphrases", "posts.jsonl", "-o", "model", "--config", quick)
    nlp, text = spacy.load("model"), "Is a heat pump worth it for us?"
    docs = nlp(text), nlp(text + footer)
    plain, wrapped = (doc.spans["keyphrases"] for doc in docs)
    assert [span.text for span in wrapped] == ["heat pump"]
    assert wrapped.attrs == plain.attrs


def test_spans_train_on_a_base_pipeline_whose_vectorizer_has_its_own_name(textsim, quick, corpus):
    base = spacy.blank("en")
    base.add_pipe("sif_vectorizer", name="table")
    base.add_pipe("sentencizer")
    base.to_disk("base")
    textsim(
        "train",
        "keyphrases",
        corpus,
        "--dev",
        corpus,
        "--model",
        "base",
        "-o",
        "model",
        "--config",
        quick,
    )
    assert spacy.load("model").pipe_names == ["table", "sentencizer", "keyphrase_tagger"]
    assert evaluate("model", corpus)["keyphrase_f"] == 1


def test_stock_training_runs_the_papers_config(corpus, tmp_path):
    overrides = {"paths.train": str(corpus), "paths.dev": str(corpus), "nlp.lang": "en"}
    overrides["paths.word_vectors"] = "embedded"
    overrides.update(
        {f"components.sif_vectorizer.{name}": None for name in ("smoothing", "common_components")}
    )
    overrides.update(
        {"training.max_steps": 60, "training.eval_frequency": 30, "training.dropout": 0.0}
    )
    train(PAPER, tmp_path / "model", overrides=overrides)
    assert evaluate(str(tmp_path / "model/model-best"), corpus)["keyphrase_f"] == 1


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "no tags\nat all", "no text has a hashtag"),
        ("a.csv", "text,keyphrases\ngreen tea,coffee", "no text holds"),
        ("a.csv", "text,keyphrases\ngreen tea,tea", "too few"),
        ("a.txt", "Ich weiß nicht, warum meine #Karte heute nicht geht\n" * 9, "German"),
        ("a.spacy", "text", "not a DocBin"),
    ],
)
def test_bad_data_is_named(textsim, name, content, cause):
    Path(name).write_text(content)
    with pytest.raises(TextsimError, match=f"{name}: .*{cause}"):
        textsim("train", "keyphrases", name, "-o", "model")
    assert not Path("model").exists()
