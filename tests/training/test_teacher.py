import pytest

from spacy_textsim import TextsimError
from spacy_textsim.training.teacher import Teacher

library = pytest.importorskip("sentence_transformers")

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "owls", "hunt", "mice", "hide"]


def test_the_int8_teacher_follows_the_original(tmp_path):
    import transformers

    transformers.set_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(WORDS), **sizes)).save_pretrained(
        tmp_path
    )
    transformers.BertTokenizer({word: row for row, word in enumerate(WORDS)}).save_pretrained(
        tmp_path
    )
    texts = ["owls hunt mice", "mice", "mice hide owls", "", "owls hide"]
    expected = library.SentenceTransformer(str(tmp_path)).encode(texts, normalize_embeddings=True)
    teacher = Teacher(str(tmp_path), tmp_path / "cache")
    assert teacher.encode(texts) == pytest.approx(expected, abs=0.02)
    assert teacher.knows(["owls", "bats"]) == [True, False]


def test_a_missing_teacher_is_named(tmp_path):
    with pytest.raises(TextsimError, match="Cannot load the teacher"):
        Teacher(str(tmp_path / "missing"), tmp_path).encode(["owls"])
