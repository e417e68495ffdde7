import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import torch
from torch import Tensor

from ...tables.table import Table
from .batches import make_batches
from .muon import Muon
from .network import Student

BATCHES_PER_STEP = 4
WARM_UP_STEPS = 30


@dataclass(frozen=True)
class Schedule:
    """The rates fall to 0 by the end of the passes or of the minutes, whichever comes first."""

    passes: float = 5
    minutes: float = float("inf")
    matrix_rate: float = 0.015
    row_rate: float = 0.05
    other_rate: float = 0.003
    weight_decay: float = 0.03
    similarity_weight: float = 0.3
    temperature: float = 0.1


def train_student(
    student: Student, table: Table, texts: Sequence[str], targets: np.ndarray, schedule: Schedule
) -> Iterator[float]:
    """Train in place, and yield the share that is done after each step."""
    optimizers = build_optimizers(student, schedule)
    rates = [optimizer.defaults["lr"] for optimizer in optimizers]
    rng, started, steps = np.random.default_rng(0), time.monotonic(), count(1)
    for finished_passes in count():
        batches = make_batches(texts, targets, table, student.network.window, rng)
        for start in range(0, len(batches), BATCHES_PER_STEP):
            done = max(
                (finished_passes + start / len(batches)) / schedule.passes,
                (time.monotonic() - started) / 60 / schedule.minutes,
            )
            if done >= 1:
                return
            positions, ids = zip(*batches[start : start + BATCHES_PER_STEP], strict=True)
            vectors = student([torch.from_numpy(batch).long() for batch in ids])
            goals = torch.from_numpy(targets[np.concatenate(positions)]).float()
            measure_loss(vectors, goals, schedule).backward()
            share = min(next(steps) / WARM_UP_STEPS, 1, (1 - done) / 0.8)
            for optimizer, rate in zip(optimizers, rates, strict=True):
                optimizer.param_groups[0]["lr"] = rate * share
                optimizer.step()
                optimizer.zero_grad()
            yield done


def build_optimizers(student: Student, schedule: Schedule) -> list[torch.optim.Optimizer]:
    network, rows = student.network, student.corrections.weight
    layers = torch.nn.ModuleList([network.attentions, network.feed_forwards, network.expansion])
    matrices = [part.weight for part in layers.modules() if isinstance(part, torch.nn.Linear)]
    taken = {rows, *matrices}
    others = [parameter for parameter in student.parameters() if parameter not in taken]
    return [
        Muon(matrices, lr=schedule.matrix_rate, weight_decay=schedule.weight_decay),
        torch.optim.SparseAdam([rows], lr=schedule.row_rate, betas=(0.5, 0.99)),
        torch.optim.Adam(others, lr=schedule.other_rate, betas=(0.9, 0.98), fused=True),
    ]


def measure_loss(vectors: Tensor, goals: Tensor, schedule: Schedule) -> Tensor:
    """Cosine distance, plus the cross-entropy of each text's similarities to the others."""
    itself = 1e4 * torch.eye(len(goals))
    ours, theirs = (units @ units.T / schedule.temperature - itself for units in (vectors, goals))
    similarities = torch.nn.functional.cross_entropy(ours, theirs.softmax(1), reduction="sum")
    return (1 - (vectors * goals).sum(1)).sum() + schedule.similarity_weight * similarities
