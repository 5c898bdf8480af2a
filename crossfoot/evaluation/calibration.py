"""Measures how well the confidence foretells being right."""

from collections.abc import Sequence

import numpy as np

BINS = 10

Judged = Sequence[tuple[float, bool]]
"""For each best guess, its confidence and whether it was right."""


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
