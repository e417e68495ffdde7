"""Tables in model2vec's folder format."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from ..core.errors import TextsimError
from .splitter import Splitter
from .table import Table
from .tokenizer import build_tokenizer

TOKENIZER_FILE = "tokenizer.json"
TENSOR_FILE = "model.safetensors"
ORIGIN_FILE = "spacy_textsim.json"
# Where sentence-transformers may keep the first two.
MODULE_FOLDER = "0_StaticEmbedding"


def read_model2vec(folder: Path) -> Table:
    if (folder / MODULE_FOLDER / TENSOR_FILE).is_file():
        folder /= MODULE_FOLDER
    missing = [name for name in (TOKENIZER_FILE, TENSOR_FILE) if not (folder / name).is_file()]
    if missing:
        raise TextsimError(f"{folder} is not a model2vec folder: it has no {missing[0]}.")
    tensors = safetensors.numpy.load_file(folder / TENSOR_FILE)
    rows = tensors.get("embeddings", tensors.get("embedding.weight"))
    if rows is None:
        raise TextsimError(
            f"{folder} holds no static embeddings. To make a table from a transformer, run "
            "`textsim distill TEXT_FILE --teacher NAME -o DIR`."
        )
    if "mapping" in tensors:
        rows = rows[tensors["mapping"]]
    splitter = Splitter((folder / TOKENIZER_FILE).read_text("utf-8"))
    return Table(splitter, rows, tensors.get("weights", np.ones(len(rows))))


def download_model2vec(name: str) -> Table:
    from huggingface_hub import snapshot_download

    files = [TOKENIZER_FILE, TENSOR_FILE]
    files += [f"{MODULE_FOLDER}/{file}" for file in files]
    try:
        folder = snapshot_download(name, allow_patterns=files)
    except (OSError, ValueError) as error:
        raise TextsimError(
            f"The table '{name}' is neither a file or folder here nor a model that the hub "
            f"serves ({str(error).splitlines()[0]})."
        ) from error
    return read_model2vec(Path(folder))


def write_model2vec(table: Table, folder: Path) -> None:
    """Weights are folded into float32 rows, which every reader of the format understands."""
    if type(table) is not Table:
        raise TextsimError(
            "model2vec's format has one row a word, so it cannot hold floret tables."
        )
    config = {
        "model_type": "model2vec",
        "hidden_dim": table.width,
        "normalize": True,
        "max_length": None,
    }
    modules = [
        {
            "idx": 0,
            "name": "0",
            "path": ".",
            "type": "sentence_transformers.models.StaticEmbedding",
        },
        {
            "idx": 1,
            "name": "1",
            "path": "1_Normalize",
            "type": "sentence_transformers.models.Normalize",
        },
    ]
    tokenizer, rows = json.loads(table.splitter.tokenizer_json), table.rows * table.weights[:, None]
    if tokenizer["normalizer"] == json.loads(build_tokenizer([], "en").to_str())["normalizer"]:
        rows = _keep_only_berts_normalizer(tokenizer, rows)
    tensors = {"embeddings": rows}
    (folder / TENSOR_FILE).write_bytes(safetensors.numpy.save(tensors))
    (folder / TOKENIZER_FILE).write_text(json.dumps(tokenizer), "utf-8")
    (folder / "config.json").write_text(json.dumps(config, indent=2), "utf-8")
    (folder / ORIGIN_FILE).write_text(json.dumps({"table": table.fingerprint}), "utf-8")
    (folder / "modules.json").write_text(json.dumps(modules, indent=2), "utf-8")


def _keep_only_berts_normalizer(tokenizer: dict[str, Any], rows: np.ndarray) -> np.ndarray:
    """model2vec is several times as fast with it alone. A row for "’" keeps the vectors equal."""
    _, tokenizer["normalizer"], _ = tokenizer["normalizer"]["normalizers"]
    vocabulary = tokenizer["model"]["vocab"]
    if "'" not in vocabulary:
        return rows
    vocabulary["’"] = len(rows)
    return np.vstack([rows, rows[vocabulary["'"]]])
