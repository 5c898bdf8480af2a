from random import Random

import pytest

from crossfoot.evaluation.calibration import calibration_error, fit_weights, threshold_for
from crossfoot.pipeline.confidence import Calibration


def test_the_fit_recovers_a_rate_and_no_warning_raises_it():
    random = Random(0)
    signals = [{"bias": 1.0, "misleading": float(n % 2), "unseen": 0.0} for n in range(4000)]
    right = [random.random() < (0.9 if each["misleading"] else 0.7) for each in signals]
    weights = fit_weights(signals, right, {"misleading": -1.0, "unseen": -3.0})
    assert "misleading" not in weights
    assert weights["unseen"] == -3
    assert Calibration(weights).confidence(signals[0]) == pytest.approx(0.8, abs=0.02)


def test_the_threshold_and_the_error_of_a_case_worked_by_hand():
    judged = [(0.95, True), (0.85, True), (0.85, False), (0.25, False)]
    assert threshold_for(judged, 0.9) == 0.85
    assert calibration_error(judged) == pytest.approx((0.05 + 0.7 + 0.25) / 4)
