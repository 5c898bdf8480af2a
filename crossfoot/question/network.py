"""The frame's network in torch: a role and a sense for each token, and the task of the whole."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from crossfoot.modeling.encoder import MASKED, Dense, Encoder
from crossfoot.question.reading import SHAPES, Tokens
from crossfoot.question.roles import Role
from crossfoot.question.task import CHOICES

_SIZES = [len(choice) for choice in CHOICES]
BLANKED = 0.04
"""The share of tokens hidden in training, so that no role rests on one word."""


class FrameNetwork(nn.Module):
    """It is given its word vectors, since a second copy of them would double its size."""

    def __init__(self, encoder: Encoder, senses: int) -> None:
        super().__init__()
        width = encoder.shape.width
        self.positions, self.norm, self.layers = encoder.positions, encoder.norm, encoder.layers
        self.shapes = nn.Embedding(SHAPES, width)
        nn.init.normal_(self.shapes.weight, std=0.005)
        self.roles, self.senses = Dense(width, len(Role)), Dense(width, senses + 1)
        self.choices = Dense(width, sum(_SIZES))

    def forward(
        self, words: Tensor, shapes: Tensor, bias: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        # words: (batch, n, width) -> (batch, n, roles), (batch, n, senses), (batch, choices)
        positions = self.positions(torch.arange(words.shape[1], device=words.device))
        states = self.norm(words + positions + self.shapes(shapes))
        for layer in self.layers:
            states = layer(states, bias)
        return self.roles(states), self.senses(states), self.choices(states[:, 0])


@dataclass(frozen=True)
class Lesson:
    """Each label is the set of values that would be right, which is all of them if unknown."""

    tokens: Tokens
    roles: Sequence[frozenset[int] | None]
    """For each token."""
    senses: Sequence[tuple[Sequence[int], int]]
    """The positions of a span, and its sense."""
    choices: Sequence[frozenset[int] | None]


def collate(lessons: Sequence[Lesson], blank: int, seed: int) -> dict[str, Tensor]:
    n = -(-max(len(lesson.tokens.ids) for lesson in lessons) // 4) * 4
    ids, shapes, present = np.zeros((3, len(lessons), n), np.int64)
    roles = np.ones((len(lessons), n, len(Role)), bool)
    choices = np.ones((len(lessons), len(_SIZES), max(_SIZES)), bool)
    spans = [(row, *span) for row, lesson in enumerate(lessons) for span in lesson.senses]
    members = np.zeros((len(spans), len(lessons), n), np.float32)
    for number, (row, positions, _) in enumerate(spans):
        members[number, row, list(positions)] = 1 / len(positions)
    for row, lesson in enumerate(lessons):
        length = len(lesson.tokens.ids)
        ids[row, :length], shapes[row, :length] = lesson.tokens.ids, lesson.tokens.shapes
        present[row, :length] = 1
        for labels, rights in ((roles[row], lesson.roles), (choices[row], lesson.choices)):
            for position, right in enumerate(rights):
                if right is not None:
                    labels[position] = False
                    labels[position, list(right)] = True
    hidden = np.random.default_rng(seed).random(ids.shape) < BLANKED
    ids[hidden & (members.sum(0) == 0) & (np.arange(n) > 0)] = blank
    arrays = {"ids": ids, "shapes": shapes, "present": present, "roles": roles, "choices": choices}
    arrays["members"] = members.reshape(len(spans), len(lessons) * n)
    arrays["senses"] = np.array([sense for *_, sense in spans], np.int64)
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def frame_loss(network: FrameNetwork, words: nn.Embedding, batch: dict[str, Tensor]) -> Tensor:
    """Summed over the batch's questions."""
    embedded, device = words(batch["ids"]), network.shapes.weight.device
    given = {name: array.to(device) for name, array in batch.items()}
    bias = (1 - given["present"][:, None, None, :]) * MASKED
    roles, senses, choices = network(embedded.to(device), given["shapes"], bias)
    loss = _surprise(roles, given["roles"]) / 3
    for number, own in enumerate(choices.split(_SIZES, 1)):
        loss = loss + _surprise(own, given["choices"][:, number, : own.shape[1]])
    pooled = (given["members"] @ senses.flatten(0, 1)).float()
    return loss + nn.functional.cross_entropy(pooled, given["senses"], reduction="sum")


def _surprise(logits: Tensor, right: Tensor) -> Tensor:
    logits = logits.float()
    return (logits.logsumexp(-1) - logits.masked_fill(~right, MASKED).logsumexp(-1)).sum()
