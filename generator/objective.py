"""The generator's loss: lambda * program loss + (1 - lambda) * the MGCC terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from crossfoot.generator.inputs import Header, ModelInput, Pointer, Tie
from crossfoot.generator.model import Decoder, EvidenceEncoder
from crossfoot.generator.symbols import SYMBOLS
from crossfoot.generator.target import Target
from crossfoot.grammar.syntax import CellRef, Number
from crossfoot.modeling import contrast
from crossfoot.modeling.contrast import Contrast, Description, Name, Part, Term
from crossfoot.modeling.encoder import MASKED

BLANKED = 0.04
"""The share of tokens hidden in training: the only noise, since dropout is slow on a CPU."""
OPERAND_WEIGHT = 0.2
SHALLOW = 0.5
"""The share of batches from which only the upper half of the encoder learns: a third quicker."""

Lesson = tuple[ModelInput, Target]


@dataclass(frozen=True)
class Batch:
    arrays: dict[str, Tensor]
    terms: Sequence[Term]
    is_shallow: bool = False


def padded_length(length: int, step: int = 8) -> int:
    """Few distinct shapes keep the CPU's cache of compiled kernels small."""
    return -(-length // step) * step


def collate(lessons: Sequence[Lesson], terms: Sequence[str], blank: int, random: Random) -> Batch:
    inputs, targets = zip(*lessons, strict=True)
    n = padded_length(max(len(given.tokens) for given in inputs))
    p = padded_length(max(len(given.pointers) for given in inputs) or 1, 16)
    length, choices = padded_length(max(len(t.chosen) for t in targets), 4), len(SYMBOLS) + p
    tokens = _stack([given.tokens for given in inputs], n)
    tokens[np.random.default_rng(random.getrandbits(32)).random(tokens.shape) < BLANKED] = blank
    is_shallow = random.random() < SHALLOW
    sampled = [
        term
        for number, lesson in enumerate(lessons)
        for term in contrast.sample(number, *_sides(*lesson), terms, random)
    ]
    items = contrast.items_of(sampled)
    members = np.zeros((padded_length(len(items), 64), len(lessons), n), np.float32)
    for row, (number, item) in enumerate(items):
        positions = [position for name in item for part in name for position in part.tokens]
        members[row, number, positions] = 1 / max(len(positions), 1)
    question = np.zeros((len(lessons), 1, n), np.float32)
    for number, given in enumerate(inputs):
        question[number, 0, given.question] = 1 / max(len(given.question), 1)
    arrays = {
        "tokens": tokens,
        "features": _stack([given.features for given in inputs], n),
        "ties": _stack([given.ties for given in inputs], n, n, fill=Tie.PADDING),
        "views": _stack([given.views() for given in inputs], p, None, n),
        "is_pointer": _stack([np.ones(len(given.pointers), bool) for given in inputs], p),
        "supporting": _stack([t.supporting for t in targets], p),
        "chosen": _stack([t.chosen for t in targets], length),
        "links": _stack([t.links for t in targets], length, choices),
        "allowed": _stack([t.allowed for t in targets], length, choices),
        "right": _stack([t.right for t in targets], length, choices),
        "question": question,
        "members": members.reshape(len(members), len(lessons) * n),
    }
    tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
    return Batch(tensors, sampled, is_shallow)


def _stack(arrays: Sequence[NDArray[Any]], *sizes: int | None, fill: int = 0) -> NDArray[Any]:
    shape = [*sizes, *[None] * arrays[0].ndim][: arrays[0].ndim]
    full = [size or own for size, own in zip(shape, arrays[0].shape, strict=True)]
    stacked = np.full((len(arrays), *full), fill, arrays[0].dtype)
    for number, array in enumerate(arrays):
        stacked[number][tuple(map(slice, array.shape))] = array
    return stacked


def _sides(given: ModelInput, target: Target) -> tuple[list[Description], list[Description]]:
    """The supporting cells, and the distracting ones."""
    supporting: list[Description] = []
    distracting: list[Description] = []
    for pointer, used in zip(given.pointers, target.supporting, strict=False):
        if not isinstance(pointer.operand, Number):
            (supporting if used else distracting).append(describe(pointer))
    return supporting, distracting


def describe(pointer: Pointer) -> Description:
    """A figure in prose has the words beside it for a row name, and no column."""

    def name(headers: Sequence[Header]) -> Name:
        return tuple(Part(text, tokens) for text, tokens in headers)

    row = pointer.row if isinstance(pointer.operand, CellRef) else pointer.row[-1:]
    return Description(name(row), name(pointer.column), name([pointer.own]))


class Objective(nn.Module):
    def __init__(
        self, encoder: EvidenceEncoder, decoder: Decoder, mgcc: Contrast, program_weight: float
    ) -> None:
        super().__init__()
        self.encoder, self.decoder, self.mgcc = encoder, decoder, mgcc
        self.program_weight = program_weight

    def forward(self, batch: Batch) -> Tensor:
        """Summed over the batch's examples."""
        given = {
            name: array.to(self.decoder.symbols.device) for name, array in batch.arrays.items()
        }
        resting = batch.is_shallow * self.encoder.encoder.shape.layers // 2
        memory, pointers, states = self.encoder.encode(
            given["tokens"], given["features"], given["ties"], given["views"], resting
        )
        padding = (given["ties"][:, None, :1] == Tie.PADDING.value) * MASKED
        logits = self.decoder.at_once(memory, pointers, given["chosen"], given["links"], padding)
        everything = logits.masked_fill(~given["allowed"], MASKED).logsumexp(2)
        right = logits.masked_fill(~given["right"], MASKED).logsumexp(2)
        operands = functional.binary_cross_entropy_with_logits(
            self.decoder.is_operand(pointers)[..., 0].float(),
            given["supporting"].float(),
            given["is_pointer"].float(),
            reduction="sum",
        )
        # At a padded position nothing is allowed or right, and the two terms cancel.
        loss: Tensor = self.program_weight * (
            (everything - right).sum() + OPERAND_WEIGHT * operands
        )
        if not batch.terms:
            return loss
        count = sum(len(term.positives) + len(term.negatives) for term in batch.terms)
        items = (given["members"] @ states.flatten(0, 1))[:count]
        terms = self.mgcc.forward((given["question"] @ states)[:, 0], items, batch.terms)
        return loss + (1 - self.program_weight) * terms
