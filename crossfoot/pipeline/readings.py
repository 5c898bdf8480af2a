"""Proposals that have been run, with those that reach one result pooled into one reading."""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction

from crossfoot.document.model import Document
from crossfoot.executor import errors
from crossfoot.executor.trace import Trace
from crossfoot.grammar.errors import ProgramError
from crossfoot.pipeline.composing import Composed
from crossfoot.pipeline.executing import executed
from crossfoot.pipeline.objections import Review
from crossfoot.pipeline.proposals import Proposals
from crossfoot.question.frame import Frame

MOST_READINGS = 10
_TELLING = (
    errors.EmptySetError,
    errors.ImpreciseError,
    errors.MissingFigureError,
    errors.MixedUnitsError,
    errors.RankError,
)


@dataclass(eq=False)
class Reading:
    """Shown by the first of its programs to which there is no objection."""

    review: Review
    generated: float = 0.0
    """The generator's probability for all the programs with this result."""
    composed: Composed | None = None
    order: int = 0
    """How many of the frame's programs came before its own."""

    @property
    def trace(self) -> Trace:
        return self.review.trace


def execute_all(
    proposals: Proposals, document: Document, frame: Frame
) -> tuple[list[Reading], str | None]:
    """Also why the frame's likeliest program has no value, if a user can mend that."""
    readings: dict[Hashable, Reading] = {}
    failure = None
    for order, proposal in enumerate(proposals.each):
        composed = proposal.composed
        own = composed.frame if composed else frame
        try:
            unit = composed.series[0].unit if composed else None
            trace = executed(proposal.program, document, own, unit)
        except _TELLING as error:
            if composed and own is frame and not order:
                failure = f"{error.cause[0].upper()}{error.cause[1:]}"
            continue
        except ProgramError:
            continue
        reading = readings.get(result_of(trace))
        if not reading and len(readings) < MOST_READINGS:
            review = Review(document, own, trace, composed)
            reading = readings[result_of(trace)] = Reading(review, 0.0, composed, order)
        elif reading and reading.review.objection:
            review = Review(document, own, trace, composed)
            if not review.objection:
                reading.review, reading.composed = review, composed
        if reading:
            reading.generated += proposal.generated
    return list(readings.values()), failure


def result_of(trace: Trace) -> Hashable:
    """Equal for the same amount, in whatever scale it is printed."""
    value, scale = trace.value, trace.scale or 1
    if isinstance(value, bool):
        # Two wrong programs agree on yes or no half the time, so that is no agreement.
        return value, frozenset(abs(source.item.value or 0) for source in trace.sources)
    if isinstance(value, Fraction):
        return "amount", value * scale
    members = [value] if isinstance(value, str) else value
    return frozenset(each * scale if isinstance(each, Fraction) else each for each in members)
