import pickle

import pytest
import spacy
from spacy import displacy
from spacy.tokens import Doc, Span
from spacy.training import Example

from spacy_textsim import TextsimError
from spacy_textsim.phrases.extractor import list_keyphrases
from spacy_textsim.phrases.tagger.batches import DocMaker
from spacy_textsim.phrases.tagger.choice import UNTUNED_THRESHOLD, fit_cut
from spacy_textsim.phrases.tagger.cleaning import clean_examples, learn_cleaner
from spacy_textsim.phrases.tagger.measures import list_gold
from spacy_textsim.tables.tokenizer import build_tokenizer
from tests.phrase_samples import fit, make_examples, train_tagger

SALES = "We sell heat pumps, boilers (gas) and Solar Panels."


@pytest.fixture(scope="module")
def trained():
    return train_tagger()


def reconfigure(nlp, **settings):
    copy = spacy.blank("en")
    copy.add_pipe("sif_vectorizer")
    tagger = copy.add_pipe("keyphrase_tagger", config=settings)
    return tagger.from_bytes(nlp.get_pipe("keyphrase_tagger").to_bytes())


def test_it_overfits_and_scores_spans_and_both_heads(trained):
    scores = trained.evaluate(make_examples(trained, 20))
    for name in ("keyphrase_f", "keyword_head_f", "phrase_head_f", "phrase_head_accuracy"):
        assert scores[name] == 1
    assert scores["new_keyphrase_f"] == 0
    examples = make_examples(trained, 2)
    examples[0].reference.spans["keyphrases"] = []
    scores = trained.evaluate(examples)
    assert scores["keyphrase_r"] == 1 > scores["keyphrase_p"]
    assert scores["keyword_head_r"] == 1 > scores["keyword_head_accuracy"]


def test_phrases_are_clean_distinct_spans_best_first():
    tagger = reconfigure(train_tagger(steps=1), threshold=0)
    text = f"{SALES} {SALES} UNESCO listed Lake Ohrid. " * 2
    phrases, *others = tagger.extract([text, "and so on", "?!", "", " \n"])
    assert others == [[]] * 4
    assert len({phrase.text.lower() for phrase in phrases}) == len(phrases) == 10
    assert sorted(phrases, key=lambda phrase: -phrase.score) == phrases
    for phrase in phrases:
        assert phrase.text == text[phrase.start : phrase.end] == phrase.text.strip(" ,.()")


def test_edge_punctuation_follows_the_labels():
    nlp = spacy.blank("en")
    nlp.add_pipe("sif_vectorizer")
    nlp.add_pipe("keyphrase_tagger")
    docs = [nlp.make_doc(f"on {name}: live") for name in ("radio", "stage", "air", "film")]
    examples = [Example.from_dict(doc, {}) for doc in docs]
    for example in examples:
        example.reference.spans["keyphrases"] = [example.reference[1:3]]
    doc = fit(nlp, examples)("on video: live")
    assert doc.spans["keyphrases"][0].text == "video:"


def test_bulk_batches_and_copies_agree_to_the_bit(trained, tickets):
    texts = [*tickets, "", SALES]
    expected = reconfigure(trained, threshold=0).extract(texts)
    copy = pickle.loads(pickle.dumps(reconfigure(trained, threshold=0)))
    for text, phrases in list(zip(texts, expected, strict=True))[::9]:
        doc = copy(trained.make_doc(text))
        group = doc.spans["keyphrases"]
        assert [
            (span.text, score) for span, score in zip(group, group.attrs["scores"], strict=True)
        ] == [(phrase.text, phrase.score) for phrase in phrases]
    assert copy.extract(map(trained.make_doc, texts)) == expected


def test_the_bulk_call_adds_no_words_to_the_vocabulary(trained):
    trained.get_pipe("keyphrase_tagger").extract(["zorblat quenx"])
    assert "zorblat" not in trained.vocab.strings


def test_it_reads_what_a_text_says_and_takes_word_lists(trained):
    plain = make_examples(trained, 1)[0].text
    wrapped = f"<div><p>{plain}</p></div>\n\nSent from my iPhone"
    tagger = reconfigure(trained, threshold=0)
    expected, found = tagger.extract([trained.make_doc(plain), wrapped])
    assert found == [one._replace(start=one.start + 8, end=one.end + 8) for one in expected]
    doc = tagger(trained.make_doc(wrapped))
    assert doc.spans["keyphrases"][0].text == expected[0].text
    stopped, kept = expected[0].text.split()[0], plain.split()[-1]
    [phrases] = list_keyphrases(trained, [wrapped], stop_words=[stopped], keep=[kept], top=2)
    assert phrases[0] == kept
    assert not any(stopped in phrase for phrase in phrases)


