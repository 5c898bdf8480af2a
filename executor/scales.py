"""Makes a change of scale a visible step, so that thousands are never added to millions.

With S1.1 in billions and T1!B2 in millions, ``add(S1.1, T1!B2)`` becomes
``multiply(S1.1, const_1000), add(#0, T1!B2)``.
"""

from collections.abc import Sequence
from fractions import Fraction

from crossfoot.document.model import Document, Figure
from crossfoot.executor.binding import Binder
from crossfoot.executor.claims import as_stated, claim_factor
from crossfoot.executor.interpreter import run_step
from crossfoot.executor.members import quantities
from crossfoot.executor.steps import conversion
from crossfoot.executor.trace import Bound, TracedStep, cited
from crossfoot.executor.units import CONVERSIONS, Quantity, factors
from crossfoot.grammar.check import check
from crossfoot.grammar.errors import ProgramError
from crossfoot.grammar.syntax import Constant, Number, Program, RowName, Step, StepRef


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
        for position, factor in ({} if fixed else _factors(step.operation, bound, done)).items():
            operands[position] = push(conversion(operands[position], factor))
        if step.operation == "equal" and bound[1].stated:
            operands[1] = as_stated(bound[1], done)
        moved.append(push(Step(step.operation, tuple(operands))))
    return Program(tuple(traced.step for traced in done))


def _factors(
    operation: str, operands: Sequence[Bound], earlier: Sequence[TracedStep]
) -> dict[int, Fraction]:
    """For each operand that needs one, the factor that brings it to the common scale."""
    if operation == "equal":
        factor = claim_factor(operands[0], operands[1], earlier)
        return {0: factor} if factor != 1 else {}
    # A set is in one scale, so any of its figures speaks for it.
    first = [quantities([b] if b.members is None else cited(b.members))[:1] for b in operands]
    if not all(first):
        return {}
    if operation in ("keep", "drop") and all(bound.constant for bound in operands[1:]):
        operation = "above"
    own = [quantity for (quantity,) in first]
    for position, bound in enumerate(operands if operation == "greater" else ()):
        stated, other = own[position], own[1 - position]
        is_asked = isinstance(bound.operand, Number) and not bound.source
        if is_asked and stated.scale and not other.scale and is_in_full(other.value, stated):
            return {position: stated.scale} if stated.scale > 1 else {}
    return factors(operation, own)


def is_in_full(printed: Fraction, stated: Quantity | Figure) -> bool:
    """Whether a figure of no known scale is large enough to be set against "$10 million" as it is.

    9,750,627 is. 946 may be in millions, and 1,200,400 beside "$1 billion" in thousands.
    """
    return abs(stated.value) * (stated.scale or 1) < 100 * abs(printed)


def _is_conversion(step: Step) -> bool:
    return step.operation in ("multiply", "divide") and any(
        isinstance(operand, Constant | Number) and operand.value in CONVERSIONS
        for operand in step.operands
    )
