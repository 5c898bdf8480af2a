from random import Random

import pytest

from crossfoot.evaluation.calibration import calibration_error, threshold_for
from crossfoot.training.judging import Trial, fit_judge


def test_the_judge_recovers_the_rates_that_it_is_shown():
    random, rates, tried = Random(0), {0.0: 0.6, 1.0: 0.995}, []
    for number in range(1500):
        sure = float(number % 2)
        readings = [{"first": 0.0, "sure": sure}, {"first": 1.0, "sure": sure}]
        right = [False, random.random() < rates[sure]]
        tried.append(Trial("filings", number // 10, readings, right, [False, False]))
    judge, fared = fit_judge(tried)
    for sure, rate in rates.items():
        confidences = judge.confidences(tried[int(sure)].features)
        assert confidences == pytest.approx([0, rate], abs=0.04)
    given = [right for confidence, right in fared["filings"] if confidence >= judge.threshold]
    assert len(given) >= 700 and sum(given) >= 0.98 * len(given)
    assert calibration_error(fared["filings"]) < 0.03


def test_the_threshold_and_the_error_of_a_case_worked_by_hand():
    judged = [(0.95, True), (0.85, True), (0.85, False), (0.25, False)]
    assert threshold_for(judged, 0.9) == 0.85
    assert calibration_error(judged) == pytest.approx((0.05 + 0.7 + 0.25) / 4)
