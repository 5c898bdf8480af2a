"""The retriever in torch: a dual encoder, and a small scorer over its similarities."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from crossfoot.modeling.encoder import MASKED, Dense, Encoder, perceptron
from crossfoot.retriever.candidates import SIGNALS

WIDTH = 96
KIND = 24
"""The size of what the scorer makes of the question as a whole."""


class TextEncoder(nn.Module):
    """One encoder for both sides: questions, and headers or sentences."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """Unit vectors of texts of one length; and their word vectors, for the frame's network."""
        return functional.normalize(self.encoder(tokens).sum(1)), self.encoder.words(tokens)

    def padded(self, tokens: Tensor, present: Tensor) -> Tensor:
        # tokens, present: (batch, n) -> unit vectors (batch, width)
        states = self.encoder(tokens, bias=(1 - present[:, None, None, :]) * MASKED)
        return functional.normalize((states * present[..., None]).sum(1))


class Scorer(nn.Module):
    """Scores each candidate, knowing the best of its row, its column, its table and of all.

    A total is wanted because its neighbour matches; a match is weak because another is better.
    """

    def __init__(self, question_width: int) -> None:
        super().__init__()
        self.kind = Dense(question_width, KIND)
        self.alone = perceptron(sum(SIGNALS.values()) + KIND, WIDTH, WIDTH)
        self.attention = Dense(WIDTH, 4)
        self.together = perceptron(5 * WIDTH, WIDTH, WIDTH)
        self.score = Dense(WIDTH, 1)

    def forward(self, questions: Tensor, signals: Tensor, groups: Tensor) -> Tensor:
        # questions: (batch, width); signals: (n, signals) -> logits (n,)
        # groups: (n, 4), each below n: the row, column and table, then the question
        kind = self.kind(4 * questions)[groups[:, 3]]
        alone = self.alone(torch.cat([signals, kind], 1))
        weights = (8 * torch.tanh(self.attention(alone) / 8)).exp()
        pooled = [_pool(alone, weights[:, n : n + 1], groups[:, n]) for n in range(4)]
        states = alone + self.together(torch.cat([alone, *pooled], 1))
        return self.score.forward(functional.gelu(states))[:, 0] - 3


def _pool(states: Tensor, weights: Tensor, group: Tensor) -> Tensor:
    """For each candidate, the weighted mean of its group."""
    weighted = torch.cat([states * weights, weights], 1)
    sums = torch.zeros_like(weighted).scatter_add(0, group[:, None].expand_as(weighted), weighted)
    own = sums[group]
    return own[:, :-1] / own[:, -1:]
