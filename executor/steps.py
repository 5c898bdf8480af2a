"""One step on plain operands: its result, with a unit, a scale and what a reader should know."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction

from crossfoot.executor.errors import DivisionByZeroError, MixedUnitsError, OutOfRangeError
from crossfoot.executor.labels import labels
from crossfoot.executor.trace import Bound, TracedStep
from crossfoot.executor.units import Quantity, cautions, clash, measure
from crossfoot.grammar.operations import OPERATIONS, Kind, Operation
from crossfoot.grammar.power import MAX_MAGNITUDE, PRECISION, Rounded, bounded
from crossfoot.grammar.syntax import Constant, Operand, Step

_NO_FIGURE = Quantity(Fraction(0))


def calculate(
    step: Step, operands: tuple[Bound, ...], earlier: Sequence[TracedStep], by_period: bool = False
) -> TracedStep:
    """No operand is a set. One that was a set's member keeps the label that it had there."""
    index, operation = len(earlier), OPERATIONS[step.operation]
    quantities = [bound.quantity or _NO_FIGURE for bound in operands]
    require_one_unit(operation.name, quantities, index)
    with arithmetic(index):
        result = operation.function([quantity.value for quantity in quantities])
        number = _number(operation, quantities, result) if isinstance(result, Fraction) else None
    notes = cautions(operation.name, quantities)
    if type(result) is Rounded:
        notes.append(f"The power is rounded to {PRECISION} significant digits.")
    if not isinstance(result, tuple):
        return TracedStep(
            index, step, operands, number.value if number else result, number, tuple(notes)
        )
    if operation.gives is Kind.CONTENT:
        (only,) = operands
        return TracedStep(index, step, operands, only.value, only.quantity, tuple(notes))
    names = tuple(operands[position].label for position in result)
    if not all(names):
        names = labels(operands, result, earlier, by_period)
    if operation.gives is Kind.LABEL and len(names) > 1:
        notes.append(f"{len(names)} operands tie, so all of them are named.")
    single = operation.gives is Kind.LABEL and len(names) == 1
    value = names[0] if single else names
    return TracedStep(index, step, operands, value, None, tuple(notes), result)


def require_one_unit(
    operation: str, quantities: Sequence[Quantity], index: int, *, any_unit: bool = False
) -> None:
    """Currencies never mix. With `any_unit`, nor do others, such as dollars and percentages."""
    if units := clash(operation, quantities, any_unit=any_unit):
        raise MixedUnitsError(
            f"{operation} cannot mix {' and '.join(units)}. Use figures in one unit.", index
        )


def conversion(operand: Operand, factor: Fraction) -> Step:
    operation, factor = ("multiply", factor) if factor > 1 else ("divide", 1 / factor)
    return Step(operation, (operand, Constant(str(round(factor)))))


def converted(bound: Bound, factor: Fraction, index: int) -> Bound:
    """The same amount in a scale that is smaller by `factor`."""
    if factor == 1 or bound.quantity is None:
        return bound
    step, before = conversion(bound.operand, factor), bound.quantity
    with arithmetic(index):
        value = bounded(before.value * factor)
    after = replace(before, value=value, scale=(before.scale or 1) / factor)
    by = Bound(step.operands[1], Quantity(max(factor, 1 / factor), pure=True), constant=True)
    working = TracedStep(index, step, (bound, by), value, after)
    return replace(bound, quantity=after, working=working, shown=bound.display)


@contextmanager
def arithmetic(index: int) -> Iterator[None]:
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
