"""The tagger in torch, as `facts.tagger` runs it in numpy, and its loss."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from crossfoot.facts import tagger
from crossfoot.facts.features import FIGURE_SLOTS, LINE_SLOTS
from crossfoot.training.tagger_data import UNSAID, Ints, Items

WIDTH, HIDDEN = 64, 320
WORD_DROPOUT = 0.12
UNTAGGED = {"lines": 0.1, "figures": 0.3}
"""How firmly an untagged figure is taught to be of no known concept. Some of them are."""
_FLAGS = {
    "wide": tagger.WIDE,
    "balance": tagger.BALANCE,
    "flipped": tagger.FLIPPED,
    "forecast": tagger.FORECAST,
    "primary": tagger.PRIMARY,
}


class Network(nn.Module):
    def __init__(self, hashes: int, concepts: int) -> None:
        super().__init__()
        self.vectors = nn.Embedding(hashes + 1, WIDTH, padding_idx=hashes, sparse=True)
        self.vectors.weight.data.mul_(0.05)
        self.lines = nn.Linear(len(LINE_SLOTS) * WIDTH, HIDDEN)
        self.figures = nn.Linear(len(FIGURE_SLOTS) * WIDTH, HIDDEN)
        self.out = nn.Linear(HIDDEN, tagger.OTHER + 1 + concepts)

    def forward(self, items: Items, slots: Ints, layer: str) -> Tensor:
        """`slots` is [items, slots] of groups. Gives [items, outputs]."""
        groups, at = np.unique(slots, return_inverse=True)
        members, group_sizes = items.groups.take(groups)
        texts, members = np.unique(members, return_inverse=True)
        words, text_sizes = items.texts.take(texts)
        rows, words = np.unique(words, return_inverse=True)
        dropout = WORD_DROPOUT if self.training else 0.0
        pooled = _pooled(self.vectors(torch.from_numpy(rows)), words, text_sizes, dropout)
        pooled = _pooled(pooled, members, group_sizes, dropout / 2)
        inputs = functional.embedding(torch.from_numpy(at.reshape(slots.shape)), pooled).flatten(1)
        hidden = functional.relu(getattr(self, layer)(inputs))
        if self.training:
            hidden = hidden * (torch.rand_like(hidden) > 0.15) / 0.85
        outputs: Tensor = self.out(hidden)
        return outputs

    def arrays(self, hashes: NDArray[np.uint32]) -> dict[str, NDArray[Any]]:
        """Each vector as bytes with a step of its own, and the rest in half precision."""
        arrays = {name: each.numpy() for name, each in self.state_dict().items()}
        vectors = arrays.pop("vectors.weight")[:-1]
        steps = (np.abs(vectors).max(1) / 127 + 1e-6).astype(np.float16)
        rounded = np.round(vectors / steps[:, None]).clip(-127, 127).astype(np.int8)
        halves = {name: each.astype(np.float16) for name, each in arrays.items()}
        return {**halves, "hashes": hashes, "steps": steps, "vectors": rounded}


def _pooled(vectors: Tensor, members: Ints, sizes: Ints, dropout: float) -> Tensor:
    weights = torch.from_numpy(np.repeat(np.maximum(sizes, 1) ** -0.5, sizes)).float()
    offsets = torch.from_numpy(np.cumsum(sizes) - sizes)
    return functional.embedding_bag(
        torch.from_numpy(members),
        vectors,
        offsets,
        mode="sum",
        per_sample_weights=functional.dropout(weights, dropout),
    )


def loss_of(outputs: Tensor, items: Items, chosen: Ints, layer: str) -> Tensor:
    """Cross entropy for all that a label says, and for an untagged line what it cannot be."""
    targets = {name: torch.from_numpy(each[chosen]) for name, each in items.targets.items()}
    logs = outputs[:, tagger.OTHER :].log_softmax(1)
    loss = sum(_picked(logs, targets[name]) / 2 for name in ("concept", "second"))
    for name, span in (("kind", tagger.KINDS), ("quantity", tagger.QUANTITIES)):
        loss = loss + _picked(outputs[:, span].log_softmax(1), targets[name]) / 2
    for name, column in _FLAGS.items():
        said = (targets[name] != UNSAID).float()
        loss = loss + functional.binary_cross_entropy_with_logits(
            outputs[:, column], targets[name].float() * said, said, reduction="sum"
        )
    untagged = (targets["concept"] == UNSAID) & (targets["forecast"] != 1)
    firmness = torch.where(torch.from_numpy(items.ratio[chosen]), 0.5, UNTAGGED[layer])
    loss = loss - (logs[:, 0] * firmness)[untagged].sum()
    if layer == "lines":
        stated = torch.from_numpy(items.stated[items.report[chosen]])[untagged]
        rival = (logs[untagged].exp() * stated).sum(1) * outputs[untagged, tagger.WIDE].sigmoid()
        loss = loss - torch.log1p(-0.98 * rival).sum()
    mean: Tensor = loss / len(chosen)
    return mean


def _picked(logs: Tensor, targets: Tensor) -> Tensor:
    return functional.nll_loss(logs, targets, ignore_index=UNSAID, reduction="sum")
