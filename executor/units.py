"""How units and scales pass through each operation. They never change a value.

A ratio of like amounts is a fraction with the unit "percent", a difference of percentages is in
"points", and multiplying or dividing by 1,000 moves the scale, so `value * scale` stays true.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from crossfoot.document.scales import ONE, PERCENT
from crossfoot.executor.display import is_currency, scale_name

PROPORTIONS = ("percent", "points")
CONVERSIONS = frozenset(Fraction(1000**power) for power in range(1, 5))
_DAYS_IN_A_YEAR = (360, 365, 366)
THRESHOLDS = frozenset({"above", "below", "at_least", "at_most"})
RANKS = frozenset({"largest", "smallest", "arglargest", "argsmallest", "top", "bottom"})
"""Operations whose last operand is a rank, and so in no unit."""
ALIKE = frozenset(
    {"add", "subtract", "sum", "average", "min", "max", "greater", "argmax", "argmin"}
    | {"table_sum", "table_average", "table_max", "table_min"}
    | {"median", "equal", *THRESHOLDS, *RANKS}
)
"""Operations that make sense only on operands of one unit and scale."""


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number, with what is known of its meaning."""

    value: Fraction
    unit: str | None = None
    scale: Fraction | None = None
    pure: bool = False
    """A constant, or a literal that stands for no figure."""
    each: bool = False
    """An amount for each of something, such as a price per share."""
    counted: bool = False
    """A bare number in a sentence, where an amount of money would have had its sign."""
    squared: bool = False
    """A product of two amounts in one unit, as in the projection a * a / b."""
    ratio: bool = False
    """A quotient of figures: less one, it is a rate of growth."""
    terms: int = 1
    """How many figures it sums."""
    compared: tuple[Fraction, ...] = ()
    """For a difference or a quotient, its two operands."""


def measure(operation: str, operands: Sequence[Quantity], value: Fraction) -> Quantity:
    """The result of an operation that gave the number `value`."""
    match operation:
        case "multiply":
            return _product(operands[0], operands[1], value)
        case "divide":
            return _quotient(operands[0], operands[1], value)
        case "exp":
            base = operands[0]
            return Quantity(value, pure=base.pure, ratio=base.ratio or base.unit in PROPORTIONS)
        case "count":
            return Quantity(value, pure=True)
        case "abs":
            return replace(operands[0], value=value)
    return _alike(operation, _measured(operation, operands), value)


def cautions(operation: str, operands: Sequence[Quantity]) -> list[str]:
    """What a reader of the step should be told."""
    notes, operands = [], _measured(operation, operands)
    if must_agree(operation, operands):
        scales = dict.fromkeys(scale for scale in scales_of(operands) if scale is not None)
        if len(scales) > 1:
            names = " and ".join(scale_name(scale) for scale in scales)
            notes.append(f"The operands are in different scales ({names}), and ran as written.")
    if operation in ALIKE and len(units := _units(operands)) > 1:
        notes.append(f"The operands are in different units ({' and '.join(units)}).")
    if _grows_from_below_zero(operation, operands):
        notes.append("The base is negative, so read the sign of this rate of change with care.")
    return notes


def clash(operation: str, operands: Sequence[Quantity], *, any_unit: bool) -> list[str]:
    """The currencies, or with `any_unit` the units, if the step has several and needs one."""
    units = _units(_measured(operation, operands)) if operation in ALIKE else []
    units = [unit for unit in units if any_unit or is_currency(unit)]
    return units if len(units) > 1 else []


def factors(operation: str, operands: Sequence[Quantity]) -> dict[int, Fraction]:
    """For each operand that needs one, what to multiply it by to reach the common scale."""
    operands = _measured(operation, operands)
    if not must_agree(operation, operands):
        return {}
    scales = scales_of(operands)
    if operation in THRESHOLDS:
        scales = [operand.scale for operand in operands]
        # A threshold goes to the members' scale: "$5 million" is 5,000,000 in a plain ledger.
        target = next(filter(None, scales[:-1]), ONE)
    else:
        known = {scale for scale in scales if scale is not None}
        if len(known) < 2 or not _comparable(operands):
            return {}
        # Amounts go to the smallest scale, which keeps them whole, and percentages to fractions.
        target = max(known) if any(each.unit in PROPORTIONS for each in operands) else min(known)
    return {n: scale / target for n, scale in enumerate(scales) if scale and scale != target}


def must_agree(operation: str, operands: Sequence[Quantity]) -> bool:
    """Whether the step wants its operands in one scale."""
    if operation == "divide":
        first, second = operands
        return _same_unit(first, second) and first.each == second.each
    return operation in ALIKE


def scales_of(operands: Sequence[Quantity]) -> list[Fraction | None]:
    """The scale of each operand, where known. Beside a percentage, 1 is the whole: 100%."""
    proportion = any(operand.unit in PROPORTIONS for operand in operands)
    return [ONE if proportion and _is_one(operand) else operand.scale for operand in operands]


def _measured(operation: str, operands: Sequence[Quantity]) -> Sequence[Quantity]:
    return operands[:-1] if operation in RANKS else operands


def _comparable(quantities: Sequence[Quantity]) -> bool:
    """No factor turns a percentage or a price into an amount in millions."""
    scaled = [quantity for quantity in quantities if quantity.scale is not None]
    return len({(quantity.unit in PROPORTIONS, quantity.each) for quantity in scaled}) == 1


def _is_one(quantity: Quantity) -> bool:
    return quantity.pure and quantity.unit is None and abs(quantity.value) == 1


def _units(operands: Sequence[Quantity]) -> list[str]:
    units = ("percent" if each.unit == "points" else each.unit for each in operands)
    return list(dict.fromkeys(unit for unit in units if unit))


