"""Runs a program in exact rationals, and keeps the workings.

>>> from crossfoot.grammar.parser import parse
>>> trace = run(parse("subtract(946, 811), divide(#0, 811)"))
>>> trace.value, trace.display
(Fraction(135, 811), '16.65%')
"""

from collections.abc import Sequence
from dataclasses import replace

from crossfoot.document.model import Document, Figure
from crossfoot.executor.binding import Binder, remarks
from crossfoot.executor.claims import check_claim
from crossfoot.executor.ranges import MAX_MEMBERS, too_many_members
from crossfoot.executor.sets import finished, run_on_sets
from crossfoot.executor.steps import calculate
from crossfoot.executor.trace import Bound, Trace, TracedStep
from crossfoot.grammar.check import check
from crossfoot.grammar.syntax import Program, Step


def run(
    program: Program,
    document: Document | None = None,
    *,
    strict: bool = False,
    given: Sequence[Figure] | None = None,
    by_period: bool = False,
) -> Trace:
    """Raises a `ProgramError` that names the step at fault.

    A literal is bound to the place that prints it, if there is just one; `strict` refuses one
    that is printed nowhere. With `given`, the figures of a question, literals take their units
    and scales from those instead. `by_period` asks for a time where several headers could label
    a result.
    """
    check(program)
    binder = Binder(document, strict, given)
    steps: list[TracedStep] = []
    members = 0
    for step in program.steps:
        steps.append(run_step(step, binder.bind(step, steps), steps, by_period))
        members += sum(len(b.members) for b in steps[-1].operands if isinstance(b.members, tuple))
        if members > MAX_MEMBERS:
            raise too_many_members(len(steps) - 1)
    steps[-1] = finished(steps[-1], steps[:-1])
    return Trace(program, tuple(steps), document)


def run_step(
    step: Step, operands: tuple[Bound, ...], earlier: Sequence[TracedStep], by_period: bool = False
) -> TracedStep:
    if step.operation == "equal":
        traced = check_claim(step, operands, earlier)
    elif found := _on_rows(step, operands, earlier):
        traced = found
    elif step.operation in ("set", "median") or any(b.members is not None for b in operands):
        traced = run_on_sets(step, operands, earlier, by_period)
    else:
        traced = calculate(step, operands, earlier, by_period)
    notes = remarks(step, operands)
    return replace(traced, notes=(*notes, *traced.notes)) if notes else traced


def _on_rows(
    step: Step, operands: tuple[Bound, ...], earlier: Sequence[TracedStep]
) -> TracedStep | None:
    if all(isinstance(bound.members, tuple | None) for bound in operands):
        return None
    from crossfoot.executor.columnar import run_on_rows

    return run_on_rows(step, operands, earlier)
