"""Writing down a relation as a program."""

from collections.abc import Sequence
from fractions import Fraction

from crossfoot.checking.printed import Printed
from crossfoot.grammar.syntax import Constant, Operand, Program, RangeRef, Step, StepRef

_LISTED = 40
"""More cells than this are written as ranges."""


class Steps:
    def __init__(self) -> None:
        self._steps: list[Step] = []

    def add(self, operation: str, *operands: Operand) -> StepRef:
        self._steps.append(Step(operation, operands))
        return StepRef(len(self._steps) - 1)

    def sum(self, figures: Sequence[Printed]) -> Operand:
        if len(figures) == 1:
            return figures[0].reference
        if len(figures) > _LISTED:
            return self.add("sum", *_ranges(figures))
        return self.add("sum" if len(figures) > 2 else "add", *(f.reference for f in figures))

    def times(self, operand: Operand, factor: Fraction) -> Operand:
        for operation, number in (("multiply", factor.numerator), ("divide", factor.denominator)):
            if number != 1:
                operand = self.add(operation, operand, Constant(str(number).replace("-", "m")))
        return operand

    def program(self, result: Operand) -> Program:
        if not self._steps:
            self.add("lookup", result)
        return Program(tuple(self._steps))


def _ranges(figures: Sequence[Printed]) -> list[Operand]:
    """One for each unbroken run of cells."""
    runs: list[list[Printed]] = []
    for figure in figures:
        if runs and sum(figure.spot) - sum(runs[-1][-1].spot) == 1:
            runs[-1].append(figure)
        else:
            runs.append([figure])
    operands: list[Operand] = []
    for run in runs:
        (table, top, left), (_, bottom, right) = run[0].spot, run[-1].spot
        whole = RangeRef(table, (top, bottom), (left, right))
        operands.append(whole if len(run) > 1 else run[0].reference)
    return operands
