"""The torch part of the cross-encoder, from the hub or a folder at first and then from arrays.

Importing it needs the `transformers` extra.
"""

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
from .windows import FIRST, PIECE, SECOND, SHARED, SIDE, TYPE

# RoBERTa's kin keep two positions for padding.
_RESERVED_POSITIONS = 2


class WindowTransformer(torch.nn.Module):
    """(windows, pieces, 4) -> (windows, 2) logits, from [first piece; (u + v) / 2; |u - v|].

    u and v are the means of the two texts' outputs. A learned marker on each piece says which text
    it is in and whether the other has it too: sentence models were never shown pairs.
    """

    def __init__(self, encoder: PreTrainedModel, gain: float) -> None:
        super().__init__()
        self.encoder, self.gain = encoder, gain
        embeddings = encoder.get_input_embeddings().requires_grad_(False)
        # Zeros, so that training starts from the pretrained model's behaviour.
        self.markers = torch.nn.Parameter(torch.zeros(2 * (SECOND + 1), embeddings.embedding_dim))
        self.head = torch.nn.Parameter(torch.zeros(3 * encoder.config.hidden_size, 2))
        self.to(encoder.device, torch.float32)

    def forward(self, windows: torch.Tensor) -> torch.Tensor:
        sides = windows[..., SIDE]
        markers = self.gain * self.markers[2 * sides + windows[..., SHARED]]
        inputs = {
            "inputs_embeds": self.encoder.get_input_embeddings()(windows[..., PIECE]) + markers,
            "attention_mask": (sides > 0).long(),
        }
        if getattr(self.encoder.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = windows[..., TYPE]
        hidden = self.encoder(**inputs).last_hidden_state
        u, v = (_average(hidden, sides == side) for side in (FIRST, SECOND))
        return self.gain * torch.cat([hidden[:, 0], (u + v) / 2, (u - v).abs()], 1) @ self.head


def _average(hidden: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    return (hidden * mask[..., None]).sum(1) / mask.sum(1, keepdim=True).clamp(min=1)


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
