import json
import re
from functools import cached_property
from pathlib import Path
from typing import Any

from ...core.errors import TextsimError
from .graph import GRAPH_FILE

# Besides the transformer's own weights for torch, all that a model needs. No code, no pickle.
LIGHT_FILES = [
    "*.json",
    "*.txt",
    "README.md",
    "*.model",
    "[0-9]*/model.safetensors",
    *(f"{place}{GRAPH_FILE}{end}" for place in ("", "onnx/") for end in ("", "?data")),
]
# The E5 family needs a prompt that its files do not state.
E5_NAME = re.compile(r"(?<![a-z0-9])e5-(small|base|large)(?!.*instruct)", re.IGNORECASE)
LANGUAGE_CODE = re.compile("[a-zA-Z]{2,3}")


class ModelFolder:
    """The files of a sentence-transformers model. One that is not a folder here is downloaded."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.path = Path(name).expanduser()
        self.is_local = self.path.is_dir()
        self.fetch(LIGHT_FILES)

    def fetch(self, patterns: list[str]) -> None:
        if self.is_local:
            return
        from huggingface_hub import snapshot_download

        # As in sentence-transformers, a bare name is one of their own.
        repository = self.name if "/" in self.name else f"sentence-transformers/{self.name}"
        self.path = Path(snapshot_download(repository, allow_patterns=patterns))

    def read_json(self, *parts: str) -> Any:
        path = self.path.joinpath(*parts)
        return json.loads(path.read_text("utf-8")) if path.is_file() else {}

    @cached_property
    def modules(self) -> list[dict[str, Any]]:
        """Each one's config, with its `type` and `path`. A bare transformer gets a pooling."""
        listed = self.read_json("modules.json")
        if not listed:
            config = self.read_json("config.json")
            is_causal = (config.get("architectures") or [""])[0].endswith("ForCausalLM")
            mode = "lasttoken" if is_causal and config.get("is_causal", True) else "mean"
            return [{"type": "Transformer", "path": ""}, {"type": "Pooling", "pooling_mode": mode}]
        modules = []
        for module in listed:
            if not module["type"].startswith("sentence_transformers."):
                raise TextsimError(f"it needs its own code, {module['type']}, which is never run")
            kind, path = module["type"].rpartition(".")[2], module["path"]
            modules.append(self.read_json(path, "config.json") | {"type": kind, "path": path})
        if modules[0]["type"] == "StaticEmbedding":
            raise TextsimError("it is a table, so name it as the `table` of a sif_vectorizer")
        return modules

    def read_transformer_json(self, name: str) -> Any:
        return self.read_json(self.modules[0]["path"], name)

    def find_graph(self) -> Path | None:
        base = self.path / self.modules[0]["path"]
        paths = (base / "onnx" / GRAPH_FILE, base / GRAPH_FILE)
        return next((path for path in paths if path.is_file()), None)

    def find_max_length(self) -> int:
        stated = self.read_transformer_json("sentence_bert_config.json").get("max_seq_length")
        limits = (
            self.read_transformer_json("tokenizer_config.json").get("model_max_length"),
            self.read_transformer_json("config.json").get("max_position_embeddings"),
        )
        # Configs say "no limit" with -1 or 1e30.
        return stated or min((int(at) for at in limits if at and 0 < at < 1e9), default=512)

    def list_languages(self) -> list[str]:
        """The codes that the model's card lists. "multilingual" names no language."""
        from huggingface_hub import metadata_load
        from langcodes import standardize_tag

        card = self.path / "README.md"
        stated = (card.is_file() and metadata_load(card)) or {}
        values = [stated.get(key) or [] for key in ("language", "language_bcp47")]
        tags = [tag for value in values for tag in (value if isinstance(value, list) else [value])]
        # YAML reads Norwegian's code as a boolean.
        codes = ("no" if tag is False else re.split("[-_]", str(tag))[0] for tag in tags)
        return sorted(set(map(standardize_tag, filter(LANGUAGE_CODE.fullmatch, codes))))

    def choose_prompt(self) -> str:
        """The default one. A model that reads no text bare gets the one for queries."""
        config = self.read_json("config_sentence_transformers.json")
        prompts = config.get("prompts") or {}
        if config.get("default_prompt_name"):
            return prompts[config["default_prompt_name"]]
        if prompts.get("query") and (prompts.get("document") or prompts.get("passage")):
            return prompts["query"]
        return "query: " if E5_NAME.search(self.name) else ""
