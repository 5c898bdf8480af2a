"""The probability that a reading is right: a logistic function of a few signals."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Calibration:
    """Until it is fitted, the confidence is the generator's own probability."""

    weights: Mapping[str, float] = field(
        default_factory=lambda: {"probability": 1.0, "lacking": -3.0}
    )
    threshold: float = 0.8
    """The default `min_confidence`."""

    def confidence(self, signals: Mapping[str, float]) -> float:
        total = sum(weight * signals[name] for name, weight in self.weights.items())
        return 1 / (1 + math.exp(-total))


def logit(probability: float) -> float:
    bounded = min(max(probability, 1e-4), 1 - 1e-3)
    return math.log(bounded / (1 - bounded))
