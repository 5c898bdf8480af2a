"""A BERT encoder that takes added embeddings and an attention bias.

transformers supplies the pretrained weights. The layers are our own because table structure
enters the attention scores, dropout is slow on a CPU, and the exported graph must keep each
weight under its own name so that training can load it back.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from crossfoot.errors import CrossfootError

MASKED = -1e4
"""Added to a score to rule it out. Finite, so that a fully masked row gives no NaN."""


@dataclass(frozen=True)
class Shape:
    vocabulary: int
    positions: int
    width: int
    heads: int
    layers: int
    inner: int


class Dense(nn.Module):
    """A linear layer whose weight is stored (in, out), as ONNX multiplies it."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(inputs, outputs) * (3 * inputs) ** -0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, x: Tensor) -> Tensor:
        if self.training:  # fused, and under autocast the bias does not promote to float32
            return functional.linear(x, self.weight.T, self.bias)
        return x @ self.weight + self.bias


def perceptron(inputs: int, inner: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(Dense(inputs, inner), nn.GELU(), Dense(inner, outputs))


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.size = heads, width // heads
        self.query, self.key, self.value, self.output = (Dense(width, width) for _ in range(4))

    def forward(self, x: Tensor, memory: Tensor, bias: Tensor | None) -> Tensor:
        # x: (batch, n, width); memory: (batch or 1, m, width); bias: (batch, heads, n, m)
        return self.over(x, self.key(memory), self.value(memory), bias)

    def over(self, x: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None = None) -> Tensor:
        query = self._split(self.query(x)) * self.size**-0.5
        scores = query @ self._split(keys).transpose(2, 3)
        weights = (scores if bias is None else scores + bias.to(scores.dtype)).softmax(-1)
        mixed = weights @ self._split(values)
        return self.output.forward(mixed.transpose(1, 2).flatten(2))

    def _split(self, x: Tensor) -> Tensor:
        return x.reshape(x.shape[0], -1, self.heads, self.size).transpose(1, 2)


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.attention = Attention(shape.width, shape.heads)
        self.attention_norm = nn.LayerNorm(shape.width, eps=1e-12)
        self.feed = perceptron(shape.width, shape.inner, shape.width)
        self.feed_norm = nn.LayerNorm(shape.width, eps=1e-12)

    def forward(self, x: Tensor, bias: Tensor | None) -> Tensor:
        return self.after(x, self.attention(x, x, bias))

    def after(self, x: Tensor, attended: Tensor) -> Tensor:
        x = self.attention_norm(x + attended)
        return self.feed_norm.forward(x + self.feed(x))


class Encoder(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.words = nn.Embedding(shape.vocabulary, shape.width).requires_grad_(False)
        self.positions = nn.Embedding(shape.positions, shape.width)
        self.norm = nn.LayerNorm(shape.width, eps=1e-12)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))

    def forward(
        self,
        tokens: Tensor,
        added: Tensor | None = None,
        bias: Tensor | None = None,
        resting: int = 0,
    ) -> Tensor:
        """The first `resting` layers learn nothing from this pass, which saves their gradients."""
        # tokens: (batch, n) -> (batch, n, width)
        x = self.words(tokens) + self.positions(torch.arange(tokens.shape[1], device=tokens.device))
        states: Tensor = self.norm(x if added is None else x + added)
        for layer in self.layers[:resting]:
            with torch.no_grad():
                states = layer(states, bias)
        for layer in self.layers[resting:]:
            states = layer(states, bias)
        return states


_LAYER_NAMES = {
    "attention.query": "attention.self.query",
    "attention.key": "attention.self.key",
    "attention.value": "attention.self.value",
    "attention.output": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "feed.0": "intermediate.dense",
    "feed.2": "output.dense",
    "feed_norm": "output.LayerNorm",
}


def pretrained(name: str) -> Encoder:
    """The BERT-architecture encoder of that Hugging Face name or folder."""
    from transformers import AutoModel

    try:
        base = AutoModel.from_pretrained(name, use_safetensors=True)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise CrossfootError(f"Cannot load the base encoder {name}: {cause}") from error
    config, theirs = base.config, base.state_dict()
    if config.model_type != "bert":
        raise CrossfootError(f"{name} is a {config.model_type} model. Choose a BERT encoder.")
    shape = Shape(
        vocabulary=config.vocab_size,
        positions=config.max_position_embeddings,
        width=config.hidden_size,
        heads=config.num_attention_heads,
        layers=config.num_hidden_layers,
        inner=config.intermediate_size,
    )
    ours = {
        "words.weight": theirs["embeddings.word_embeddings.weight"],
        "positions.weight": theirs["embeddings.position_embeddings.weight"]
        + theirs["embeddings.token_type_embeddings.weight"][0],
        "norm.weight": theirs["embeddings.LayerNorm.weight"],
        "norm.bias": theirs["embeddings.LayerNorm.bias"],
    }
    for index in range(shape.layers):
        for our_name, their_name in _LAYER_NAMES.items():
            for part in ("weight", "bias"):
                tensor = theirs[f"encoder.layer.{index}.{their_name}.{part}"]
                ours[f"layers.{index}.{our_name}.{part}"] = tensor.t()
    encoder = Encoder(shape)
    encoder.load_state_dict(ours)
    return encoder
