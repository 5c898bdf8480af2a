"""The generator in torch: a pretrained encoder told of table structure, and a pointer decoder."""

import torch
from torch import Tensor, nn

from crossfoot.generator.choices import LINKS
from crossfoot.generator.decoding import CACHED
from crossfoot.generator.features import OFFSETS
from crossfoot.generator.inputs import VIEWS, Tie
from crossfoot.generator.symbols import MAX_LENGTH, SYMBOLS
from crossfoot.modeling.encoder import MASKED, Attention, Dense, Encoder, perceptron

HEADS = 8
LAYERS = CACHED // 2
TIE_GAIN = 10
"""Tie biases are stored divided by this, so that Adam's small steps move them far enough."""


class EvidenceEncoder(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        width, heads = encoder.shape.width, encoder.shape.heads
        inner = decoder_width(width)
        self.features = nn.Parameter(torch.randn(OFFSETS[-1], width) * 0.002)
        ties = torch.zeros(len(Tie), heads)
        # A placeholder means nothing until it reads its headers, so it starts out looking at them.
        ties[Tie.TO_ROW_HEADER, 0::2] = ties[Tie.TO_COLUMN_HEADER, 1::2] = 2.0
        ties[Tie.WORD] = 1.0
        self.ties = nn.Parameter(ties / TIE_GAIN)
        self.memory = nn.Sequential(Dense(width, inner), nn.LayerNorm(inner))
        self.feature_norm = nn.LayerNorm(width)
        self.pointer = nn.Sequential(perceptron((VIEWS + 1) * width, width, inner))
        self.pointer.append(nn.LayerNorm(inner))

    def forward(
        self, tokens: Tensor, features: Tensor, ties: Tensor, views: Tensor
    ) -> tuple[Tensor, Tensor]:
        memory, pointers, _ = self.encode(tokens, features, ties, views)
        return memory, pointers

    def encode(
        self, tokens: Tensor, features: Tensor, ties: Tensor, views: Tensor, resting: int = 0
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The decoder's memory, its pointers, and the token states that MGCC contrasts."""
        # tokens: (batch, n); features: (batch, n, f); ties: (batch, n, n)
        # views: (batch, pointers, VIEWS, n)
        added = _look_up(self.features, features) if self.training else self.features[features]
        added = added if self.training else added.sum(2)
        bias = _look_up(self.ties, ties[..., None]) if self.training else self.ties[ties]
        bias = bias * TIE_GAIN + (ties == Tie.PADDING.value)[..., None].to(bias.dtype) * MASKED
        states = self.encoder(tokens, added, bias.permute(0, 3, 1, 2).contiguous(), resting)
        seen = (views.flatten(1, 2) @ states).reshape(views.shape[0], views.shape[1], -1)
        own_features = self.feature_norm(views[:, :, 0] @ added)
        return self.memory(states), self.pointer(torch.cat([seen, own_features], 2)), states


def _look_up(table: Tensor, rows: Tensor) -> Tensor:
    """The sum of `table[rows]` over the last axis, as a product: its gradient is far quicker."""
    chosen = torch.zeros(*rows.shape[:-1], len(table), device=table.device).scatter_(-1, rows, 1.0)
    return chosen @ table


def decoder_width(encoder_width: int) -> int:
    return min(encoder_width, 256)


class _DecoderLayer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.own, self.cross = Attention(width, HEADS), Attention(width, HEADS)
        self.feed = perceptron(width, 3 * width, width)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(3))

    def forward(self, x: Tensor, causal: Tensor, memory: Tensor, padding: Tensor | None) -> Tensor:
        normed = self.norms[0](x)
        x = x + self.own(normed, normed, causal)
        x = x + self.cross(self.norms[1](x), memory, padding)
        states: Tensor = x + self.feed(self.norms[2](x))
        return states


class Decoder(nn.Module):
    def __init__(self, encoder_width: int) -> None:
        super().__init__()
        width = decoder_width(encoder_width)
        self.symbols = nn.Parameter(torch.randn(len(SYMBOLS), width) * 0.5)
        self.positions = nn.Embedding(MAX_LENGTH, width)
        nn.init.normal_(self.positions.weight, std=0.5)
        self.layers = nn.ModuleList(_DecoderLayer(width) for _ in range(LAYERS))
        self.norm = nn.LayerNorm(width)
        self.query, self.link = Dense(width, width), Dense(width, LINKS)
        self.is_operand = Dense(width, 1)
        self._sharpness = 2 * width**-0.5

    def forward(
        self,
        memory: Tensor,
        pointers: Tensor,
        chosen: Tensor,
        links: Tensor,
        read: Tensor,
        written: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """One step of a search: logits (beams, 1, choices), and both caches with what is new.

        They hold each layer's keys and values: `read` of the memory before the part that is
        given, and `written` of all that was chosen but the last.
        """
        # memory: (1, m, width); pointers: (1, p, width); chosen: (beams, length)
        # read: (1, n - m, CACHED, width); written: (beams, length - 1, CACHED, width)
        choices = self._choices(pointers)
        x = self._embedded(chosen, choices)[:, -1:]
        reads, writes = [], []
        for number, layer in enumerate(self.layers):
            assert isinstance(layer, _DecoderLayer)
            normed = layer.norms[0](x)
            writes += _extended(written, number, layer.own, normed)
            reads += _extended(read, number, layer.cross, memory)
            x = x + layer.own.over(normed, *writes[-2:])
            x = x + layer.cross.over(layer.norms[1](x), *reads[-2:])
            x = x + layer.feed(layer.norms[2](x))
        logits = self._logits(x, pointers, choices, links)
        return logits, torch.stack(reads, 2), torch.stack(writes, 2)

    def at_once(
        self,
        memory: Tensor,
        pointers: Tensor,
        chosen: Tensor,
        links: Tensor,
        padding: Tensor | None = None,
    ) -> Tensor:
        """Logits (batch, length, choices) for every position of known programs."""
        # memory: (batch, n, width); pointers: (batch, p, width); chosen: (batch, length)
        choices = self._choices(pointers)
        steps = torch.arange(chosen.shape[1], device=chosen.device)
        x, causal = self._embedded(chosen, choices), (steps[None] > steps[:, None]) * MASKED
        for layer in self.layers:
            x = layer(x, causal, memory, padding)
        return self._logits(x, pointers, choices, links)

    def _choices(self, pointers: Tensor) -> Tensor:
        symbols = self.symbols.expand(pointers.shape[0], -1, -1)
        return torch.cat([symbols, pointers.to(symbols.dtype)], 1)

    def _embedded(self, chosen: Tensor, choices: Tensor) -> Tensor:
        steps = torch.arange(chosen.shape[1], device=chosen.device)
        picked = chosen[..., None] == torch.arange(choices.shape[1], device=chosen.device)
        return picked.to(choices.dtype) @ choices + self.positions.forward(steps)

    def _logits(self, x: Tensor, pointers: Tensor, choices: Tensor, links: Tensor) -> Tensor:
        x = self.norm(x)
        nothing = torch.zeros_like(choices[:, : len(self.symbols), :1])
        prior = torch.cat([nothing, self.is_operand(pointers)], 1)
        logits: Tensor = (self.query(x) * self._sharpness) @ choices.transpose(1, 2)
        return logits.float() + self.link.forward(x).gather(2, links) + prior.transpose(1, 2)


def _extended(cache: Tensor, layer: int, attention: Attention, new: Tensor) -> list[Tensor]:
    made = attention.key(new), attention.value(new)
    return [torch.cat([cache[:, :, 2 * layer + n], own], 1) for n, own in enumerate(made)]
