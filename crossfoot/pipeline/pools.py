"""Readings that give one result, and the signals from which their confidence is computed."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from crossfoot.executor.trace import Trace
from crossfoot.grammar.syntax import Reference, TextRef
from crossfoot.pipeline.checks import Review, Signals
from crossfoot.pipeline.confidence import logit
from crossfoot.pipeline.plausibility import FACTORS, plausibility
from crossfoot.question.analysis import Question

WARNINGS = {
    name: math.log(FACTORS.get(name, 1))
    for name in (*Signals._fields, *FACTORS, "warned", "declining", "lacking")
}
"""The signals that must never raise the confidence, each with its weight before any fitting."""
_ROUNDING = 0.002
_CERTAIN = 0.99


@dataclass(eq=False)
class Pool:
    """Led by the likeliest of its programs."""

    trace: Trace
    review: Review
    note: str | None
    """Of the formula that it came from, if any."""
    support: float
    probability: float = 0.0

    @property
    def weight(self) -> float:
        return self.probability * self.support * plausibility(self.trace, self.review)

    @property
    def rank(self) -> tuple[bool, float]:
        """No rule overturns what the generator is certain of, such as a taught correction."""
        return self.probability >= _CERTAIN, self.weight


def result_of(trace: Trace) -> Hashable:
    """Equal for the same amount, in whatever scale it is printed."""
    if isinstance(trace.value, Fraction):
        return "amount", trace.value * (trace.scale or 1)
    return trace.value


def signals(
    pool: Pool, pools: Sequence[Pool], question: Question, retrieval: Mapping[Reference, float]
) -> dict[str, float]:
    trace, found = pool.trace, pool.review.signals
    total = sum(other.weight for other in pools) or 1.0
    akin = [other for other in pools if _is_akin(trace, other.trace)]
    rival = max((other.probability for other in pools if other not in akin), default=0.0)
    least_likely = min((retrieval.get(s.reference, 0.0) for s in trace.sources), default=0.0)
    is_dated = bool(question.periods) and not (found.stray_periods or found.unverified_periods)
    is_named = not (found.uncovered or found.unasked)
    return {
        "bias": 1.0,
        "probability": logit(pool.probability),
        "share": logit(pool.weight / total),
        "akin": logit(sum(other.weight for other in akin) / total),
        "found": logit(sum(other.probability for other in pools)),
        "rival": math.sqrt(rival),
        "retrieval": logit(pool.probability if pool.note else least_likely),
        "support": math.log(pool.support),
        "steps": 0.0 if pool.note else math.log(len(trace.steps)),
        "operands": 0.0 if pool.note else math.log(max(len(trace.sources), 1)),
        "in_prose": float(any(isinstance(s.reference, TextRef) for s in trace.sources)),
        "is_number": float(isinstance(trace.value, Fraction)),
        "dated": float(is_dated),
        "named": float(is_named),
        "dated_and_named": float(is_dated and is_named),
        "words": math.log(1 + pool.review.wording.asked),
        "warned": float(bool(trace.notes)),
        **pool.review.every_signal,
    }


def _is_akin(one: Trace, other: Trace) -> bool:
    """The same but for rounding or sign, as "$206.8 million" in prose is to its table's figure."""
    if not (isinstance(one.value, Fraction) and isinstance(other.value, Fraction)):
        return one.value == other.value
    sizes = abs(one.value * (one.scale or 1)), abs(other.value * (other.scale or 1))
    return max(sizes) - min(sizes) <= Fraction(_ROUNDING) * max(sizes)
