"""What a report's figures must satisfy: one of them is a sum, or a ratio, of others."""

from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from math import fsum, inf

from crossfoot.checking.printed import Interval, Printed
from crossfoot.checking.programs import Steps
from crossfoot.grammar.syntax import Constant, Operand, Program

NUDGE = 1.5
"""By how many last digits a rounded figure may be moved, so that its column adds up."""


class Kind(StrEnum):
    TOTAL = "total"
    CROSS_TOTAL = "cross_total"
    ROLL_FORWARD = "roll_forward"
    BALANCE = "balance"
    CHANGE = "change"
    PERCENTAGE = "percentage"
    TIE = "tie"


class _Relation:
    printed: Printed

    @cached_property
    def expected(self) -> Interval:
        raise NotImplementedError

    @cached_property
    def holds(self) -> bool:
        return self.expected.meets(self.printed.interval)

    @property
    def gap(self) -> float:
        return abs(self.printed.value - self.expected.middle)

    @property
    def miss(self) -> float:
        """The gap, as a share of the smaller of the printed and the expected figure."""
        size = min(abs(self.printed.value), abs(self.expected.middle))
        return self.gap / size if size else inf

    def is_within(self, steps: float) -> bool:
        """Whether it is off by no more than these last digits, as when rounded the other way."""
        return self.expected.meets(Interval(self.printed.value, 2 * steps * self.printed.half))


@dataclass(frozen=True, eq=False)
class Sum(_Relation):
    """`printed` is the sum of the `terms`, each with its sign, times `factor`."""

    kind: Kind
    printed: Printed
    terms: tuple[tuple[int, Printed], ...]
    sure: bool = True
    """False where the report may not mean it, so that its failing needs other evidence."""
    factor: Fraction = Fraction(1)
    """From the scale of the terms to that of `printed`."""

    @property
    def members(self) -> tuple[Printed, ...]:
        return (self.printed, *(term for _, term in self.terms))

    @cached_property
    def expected(self) -> Interval:
        factor = float(self.factor)
        return Interval(
            factor * fsum(sign * term.value for sign, term in self.terms),
            factor * sum(term.half for _, term in self.terms),
        )

    def mends(self) -> dict[Printed, Interval]:
        """For each member, what it would have to be if it alone were wrong."""
        expected, factor = self.expected, float(self.factor)
        gap = (self.printed.value - expected.middle) / factor
        room = (self.printed.half + expected.half) / factor
        mends = {t: Interval(t.value + sign * gap, room - t.half) for sign, t in self.terms}
        return {self.printed: expected} | mends

    def program(self) -> Program:
        steps = Steps()
        added, taken = ([t for sign, t in self.terms if sign == side] for side in (1, -1))
        if not taken:
            result = steps.sum(added)
        elif added:
            result = steps.add("subtract", steps.sum(added), steps.sum(taken))
        else:
            result = steps.add("multiply", steps.sum(taken), Constant("m1"))
        return steps.program(steps.times(result, self.factor))


@dataclass(frozen=True, eq=False)
class Ratio(_Relation):
    """`printed` is `top` over `bottom` or, as a `growth`, the change from `bottom` to `top`."""

    printed: Printed
    top: Printed
    bottom: Printed
    growth: bool = False
    sure: bool = True
    factor: int = 1
    """100 for a percentage with no % sign; negative where it is printed with the other sign."""
    kind: Kind = Kind.PERCENTAGE

    @property
    def members(self) -> tuple[Printed, ...]:
        return self.printed, self.top, self.bottom

    @cached_property
    def expected(self) -> Interval:
        middle, half = self.top.interval.over(self.bottom.interval)
        return Interval((middle - self.growth) * self.factor, half * abs(self.factor))

    def mends(self) -> dict[Printed, Interval]:
        value, half = self.printed.interval
        ratio = Interval(value / self.factor + self.growth, half / abs(self.factor))
        return {
            self.printed: self.expected,
            self.top: ratio.times(self.bottom.interval),
            self.bottom: self.top.interval.over(ratio),
        }

    def program(self) -> Program:
        steps = Steps()
        top: Operand = self.top.reference
        if self.growth:
            top = steps.add("subtract", top, self.bottom.reference)
        result = steps.add("divide", top, self.bottom.reference)
        return steps.program(steps.times(result, Fraction(self.factor)))


Relation = Sum | Ratio


def ratio(
    target: Printed, top: Printed | None, bottom: Printed | None, growth: bool = False
) -> Ratio | None:
    """None where it has no meaning, as for growth from a loss to a profit."""
    if not (top and bottom and bottom.value) or top.item.scale != bottom.item.scale:
        return None
    if growth and top.value * bottom.value <= 0:
        return None
    return Ratio(target, top, bottom, growth, factor=round(1 / target.scale) or 1)


def either_sign(relation: Relation) -> Relation:
    """A rise in a cost is printed as positive by some, and as negative by others."""
    if relation.expected.middle * relation.printed.value >= 0:
        return relation
    if isinstance(relation, Ratio):
        return replace(relation, factor=-relation.factor)
    return replace(relation, terms=tuple((-sign, term) for sign, term in relation.terms))
