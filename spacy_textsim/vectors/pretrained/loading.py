"""Opening a sentence-transformers model: from its ONNX file if it has one, else through torch."""

from dataclasses import replace
from typing import Any

import numpy as np
import safetensors.numpy

from ...core.errors import TextsimError, import_extra
from .encoder import PretrainedEncoder
from .folder import ModelFolder
from .graph import GRAPH_FILE, Graph
from .steps import can_apply


def load_pretrained(name: str, prompt: str | None = None) -> PretrainedEncoder:
    """`name` is a folder or a model on the hub. `prompt` replaces the model's own."""
    try:
        folder = ModelFolder(name)
        stated = folder.read_transformer_json("sentence_bert_config.json")
        settings = {
            "max_length": folder.find_max_length(),
            "lower_case": stated.get("do_lower_case", False),
            "prompt": folder.choose_prompt() if prompt is None else prompt,
            "languages": folder.list_languages(),
        }
        encoder = _read_onnx(folder, settings) or _export(folder, settings)
        encoder.width  # noqa: B018  A model that cannot run fails now, and not at the first text.
    # onnxruntime, tokenizers and safetensors raise errors with no narrower base.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise TextsimError(
            f"Cannot load '{name}' as the folder or hub name of a sentence-transformers model: "
            f"{cause}."
        ) from error
    return encoder


def _read_steps(folder: ModelFolder) -> dict[str, Any] | None:
    """The modules after the transformer, with their weights, unless one of them needs torch."""
    steps = folder.modules[1:]
    weights: dict[str, np.ndarray] = {}
    for number, step in enumerate(steps):
        path = folder.path / step.get("path", "") / "model.safetensors"
        if not can_apply(step) or (step["type"] == "Dense" and not path.is_file()):
            return None
        if step["type"] == "Dense":
            arrays = safetensors.numpy.load_file(path)
            weights |= {f"{number}.{name}": arrays[name].astype(np.float32) for name in arrays}
    return {"steps": steps, "weights": weights}


def _read_onnx(folder: ModelFolder, settings: dict[str, Any]) -> PretrainedEncoder | None:
    graph = folder.find_graph()
    tokenizer = folder.path / folder.modules[0]["path"] / "tokenizer.json"
    if graph is None or not tokenizer.is_file() or not (steps := _read_steps(folder)):
        return None
    files = {path.name: path.read_bytes() for path in graph.parent.glob(f"{GRAPH_FILE}*")}
    if b"DynamicQuantizeLinear" in files[GRAPH_FILE]:
        raise TextsimError(
            f"its {GRAPH_FILE} is dynamic int8, with which a text's vector depends on its batch. "
            "Use the float file"
        )
    return PretrainedEncoder(Graph(files), tokenizer.read_text("utf-8"), **steps, **settings)


def _export(folder: ModelFolder, settings: dict[str, Any]) -> PretrainedEncoder:
    if not any(folder.path.rglob("config.json")):
        raise TextsimError("it has no config.json")
    library = import_extra("sentence_transformers", "distill")
    folder.fetch(["model*.safetensors", "[0-9]*/*.bin"])
    if not any(folder.path.glob("*.safetensors")):
        folder.fetch(["pytorch_model*.bin"])
    model = library.SentenceTransformer(
        str(folder.path),
        device="cpu",
        trust_remote_code=False,
        model_kwargs={"attn_implementation": "eager"},
    )
    steps = _read_steps(folder)
    settings = settings | (steps or {"steps": [], "weights": {}})
    encoder = PretrainedEncoder(Graph({}), model.tokenizer.backend_tokenizer.to_str(), **settings)

    def forward(module: Any, ids: Any) -> Any:
        features = {"input_ids": ids, "attention_mask": ids.new_ones(ids.shape)}
        if steps:
            return module[0](features)["token_embeddings"]
        return module(features | {"prompt_length": encoder.prompt_length})["sentence_embedding"]

    return replace(encoder, graph=Graph.export(model, forward))