def test_training_sets_wrapping_aside_but_never_the_labels(nlp, tickets):
    footer = "Oakfield Garden Centre, growing with you since 1982"
    texts = [f"{text}\n\n{footer}" for text in tickets]
    cleaner = learn_cleaner(texts, [["order"]] * len(texts))
    assert cleaner.clean(texts[:1]) == tickets[:1]
    assert learn_cleaner(texts, [["Oakfield"]] * len(texts)).clean(texts[:1]) == texts[:1]
    doc = nlp.make_doc("<div> Our heat pump is loud </div>")
    doc.spans["k"] = [doc.char_span(10, 19)]
    [example] = clean_examples([Example(doc, doc)], cleaner, DocMaker(nlp, "tagger"), "k")
    assert (example.text, list_gold(example, "k")) == ("Our heat pump is loud", [(1, 3)])


def test_displacy_shows_the_spans(trained):
    doc = trained(make_examples(trained, 1)[0].text)
    assert "KEYPHRASE" in displacy.render(doc, style="span", options={"spans_key": "keyphrases"})


@pytest.mark.parametrize(
    "settings",
    [
        {"alpha": 0.1},
        {"hints": False},
        {"hidden_share": 0.9},
        {"sequence_loss": False},
        {"max_phrases": 1},
    ]
    + [{"model": {name: 3}} for name in ("window", "width")]
    + [{"model": {name: False}} for name in ("gated", "bidirectional")]
    + [{"model": {"tok2vec": change}} for change in ({"shapes": False}, {"hashed_rows": 0})],
)
def test_each_setting_takes_effect(settings):
    one, other = (train_tagger(3, 3, threshold=0, **changed)(SALES) for changed in ({}, settings))
    assert one.spans["keyphrases"].attrs != other.spans["keyphrases"].attrs


@pytest.mark.parametrize("setting", ["alpha", "hidden_share", "threshold", "max_phrases"])
def test_a_setting_out_of_range_is_named(setting):
    with pytest.raises(TextsimError, match=setting):
        spacy.blank("en").add_pipe("keyphrase_tagger", config={setting: -1})


def test_an_untrained_tagger_points_to_training_and_to_the_ranker():
    nlp = spacy.blank("en")
    nlp.add_pipe("keyphrase_tagger")
    for use in (lambda: nlp(""), nlp.initialize, nlp.to_bytes):
        with pytest.raises(TextsimError, match=r"train keyphrases.*keyphrase_ranker"):
            use()


def test_the_cut_follows_dev_only_on_evidence():
    first_is_right = [(0.2, True), (0.2, False)]
    assert fit_cut([first_is_right] * 100, 100)[1] == 1
    assert fit_cut([[(0.9, True)]], 1) == (UNTUNED_THRESHOLD, None)


def test_an_update_forgets_the_tuning_of_the_earlier_weights():
    nlp = train_tagger(3, 0)
    tagger, examples = nlp.get_pipe("keyphrase_tagger"), make_examples(nlp, 3)
    untuned = dict(tagger.cfg)
    tagger.calibrate(examples)
    assert tagger.cfg != untuned
    tagger.update(examples)
    assert tagger.cfg == untuned


def test_gold_spans_survive_another_tokenisation(nlp):
    reference = Doc(nlp.vocab, words=["an", "e-mail", "rule"], spaces=[True, True, False])
    reference.spans["k"] = [Span(reference, 1, 2)]
    assert list_gold(Example(nlp.make_doc(reference.text), reference), "k") == [(1, 4)]


def check_listener(nlp, listener, folder):
    nlp.add_pipe(
        "keyphrase_tagger",
        config={"model": {"@architectures": "spacy-textsim.JointRNN.v1", "tok2vec": listener}},
    )
    examples = make_examples(nlp, 4)
    fit(nlp, [*examples, Example(nlp.make_doc("no labels"), nlp.make_doc("no labels"))], 40)
    nlp.get_pipe("keyphrase_tagger").calibrate(make_examples(nlp, 4), nlp)
    nlp.to_disk(folder)
    found = spacy.load(folder).get_pipe("keyphrase_tagger").extract([one.text for one in examples])
    for phrases, example in zip(found, examples, strict=True):
        assert {one.text for one in phrases} == {
            s.text for s in example.reference.spans["keyphrases"]
        }


def test_it_listens_to_a_tok2vec(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("tok2vec", config={"model": {"width": 16, "depth": 1}})
    check_listener(nlp, {"@architectures": "spacy.Tok2VecListener.v1", "width": 16}, tmp_path)


def test_it_listens_to_a_transformer(tmp_path):
    pytest.importorskip("spacy_transformers")
    transformers = pytest.importorskip("transformers")
    words = {token.lower_ for one in make_examples(spacy.blank("en"), 4) for token in one.predicted}
    tokenizer = build_tokenizer(["[PAD]", *sorted(words)], "en")
    spacy.util.fix_random_seed(0)
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="[PAD]", model_max_length=128
    ).save_pretrained(tmp_path / "bert")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 1}
    config = transformers.BertConfig(
        vocab_size=tokenizer.get_vocab_size(), num_hidden_layers=1, **sizes
    )
    transformers.BertModel(config).save_pretrained(tmp_path / "bert")
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": str(tmp_path / "bert")}})
    listener = {"@architectures": "spacy-transformers.TransformerListener.v1"}
    check_listener(nlp, {**listener, "pooling": {"@layers": "reduce_mean.v1"}}, tmp_path / "model")
