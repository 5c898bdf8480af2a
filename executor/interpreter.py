"""Runs a program in exact rationals, and keeps the workings.

>>> from crossfoot.grammar.parser import parse
>>> trace = run(parse("subtract(946, 811), divide(#0, 811)"))
>>> trace.value, trace.display
(Fraction(135, 811), '16.65%')
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction

from crossfoot.document.model import Document, Figure
from crossfoot.executor.binding import Binder, remarks
from crossfoot.executor.errors import DivisionByZeroError, OutOfRangeError
from crossfoot.executor.labels import labels
from crossfoot.executor.trace import Bound, Trace, TracedStep
from crossfoot.executor.units import Quantity, cautions, measure
from crossfoot.grammar.check import check
from crossfoot.grammar.operations import OPERATIONS, Kind, Operation
from crossfoot.grammar.power import MAX_MAGNITUDE, PRECISION, Rounded, bounded
from crossfoot.grammar.syntax import Program, Step

_NO_FIGURE = Quantity(Fraction(0))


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
    for step in program.steps:
        steps.append(run_step(step, binder.bind(step, steps), steps, by_period))
    return Trace(program, tuple(steps), document)


def run_step(
    step: Step, operands: tuple[Bound, ...], earlier: Sequence[TracedStep], by_period: bool = False
) -> TracedStep:
    index, operation = len(earlier), OPERATIONS[step.operation]
    quantities = [bound.quantity or _NO_FIGURE for bound in operands]
    with _arithmetic(index):
        result = operation.function([quantity.value for quantity in quantities])
        number = _number(operation, quantities, result) if isinstance(result, Fraction) else None
    notes = remarks(step, operands) + cautions(operation.name, quantities)
    if type(result) is Rounded:
        notes.append(f"The power is rounded to {PRECISION} significant digits.")
    if not isinstance(result, tuple):
        return TracedStep(
            index, step, operands, number.value if number else result, number, tuple(notes)
        )
    if operation.gives is Kind.CONTENT:
        (only,) = operands
        return TracedStep(index, step, operands, only.value, only.quantity, tuple(notes))
    names = labels(operands, result, earlier, by_period)
    if operation.gives is Kind.LABEL and len(names) > 1:
        notes.append(f"{len(names)} operands tie, so all of them are named.")
    single = operation.gives is Kind.LABEL and len(names) == 1
    value = names[0] if single else names
    return TracedStep(index, step, operands, value, None, tuple(notes), result)


@contextmanager
def _arithmetic(index: int) -> Iterator[None]:
    try:
        yield
    except ZeroDivisionError:
        raise DivisionByZeroError("division by zero. Check the operands.", index) from None
    except OverflowError:
        raise OutOfRangeError(
            f"the result is outside 1e-{MAX_MAGNITUDE} to 1e{MAX_MAGNITUDE}, or has thousands of "
            "digits. Check the operands.",
            index,
        ) from None
    except ValueError as error:
        raise OutOfRangeError(f"{error}. Check the signs of the operands.", index) from None


def _number(operation: Operation, operands: list[Quantity], value: Fraction) -> Quantity:
    quantity = measure(operation.name, operands, Fraction(bounded(value)))
    if quantity.scale is not None:
        bounded(quantity.scale)
    return quantity
