"""Fits the confidence, and measures how well it foretells being right."""

from collections.abc import Mapping, Sequence

import numpy as np

RIDGE = 1.0
BINS = 10

Judged = Sequence[tuple[float, bool]]
"""For each best guess, its confidence and whether it was right."""


def fit_weights(
    signals: Sequence[Mapping[str, float]], right: Sequence[bool], warnings: Mapping[str, float]
) -> dict[str, float]:
    """Logistic regression, in which no warning raises the confidence.

    A warning's weight is drawn towards the one given, which it keeps if it is too rare to fit.
    """
    priors = {name: warnings.get(name, 0.0) for name in signals[0]}
    while True:
        weights = _newton(signals, right, priors)
        if not (raising := {name for name in weights if name in warnings and weights[name] > 0}):
            return weights
        priors = {name: prior for name, prior in priors.items() if name not in raising}


def _newton(
    signals: Sequence[Mapping[str, float]], right: Sequence[bool], priors: Mapping[str, float]
) -> dict[str, float]:
    x, y = np.array([[each[name] for name in priors] for each in signals]), np.array(right, float)
    weights, centre = np.zeros(len(priors)), np.array(list(priors.values()))
    for _ in range(25):
        p = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * (p * (1 - p))) @ x + RIDGE * np.eye(len(priors))
        weights -= np.linalg.solve(curvature, x.T @ (p - y) + RIDGE * (weights - centre))
    return {name: round(float(weight), 4) for name, weight in zip(priors, weights, strict=True)}


def precision_curve(judged: Judged) -> list[tuple[float, float, float]]:
    """Each threshold from the highest down, with the coverage and precision that it gives."""
    ordered = sorted(judged, reverse=True)
    hits = np.cumsum([right for _, right in ordered])
    return [
        (confidence, count / len(ordered), float(hits[count - 1]) / count)
        for count, (confidence, _) in enumerate(ordered, 1)
    ]


def threshold_for(judged: Judged, precision: float) -> float | None:
    """The lowest threshold at which that share of the answers is right."""
    enough = [threshold for threshold, _, share in precision_curve(judged) if share >= precision]
    return min(enough, default=None)


def calibration_error(judged: Judged) -> float:
    """The mean gap between confidence and accuracy, over ten bins of equal width."""
    confidence, right = np.array(judged, float).T
    bins = np.minimum((confidence * BINS).astype(int), BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(judged))
