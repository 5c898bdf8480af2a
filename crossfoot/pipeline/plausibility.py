"""Reweighs the generator's readings by how well each fits the question.

The factors are set by judgement, guided by a log-linear fit on training and synthetic questions,
and checked on the dev sets.
"""

import math
from collections.abc import Mapping
from statistics import geometric_mean

from crossfoot.executor.trace import Trace
from crossfoot.grammar.syntax import Reference
from crossfoot.pipeline.checks import Review

FACTORS = {
    "conflict": 0.05,
    "stray_periods": 0.4,
    "unused_years": 0.1,
    "mixed_lengths": 0.4,
    "skips_latest": 0.6,
    "uncovered": 0.02,
    "lost_term": 0.5,
    "unasked": 0.35,
    "wrong_kind": 0.02,
    "trivial": 0.05,
    "unlike": 0.05,
    "squared": 0.03,
    "no_quotient": 0.6,
    "unasked_quotient": 0.4,
    "over_the_whole": 0.05,
    "no_difference": 0.3,
    "no_sum": 0.3,
    "unasked_sum": 0.7,
    "no_projection": 0.3,
    "by_a_percentage": 0.15,
    "echo": 0.03,
    "crossed": 0.4,
    "two_tables": 0.3,
    "backwards": 0.6,
    "counted_twice": 0.1,
    "odd_base": 0.5,
    "part_of_a_range": 0.1,
    "whole_and_part": 0.2,
}
"""What is left of a reading's probability when that signal is 1."""
WARNED = 0.25
LENGTH = 1.1
"""Beam search favours short programs. The steps times the figures, to this power, offset that."""
SUPPORT = 0.7
UNRETRIEVED = 0.005


def plausibility(trace: Trace, review: Review) -> float:
    signals = review.every_signal
    fit = math.prod(factor ** signals[name] for name, factor in FACTORS.items())
    size = min(len(trace.steps), 4) * min(max(len(trace.sources), 1), 4)
    return float(fit * size**LENGTH * (WARNED if trace.notes else 1))


def support(trace: Trace, retrieval: Mapping[Reference, float]) -> float:
    """The retriever's second opinion on the figures that a reading uses."""
    found = [retrieval.get(source.reference, 0.0) + UNRETRIEVED for source in trace.sources]
    return float(geometric_mean(found or [UNRETRIEVED]) ** SUPPORT)
