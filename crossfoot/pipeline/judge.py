"""The one fitted model that ranks a question's readings and gives each its confidence.

The readings compete with each other and with "none of them", so their confidences add up to less
than 1. It is a small network, kept as plain numbers in the model's manifest.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crossfoot.modeling.graph import Floats
from crossfoot.modeling.products import product


@dataclass(frozen=True)
class Judge:
    features: Sequence[str]
    hidden: Sequence[Sequence[float]]
    """(features + 1, units), the last row being the biases."""
    output: Sequence[float]
    """(features + units + 1,)"""
    threshold: float
    """The default `min_confidence`."""

    def confidences(self, readings: Sequence[Mapping[str, float]]) -> list[float]:
        if not readings:
            return []
        given = np.array(
            [[*(each.get(name, 0) for name in self.features), 1] for each in readings], np.float32
        )
        hidden, output = self._arrays
        scores = product(np.concatenate([np.tanh(product(given, hidden)), given], 1), output)
        return list(map(float, np.exp(scores - np.logaddexp.reduce([0.0, *scores]))))

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats]:
        return np.array(self.hidden, np.float32), np.array(self.output, np.float32)
