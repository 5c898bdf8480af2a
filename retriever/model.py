"""The retriever in torch: a dual encoder, and a small scorer over its similarities."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from crossfoot.modeling.encoder import MASKED, Dense, Encoder, Layer, perceptron
from crossfoot.retriever.candidates import SIGNALS

WIDTH = 96
KIND = 24
"""The size of what the scorer makes of the question as a whole."""


class TextEncoder(nn.Module):
    """One encoder for both sides: questions, and headers or sentences."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(
        self, tokens: Tensor, positions: Tensor, batches: Tensor, spelled: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The states of `packed` texts; and the word vectors of `spelled`, for the frame.

        Nothing is padded, so no state depends on the texts beside it.
        """
        encoder, mix = self.encoder, torch.jit.script_if_tracing(_mixed)  # to keep its loop
        x = encoder.norm(encoder.words(tokens) + encoder.positions(positions))
        for layer in encoder.layers:
            assert isinstance(layer, Layer)
            own = layer.attention
            query, keys, values = (
                part(x).reshape(-1, own.heads, own.size) for part in (own.query, own.key, own.value)
            )
            mixed = mix(query, keys, values, batches, own.size**-0.5)
            x = layer.after(x, own.output(mixed.reshape(-1, encoder.shape.width)))
        return x, encoder.words(spelled)

    def padded(self, tokens: Tensor, present: Tensor) -> Tensor:
        # tokens, present: (batch, n) -> unit vectors (batch, width)
        states = self.encoder(tokens, bias=(1 - present[:, None, None, :]) * MASKED)
        return functional.normalize((states * present[..., None]).sum(1))


def _mixed(query: Tensor, keys: Tensor, values: Tensor, batches: Tensor, scale: float) -> Tensor:
    """Attention within each text. All but `batches` are (tokens, heads, size)."""
    mixed, heads, size = query[:0], query.shape[1], query.shape[2]
    for number in range(batches.shape[0]):
        batch = batches[number]
        start, end, shape = int(batch[0]), int(batch[1]), [-1, int(batch[2]), heads, size]
        asking = query[start:end].reshape(shape).transpose(1, 2) * scale
        weights = (asking @ keys[start:end].reshape(shape).permute(0, 2, 3, 1)).softmax(-1)
        own = weights @ values[start:end].reshape(shape).transpose(1, 2)
        mixed = torch.cat([mixed, own.transpose(1, 2).reshape(-1, heads, size)])
    return mixed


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
