"""The torch part of the cross-encoder. Importing it needs the `transformers` extra."""

import torch
from transformers import PreTrainedModel

from .windows import FIRST, PIECE, SECOND, SHARED, SIDE, TYPE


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
