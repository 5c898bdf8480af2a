"""Makes a change of scale a visible step, so that thousands are never added to millions.

With S1.1 in billions and T1!B2 in millions, ``add(S1.1, T1!B2)`` becomes
``multiply(S1.1, const_1000), add(#0, T1!B2)``.
"""

from collections.abc import Sequence
from fractions import Fraction

from crossfoot.document.model import Document, Figure
from crossfoot.executor.binding import Binder
from crossfoot.executor.interpreter import run_step
from crossfoot.executor.trace import Bound, TracedStep
from crossfoot.executor.units import CONVERSIONS, PROPORTIONS, Quantity, must_agree, scales_of
from crossfoot.grammar.check import check
from crossfoot.grammar.errors import ProgramError
from crossfoot.grammar.syntax import Constant, Number, Operand, Program, RowName, Step, StepRef


def align_scales(
    program: Program, document: Document | None, *, given: Sequence[Figure] | None = None
) -> Program:
    """Convert wherever operands that must agree have known scales that differ.

    A program that cannot run comes back as it is: running it gives the error. `given` is `run`'s.
    """
    try:
        check(program)
        return _aligned(program, Binder(document, given=given))
    except ProgramError:
        return program


def _aligned(program: Program, binder: Binder) -> Program:
    done: list[TracedStep] = []
    moved: list[StepRef] = []
    # A quotient may be converted after the division, and converting twice would be wrong.
    converts = any(_is_conversion(step) for step in program.steps)

    def push(step: Step) -> StepRef:
        done.append(run_step(step, binder.bind(step, done), done))
        return StepRef(len(done) - 1)

    for step in program.steps:
        operands = [moved[o.index] if isinstance(o, StepRef) else o for o in step.operands]
        bound = binder.bind(Step(step.operation, tuple(operands)), done)
        fixed = isinstance(operands[0], RowName) or (converts and step.operation == "divide")
        conversions = {} if fixed else _conversions(step.operation, bound)
        for position, conversion in conversions.items():
            operands[position] = push(conversion)
        moved.append(push(Step(step.operation, tuple(operands))))
    return Program(tuple(traced.step for traced in done))


def _conversions(operation: str, operands: Sequence[Bound]) -> dict[int, Step]:
    """For each operand that needs one, the step that brings it to the common scale."""
    quantities = [bound.quantity for bound in operands if bound.quantity]
    if len(quantities) < len(operands) or not must_agree(operation, quantities):
        return {}
    scales = scales_of(quantities)
    known = {scale for scale in scales if scale is not None}
    if len(known) < 2 or not _comparable(quantities):
        return {}
    # Amounts go to the smallest scale, which keeps them whole, and percentages to fractions.
    proportion = any(quantity.unit in PROPORTIONS for quantity in quantities)
    target = max(known) if proportion else min(known)
    return {
        position: _conversion(bound.operand, scale / target)
        for position, (bound, scale) in enumerate(zip(operands, scales, strict=True))
        if scale is not None and scale != target
    }


def _comparable(quantities: Sequence[Quantity]) -> bool:
    """No factor turns a percentage or a price into an amount in millions."""
    scaled = [quantity for quantity in quantities if quantity.scale is not None]
    return len({(quantity.unit in PROPORTIONS, quantity.each) for quantity in scaled}) == 1


def _conversion(operand: Operand, factor: Fraction) -> Step:
    operation, factor = ("multiply", factor) if factor > 1 else ("divide", 1 / factor)
    return Step(operation, (operand, Constant(str(round(factor)))))


def _is_conversion(step: Step) -> bool:
    return step.operation in ("multiply", "divide") and any(
        isinstance(operand, Constant | Number) and operand.value in CONVERSIONS
        for operand in step.operands
    )
