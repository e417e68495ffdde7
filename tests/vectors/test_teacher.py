import pytest

from spacy_textsim import TextsimError
from spacy_textsim.vectors.distillation.teacher import Teacher
from spacy_textsim.vectors.pretrained.graph import Graph
from tests.vectors.tiny_models import TEXTS, encode_with_library, save_model, save_transformer


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
def test_the_int8_teacher_follows_the_original(tmp_path, dtype):
    teacher = Teacher(save_transformer(tmp_path, dtype=dtype), tmp_path / "cache")
    assert teacher.encode(TEXTS) == pytest.approx(encode_with_library(tmp_path), abs=0.02)
    assert teacher.knows(["owls", "bats", ""]) == [True, False, False]


def test_a_teacher_reads_its_default_prompt(tmp_path):
    name = save_model(tmp_path, prompts={"ask": "query: "}, default_prompt_name="ask")
    vectors = Teacher(name, tmp_path / "cache").encode(TEXTS)
    assert vectors == pytest.approx(encode_with_library(name), abs=0.02)
    assert vectors != pytest.approx(encode_with_library(name, prompt=""), abs=0.02)


def test_the_cache_serves_a_teacher_until_it_is_trained_again(tmp_path, monkeypatch):
    for seed in (0, 1):
        name = save_transformer(tmp_path / "model", seed)
        vectors = Teacher(name, tmp_path).encode(TEXTS)
        assert vectors == pytest.approx(encode_with_library(name), abs=0.02)
    monkeypatch.delattr(Graph, "quantize")
    assert (Teacher(name, tmp_path).encode(TEXTS) == vectors).all()


def test_a_missing_teacher_is_named(tmp_path):
    with pytest.raises(TextsimError, match="Cannot load '.*missing'"):
        Teacher(str(tmp_path / "missing"), tmp_path).encode(["owls"])
