from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

HEAD_WIDTH = 32


@dataclass(frozen=True)
class Shape:
    """The defaults are about the largest that run at ten times the speed of MiniLM."""

    width: int = 160
    layers: int = 3
    hidden_width: int = 320
    last_hidden_width: int = 640
    window: int = 48


class Attention(nn.Module):
    """Self-attention with a learnt bias for each head and signed distance (Raffel et al. 2020)."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.width // HEAD_WIDTH
        self.norm = nn.LayerNorm(shape.width)
        self.project = nn.Linear(shape.width, 3 * shape.width, bias=False)
        self.merge = nn.Linear(shape.width, shape.width, bias=False)
        nn.init.zeros_(self.merge.weight)
        # At first one head looks back, one ahead, and the others ever further around.
        centres = torch.tensor([-1.0, 1.0, *[0.0] * self.heads])[: self.heads, None]
        slopes = 2.0 * 0.25 ** (torch.arange(self.heads)[:, None] - 1).clamp(min=0)
        distances = torch.arange(1 - shape.window, shape.window)
        self.bias = nn.Parameter(-(slopes * (distances - centres).abs()).clamp(max=8))

    def forward(self, states: Tensor, distances: Tensor) -> Tensor:
        parts = self.project(self.norm(states)).unflatten(2, (3 * self.heads, HEAD_WIDTH))
        queries, keys, values = parts.transpose(1, 2).split(self.heads, dim=1)
        scores = queries @ keys.transpose(2, 3) * HEAD_WIDTH**-0.5 + self.bias[:, distances]
        return self.merge((scores.softmax(-1) @ values).transpose(1, 2).flatten(2))


def build_feed_forward(shape: Shape) -> nn.Sequential:
    return nn.Sequential(
        nn.LayerNorm(shape.width),
        nn.Linear(shape.width, shape.hidden_width, bias=False),
        nn.ReLU(inplace=True),
        nn.Linear(shape.hidden_width, shape.width, bias=False),
    )


class Network(nn.Module):
    """A pre-norm transformer, and a gated sum of the rows that it read.

    In: its own rows (texts, length, width) and the table's (texts, length, table width).
    Out: (texts, output width), of any length.
    """

    def __init__(self, shape: Shape, table_width: int, output_width: int) -> None:
        super().__init__()
        self.window, width = shape.window, shape.width
        self.positions = nn.Parameter(torch.zeros(shape.window, width))
        self.attentions = nn.ModuleList(Attention(shape) for _ in range(shape.layers))
        self.feed_forwards = nn.ModuleList(
            build_feed_forward(shape) for _ in range(shape.layers - 1)
        )
        self.norm = nn.LayerNorm(width)
        # The last feed-forward layer's second half is linear, so it runs once, after pooling.
        self.expansion = nn.Linear(width, shape.last_hidden_width, bias=False)
        self.gates = nn.Linear(width, 3)
        pooled_width = shape.last_hidden_width + 2 * width + table_width
        self.output = nn.Linear(pooled_width, output_width, bias=False)

    def forward(self, rows: Tensor, table_rows: Tensor) -> Tensor:
        places = torch.arange(rows.shape[1])
        distances = places - places[:, None] + self.window - 1
        states = rows + self.positions[places]
        for attention, feed_forward in zip(self.attentions, self.feed_forwards, strict=False):
            states = states + attention(states, distances)
            states = states + feed_forward(states)
        states = self.norm(states + self.attentions[-1](states, distances))
        state_gate, row_gate, table_gate = (
            self.gates(states).sigmoid().transpose(1, 2).split(1, dim=1)
        )
        sums = [
            state_gate @ self.expansion(states).relu_(),
            state_gate @ states,
            row_gate @ rows,
            table_gate @ table_rows,
        ]
        return self.output(torch.cat(sums, dim=2).flatten(1))


class Student(nn.Module):
    """The network with its rows: a learnt map of what is known of a piece, plus a correction.

    The map is shared, so that rare pieces gain from what is learnt on common ones.
    """

    def __init__(self, shape: Shape, table_rows: Tensor, piece_vectors: Tensor) -> None:
        super().__init__()
        norms = table_rows.norm(dim=1, keepdim=True)
        self.table_rows = table_rows
        self.table_scale = float(table_rows.shape[1] ** 0.5 / norms.mean())
        centred = functional.normalize(piece_vectors - piece_vectors.mean(0))
        self.known = torch.cat([centred, table_rows / norms.mean()], dim=1)
        self.known *= (self.known.shape[1] / 2) ** 0.5
        self.mapping = nn.Linear(self.known.shape[1], shape.width, bias=False)
        axes = torch.linalg.eigh(self.known.T @ self.known).eigenvectors[:, -shape.width :]
        self.mapping.weight.data[: axes.shape[1]] = axes.T / (self.known @ axes).std()
        self.corrections = nn.Embedding(len(table_rows), shape.width, sparse=True)
        nn.init.zeros_(self.corrections.weight)
        self.network = Network(shape, table_rows.shape[1], piece_vectors.shape[1])

    def embed(self, ids: Tensor) -> Tensor:
        return self.mapping(self.known[ids]) + self.corrections(ids)

    def forward(self, batches: list[Tensor]) -> Tensor:
        """A unit vector for each text of these (texts, length) arrays of ids."""
        ids, places = torch.cat([batch.flatten() for batch in batches]).unique(return_inverse=True)
        rows = functional.embedding(places, self.embed(ids)).split([b.numel() for b in batches])
        vectors = [
            self.network(own.unflatten(0, batch.shape), self.table_rows[batch] * self.table_scale)
            for batch, own in zip(batches, rows, strict=True)
        ]
        return functional.normalize(torch.cat(vectors))
