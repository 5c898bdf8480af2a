"""Proposals that have been run, with those that reach one result pooled into one reading."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction

from crossfoot.document.model import Cell, Document
from crossfoot.executor import errors
from crossfoot.executor.trace import Trace
from crossfoot.grammar.errors import ProgramError
from crossfoot.pipeline.composing import Composed
from crossfoot.pipeline.executing import executed
from crossfoot.pipeline.objections import Review
from crossfoot.pipeline.proposals import Proposals
from crossfoot.question.frame import Frame
from crossfoot.question.task import Task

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
        if not (composed or reading or frame.question.periods):
            reading = _of_the_latest(trace, readings.values())
        if frame.excluded and not (composed or reading) and _is_composed(trace, readings.values()):
            continue  # Only the frame's program knows that a cost left out is added back.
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


def _of_the_latest(trace: Trace, readings: Iterable[Reading]) -> Reading | None:
    """With no period asked, the latest is meant. To read another is to agree on the line."""
    for reading in readings:
        review, own = reading.review, reading.trace.sources
        is_plain = reading.composed and review.frame.task == Task() and not review.objection
        if is_plain and len(own) == 1 and all(subject.sense for subject, _, _ in review.fits):
            facts = review.document.facts
            items = (each.item for each in (*own, *trace.sources))
            lines = {facts.line(item) if isinstance(item, Cell) else None for item in items}
            is_read = [step.operation for step in trace.steps] in (["lookup"], ["set"])
            return reading if is_read and len(lines - {None}) == len(lines) == 1 else None
    return None


def _is_composed(trace: Trace, readings: Iterable[Reading]) -> bool:
    """Whether the frame has a sound program on just the same figures."""
    items = {source.item for source in trace.sources}
    sound = (each for each in readings if each.composed and not each.review.objection)
    return any({source.item for source in each.trace.sources} == items for each in sound)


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
