"""Where a cross-encoder's weights come from: the hub or a folder at first, then saved arrays."""

import json
from typing import Any

import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import Model
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, PreTrainedModel

from ...core.errors import TextsimError
from ...nn.cpu import on_cpu
from .window_transformer import WindowTransformer

# RoBERTa's kin keep two positions for padding.
_RESERVED_POSITIONS = 2


@on_cpu
def load_pretrained(model: Model, X: Any = None, Y: Any = None) -> None:
    name = model.attrs["name"]
    try:
        loaded = huggingface_from_pretrained(name, {}, {})
    except (OSError, ValueError) as error:
        reason = str(error).splitlines()[0]
        raise TextsimError(f"Cannot load the transformer '{name}': {reason}") from error
    limit = loaded.transformer.config.max_position_embeddings - _RESERVED_POSITIONS
    if model.attrs["window"] > limit:
        raise TextsimError(f"`window` is {model.attrs['window']}, but '{name}' takes {limit}.")
    _install(model, loaded.transformer, loaded.tokenizer.backend_tokenizer.to_str())


def get_state(model: Model) -> dict[str, Any]:
    network = model.attrs["network"]
    return {
        "config": json.loads(network.encoder.config.to_json_string(use_diff=False)),
        "tokenizer": model.attrs["tokenizer"].to_str(),
        **{name: weights.cpu().numpy() for name, weights in network.state_dict().items()},
    }


@on_cpu
def set_state(model: Model, state: dict[str, Any]) -> None:
    config = AutoConfig.for_model(**state.pop("config"))
    _install(model, AutoModel.from_config(config, trust_remote_code=False), state.pop("tokenizer"))
    weights = {name: torch.from_numpy(array) for name, array in state.items()}
    model.attrs["network"].load_state_dict(weights)


def _install(model: Model, encoder: PreTrainedModel, tokenizer_json: str) -> None:
    tokenizer = Tokenizer.from_str(tokenizer_json)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    network = WindowTransformer(encoder, model.attrs["gain"])
    model.attrs.update(network=network, tokenizer=tokenizer)
    model.shims[:] = [HFShim(HFObjects(None, network, None))]
