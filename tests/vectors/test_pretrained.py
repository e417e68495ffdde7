import json
import os
import shutil
import sys

import numpy as np
import pytest

from spacy_textsim import TextsimError
from spacy_textsim.vectors.pretrained.folder import ModelFolder
from spacy_textsim.vectors.pretrained.graph import Graph
from spacy_textsim.vectors.pretrained.loading import load_pretrained
from spacy_textsim.vectors.pretrained.steps import POOLINGS
from tests.vectors.tiny_models import (
    TEXTS,
    add_onnx,
    encode_with_library,
    import_library,
    import_modules,
    save_model,
)

PROMPT = {"prompts": {"ask": "query: "}, "default_prompt_name": "ask"}
NAMED = {
    "sentence-transformers/all-MiniLM-L6-v2": "",
    "intfloat/e5-small-v2": "query: ",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "",
}


def load_without_torch(name, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "sentence_transformers", None)
        patch.setitem(sys.modules, "torch", None)
        return load_pretrained(str(name))


def check_both_ways(folder, monkeypatch, texts=TEXTS, **options):
    expected, exported = encode_with_library(folder, texts, **options), load_pretrained(str(folder))
    add_onnx(folder)
    for encoder in (exported, load_without_torch(folder, monkeypatch)):
        vectors = encoder.encode(texts)
        assert vectors == pytest.approx(expected, abs=1e-5)
        assert np.array_equal(vectors, [encoder.encode([text])[0] for text in texts])
        assert encoder.encode([]).shape == (0, expected.shape[1])


@pytest.mark.parametrize("include_prompt", [True, False])
def test_poolings_prompts_and_length_limits_are_the_models(tmp_path, monkeypatch, include_prompt):
    pooling = {"pooling_mode": list(POOLINGS), "include_prompt": include_prompt}
    save_model(tmp_path, pooling, **PROMPT)
    check_both_ways(tmp_path, monkeypatch)


def test_dense_layers_and_an_old_pooling_config(tmp_path, monkeypatch):
    models = import_modules()
    later = models.Dense(64, 12), models.Normalize(), models.Dense(12, 8, False, None)
    save_model(tmp_path, None, *later)
    flags = {"pooling_mode_max_tokens": True, "pooling_mode_cls_token": True}
    config = {"word_embedding_dimension": 32, "pooling_mode_mean_tokens": False, **flags}
    (tmp_path / "1_Pooling/config.json").write_text(json.dumps(config))
    check_both_ways(tmp_path, monkeypatch)


def test_other_modules_need_the_extra(tmp_path, monkeypatch):
    name = save_model(tmp_path, None, import_modules().LayerNorm(32))
    add_onnx(tmp_path)
    assert load_pretrained(name).encode(TEXTS) == pytest.approx(encode_with_library(name), abs=1e-5)
    with pytest.raises(TextsimError, match="Install the 'distill' extra"):
        load_without_torch(name, monkeypatch)


def test_onnx_files_with_outside_weights_int8_or_damage(tmp_path):
    name, path = save_model(tmp_path), tmp_path / "onnx/model.onnx"
    add_onnx(tmp_path)
    graph, onnx = Graph({path.name: path.read_bytes()}), pytest.importorskip("onnx")
    onnx.save(onnx.load(path), path, save_as_external_data=True, location="model.onnx_data")
    assert load_pretrained(name).encode(TEXTS) == pytest.approx(encode_with_library(name), abs=1e-5)
    for content, cause in (graph.quantize().files[path.name], "its batch"), (b"x", "rotobuf"):
        path.write_bytes(content)
        with pytest.raises(TextsimError, match=f"Cannot load .*{cause}"):
            load_pretrained(name)


@pytest.mark.parametrize(
    "name, prompts, expected",
    [
        ("multilingual-e5-base", {}, "query: "),
        ("multilingual-e5-large-instruct", {}, ""),
        ("both", {"query": "q: ", "document": "d: "}, "q: "),
        ("queries", {"query": "Search for: ", "document": ""}, ""),
    ],
)
def test_a_model_that_reads_no_bare_text_gets_a_prompt(tmp_path, name, prompts, expected):
    folder = tmp_path / name
    folder.mkdir()
    (folder / "config_sentence_transformers.json").write_text(json.dumps({"prompts": prompts}))
    assert ModelFolder(str(folder)).choose_prompt() == expected


@pytest.mark.parametrize("file", ["modules.json", "config.json"])
def test_a_models_own_code_is_never_run(tmp_path, file):
    name, trace = save_model(tmp_path), tmp_path / "ran"
    (tmp_path / "own.py").write_text(f"open({str(trace)!r}, 'w')\nclass Own: ...")
    content = json.loads((tmp_path / file).read_text())
    if file == "modules.json":
        content[1]["type"] = "own.Own"
    else:
        content |= {"model_type": "own", "auto_map": {"AutoConfig": "own.Own"}}
    (tmp_path / file).write_text(json.dumps(content))
    with pytest.raises(TextsimError, match="code"):
        load_pretrained(name)
    assert not trace.exists()


@pytest.mark.skipif(not os.getenv("TEXTSIM_TEST_HUB"), reason="TEXTSIM_TEST_HUB=1 downloads 700 MB")
@pytest.mark.parametrize("name", NAMED)
def test_named_models_give_the_librarys_vectors(name, tmp_path, monkeypatch, tickets):
    texts = [*tickets[:8], *TEXTS, " Größe\tändern? ", "¿Dónde está 🙂 我的卡?", " ".join(tickets)]
    expected = encode_with_library(name, texts, prompt=NAMED[name])
    assert load_pretrained(name).encode(texts) == pytest.approx(expected, abs=1e-5)
    folder = tmp_path / name
    shutil.copytree(ModelFolder(name).path, folder, ignore=shutil.ignore_patterns("onnx"))
    import_library().SentenceTransformer(name)[0].auto_model.save_pretrained(folder)
    check_both_ways(folder, monkeypatch, texts, prompt=NAMED[name])
