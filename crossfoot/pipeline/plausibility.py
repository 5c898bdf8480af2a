"""Reweighs the generator's readings by how well each fits the question.

The factors are rounded from a log-linear fit on training and synthetic questions.
"""

import math

from crossfoot.executor.trace import Trace
from crossfoot.pipeline.checks import Review

FACTORS = {
    "conflict": 0.05,
    "stray_periods": 0.4,
    "unused_years": 0.1,
    "mixed_lengths": 0.4,
    "skips_latest": 0.6,
    "uncovered": 0.02,
    "lost_term": 0.5,
    "unasked": 0.5,
    "wrong_kind": 0.02,
    "trivial": 0.05,
    "unlike": 0.05,
    "no_quotient": 0.6,
    "unasked_quotient": 0.4,
    "over_the_whole": 0.07,
    "no_difference": 0.3,
}
"""What is left of a reading's probability when that signal is 1."""
WARNED = 0.25
LENGTH = 0.8
"""Beam search favours short programs. The steps times the figures, to this power, offset that."""


def plausibility(trace: Trace, review: Review) -> float:
    signals = review.signals._asdict() | review.oddities._asdict()
    size = min(len(trace.steps), 4) * min(max(len(trace.sources), 1), 4)
    fit = math.prod(factor ** signals[name] for name, factor in FACTORS.items())
    return float(fit * size**LENGTH * (WARNED if trace.notes else 1))
