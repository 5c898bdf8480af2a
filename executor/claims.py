"""``equal``: whether a figure is what someone says it is, to as many digits as they give.

29,348 million is "$29.3 billion" and "$29 billion", but not "$29.30 billion".
"""

import re
from collections.abc import Sequence
from fractions import Fraction

from crossfoot.document.scales import ONE
from crossfoot.executor.display import decimal_text
from crossfoot.executor.errors import ImpreciseError
from crossfoot.executor.steps import converted, require_one_unit
from crossfoot.executor.trace import Bound, TracedStep
from crossfoot.executor.units import CONVERSIONS, PROPORTIONS, Quantity
from crossfoot.grammar.syntax import Constant, Number, Step, StepRef

_DIGITS = re.compile(r"\d(?:[\d.,'’\u00a0\u202f\u2009]| (?=\d{3}))*")


def check_claim(step: Step, operands: Sequence[Bound], earlier: Sequence[TracedStep]) -> TracedStep:
    index, (figure, claim) = len(earlier), operands
    assert figure.quantity and claim.quantity
    require_one_unit("equal", [figure.quantity, claim.quantity], index, any_unit=True)
    factor, unit = claim_factor(figure, claim, earlier), last_place(claim, earlier)
    value, claimed = figure.quantity.value * factor, claim.quantity.value
    holds = _rounded(value, unit) == claimed
    printed = last_place(figure, earlier) * factor
    if not holds and printed > unit and abs(value - claimed) * 2 <= printed:
        raise ImpreciseError(
            f"{figure.display} is printed with too few digits to say whether it is "
            f"{claim.display}. Use a more exact figure.",
            index,
        )
    unscaled = figure.quantity.scale is None and (claim.quantity.scale or ONE) > 1
    if not holds and unscaled and any(_rounded(value * f, unit) == claimed for f in CONVERSIONS):
        raise ImpreciseError(
            f"nothing gives the scale of {figure.display}, so it may or may not be "
            f"{claim.display}. Compare it as printed.",
            index,
        )
    exact = value == claimed or not holds
    notes = () if exact else (f"{figure.display} rounds to {claim.display}.",)
    taken = (converted(figure, factor, index), claim)
    return TracedStep(index, step, tuple(operands), holds, notes=notes, taken=taken)


def claim_factor(figure: Bound, claim: Bound, earlier: Sequence[TracedStep]) -> Fraction:
    """What brings the figure to the claim's scale. A claim with none may be read either way."""
    assert figure.quantity and claim.quantity
    ours, theirs, unit = figure.quantity, claim.quantity, last_place(claim, earlier)
    readings = _readings(ours, theirs, unit)
    holding = (each for each in readings if _rounded(ours.value * each, unit) == theirs.value)
    return next(holding, readings[0])


def last_place(bound: Bound, earlier: Sequence[TracedStep]) -> Fraction:
    """What the last printed digit is worth: 0.1 for 29.3. Zero for a result, which is exact."""
    factor = ONE
    while isinstance(bound.operand, StepRef):
        step = earlier[bound.operand.index]
        if step.operation in ("multiply", "divide") and _converts(step.operands[1]):
            by = Fraction(str(step.operands[1].value))
            factor *= by if step.operation == "multiply" else 1 / by
        elif step.operation not in ("lookup", "abs"):
            return Fraction(0)
        bound = step.operands[0]
    assert bound.quantity
    value = abs(bound.quantity.value)
    written = bound.operand.text if isinstance(bound.operand, Number) else ""
    raw = bound.stated or written or (bound.source.item.raw if bound.source else "")
    digits = _DIGITS.search(raw)
    whole = int(re.sub(r"\D", "", digits[0])) if digits else 0
    if whole and re.fullmatch(r"10*|1/10+", str(value / whole)):
        return factor * value / whole
    decimals = (digits[0] if digits and not value else decimal_text(value)).partition(".")[2]
    return factor / Fraction(10) ** (len(decimals) + 2 * ("%" in raw and not value))


def as_stated(claim: Bound, earlier: Sequence[TracedStep]) -> Number:
    """A literal with the claim's own decimals, which means the same away from its question."""
    assert claim.quantity
    percent = claim.quantity.unit == "percent" and claim.quantity.scale == 1
    by = 100 if percent else 1
    places = len(decimal_text(last_place(claim, earlier) * by).partition(".")[2])
    whole, _, part = decimal_text(claim.quantity.value * by).partition(".")
    return Number(f"{whole}.{part.ljust(places, '0')}".rstrip(".") + "%" * percent)


def _converts(bound: Bound) -> bool:
    return isinstance(bound.operand, Constant) and bound.operand.value in (100, *CONVERSIONS)


def _readings(figure: Quantity, claim: Quantity, unit: Fraction) -> list[Fraction]:
    whole = (figure.scale or ONE) / (claim.scale or ONE)
    if claim.scale is not None:
        return [whole]
    if figure.unit in PROPORTIONS and claim.unit is None:
        # A bare 47.5 is in hundredths, and 0.6 does not round to a bare 1.
        return [whole * 100, whole] if unit < 1 else [whole * 100]
    return [ONE, whole]


def _rounded(value: Fraction, unit: Fraction) -> Fraction:
    """Halves go away from zero, as in reports and spreadsheets."""
    if not unit:
        return value
    return int(abs(value) / unit + Fraction(1, 2)) * unit * (-1 if value < 0 else 1)