def _same_unit(first: Quantity, second: Quantity) -> bool:
    return bool(first.unit and second.unit) and len(_units((first, second))) == 1


def _is_change(part: Quantity, base: Quantity) -> bool:
    """Whether `part` is a difference, and `base` one of the two figures that it compares."""
    return not part.ratio and abs(base.value) in map(abs, part.compared)


def _grows_from_below_zero(operation: str, operands: Sequence[Quantity]) -> bool:
    if operation == "divide":
        part, base = operands
        return _is_change(part, base) and part.compared[1] == -abs(base.value)
    if operation == "subtract" and operands[0].ratio and _is_one(operands[1]):
        return bool(operands[0].compared) and operands[0].compared[1] < 0
    return False


def _alike(operation: str, operands: Sequence[Quantity], value: Fraction) -> Quantity:
    units = _units(operands)
    scales = {scale for scale in scales_of(operands) if scale is not None}
    unit = units[0] if len(units) == 1 else None
    scale = scales.pop() if len(scales) == 1 else None
    ratio = any(each.ratio for each in operands)
    against_one = any(_is_one(each) for each in operands)
    if unit == "percent":
        percentages = sum(each.unit == "percent" for each in operands)
        if not percentages or (operation == "subtract" and percentages == 2):
            unit = "points"
    elif unit is None and ratio and against_one and operation in ("add", "subtract"):
        unit, scale = "percent", scale or ONE
    return Quantity(
        value,
        unit,
        scale,
        pure=all(each.pure for each in operands),
        each=any(each.each for each in operands),
        counted=all(each.counted for each in operands),
        ratio=ratio and operation != "subtract",
        terms=sum(each.terms for each in operands) if operation.endswith(("add", "sum")) else 1,
        compared=tuple(each.value for each in operands) if operation == "subtract" else (),
    )


def _product(first: Quantity, second: Quantity, value: Fraction) -> Quantity:
    if first.pure and first.unit is None:
        first, second = second, first
    if second.pure and second.unit is None:
        return _times_a_number(first, second.value, value)
    units = [each.unit for each in (first, second) if each.unit not in PROPORTIONS]
    if not units:
        unit: str | None = "percent"
    elif len(units) == 1:
        unit = units[0]
    else:
        currencies = [unit for unit in units if is_currency(unit)]
        unit = currencies[0] if len(currencies) == 1 else None
    known = first.scale is not None or second.scale is not None
    scale = (first.scale or ONE) * (second.scale or ONE) if known else None
    if len(units) == 1:
        amount, rate = (first, second) if second.unit in PROPORTIONS else (second, first)
        # A rate says nothing of the scale of what it is applied to.
        scale = None if amount.scale is None and rate.scale == 1 else scale
        return Quantity(value, unit, scale, each=amount.each)
    return Quantity(
        value, unit, scale, squared=_same_unit(first, second), ratio=first.ratio and second.ratio
    )


def _times_a_number(amount: Quantity, factor: Fraction, value: Fraction) -> Quantity:
    result = replace(amount, value=value, terms=1, compared=())
    scale = amount.scale
    if factor in _DAYS_IN_A_YEAR and amount.ratio:
        return replace(result, unit="days", ratio=False)
    if factor == 100 and (amount.unit in PROPORTIONS or (amount.ratio and amount.unit is None)):
        return replace(result, unit=amount.unit or "percent", scale=(scale or ONE) / 100)
    # $3.15 times 1,000 is $3,150: only a figure in thousands or more has a smaller scale to go to.
    if scale is not None and factor in CONVERSIONS and (scale >= factor or amount.ratio):
        return replace(result, scale=scale / factor)
    return result


def _quotient(part: Quantity, base: Quantity, value: Fraction) -> Quantity:
    change = _is_change(part, base)
    if base.pure and base.unit is None and not change:
        return _over_a_number(part, base.value, value)
    known = part.scale is not None and base.scale is not None
    scale = (part.scale or ONE) / (base.scale or ONE)
    compared = (part.value, base.value)
    ratio = Quantity(value, None, scale if known else None, ratio=True, compared=compared)
    if base.unit in PROPORTIONS and part.unit not in PROPORTIONS and not change:
        return Quantity(value, part.unit, scale if part.scale or scale != 1 else None)
    if part.squared:
        return Quantity(value, base.unit, ratio.scale)
    if base.each and not part.each and not change:
        return Quantity(value, None, scale if part.scale else None)
    # Where a unit is not known, a part of a whole is still a share, but 250 is not 25,000%.
    maybe_alike = not (part.unit and base.unit) and (part.scale == base.scale or not known)
    counted = (base.counted and is_currency(part.unit)) or (
        base.unit is not None and not is_currency(base.unit) and part.unit != base.unit
    )
    if change or _same_unit(part, base) or (maybe_alike and not counted and abs(value) <= 1):
        return replace(ratio, unit="percent", scale=ratio.scale or ONE)
    if part.unit and (base.unit or part.scale != base.scale):
        return Quantity(value, part.unit, scale if part.scale else None, each=True)
    return ratio


def _over_a_number(amount: Quantity, divisor: Fraction, value: Fraction) -> Quantity:
    result = replace(amount, value=value, terms=1, compared=())
    if amount.pure and amount.unit is None:
        return replace(result, ratio=True, compared=(amount.value, divisor))
    if divisor in _DAYS_IN_A_YEAR and is_currency(amount.unit):
        return replace(result, each=True)
    if divisor == 100 and amount.unit in PROPORTIONS and (amount.scale or ONE) <= PERCENT:
        return replace(result, scale=(amount.scale or ONE) * 100)
    if divisor in CONVERSIONS and (amount.scale is not None or is_currency(amount.unit)):
        return replace(result, scale=(amount.scale or ONE) * divisor)
    return result
