"""The slips of the hand that turn a right figure into the printed one."""

from collections.abc import Iterator
from enum import StrEnum
from math import copysign, inf

from crossfoot.checking.printed import Interval, Printed


class Slip(StrEnum):
    """The least likely to fit by chance first."""

    SWAPPED = "swapped digits"
    SCALE = "a slipped scale"
    SIGN = "a flipped sign"
    DIGIT = "one wrong digit"


def slip_of(printed: Printed, right: Interval) -> tuple[Slip, float] | None:
    """The slip that fits best, if any does, and the figure that it would mean."""
    gap, half = abs(right.middle - printed.value), printed.step / 2
    if not printed.digits or not half < gap < inf:
        return None
    fits = [
        (abs(value - right.middle) > half, order, slip, value)
        for order, (slip, value) in enumerate(_variants(printed, gap))
        if right.meets(Interval(value, half))
        # Made small enough, any figure is lost in the rounding of the others.
        and (slip is not Slip.SCALE or 200 * abs(value - right.middle) < abs(value))
    ]
    if not fits:
        return None
    inexact, _, slip, value = min(fits)
    # Where the right figure is known only roughly, one slip or another is sure to fit.
    return None if inexact and 10 * right.half > gap else (slip, value)


def _variants(printed: Printed, gap: float) -> Iterator[tuple[Slip, float]]:
    """Of digits, only those near the place of the gap's first."""
    digits, unit = printed.digits, copysign(printed.step, printed.value)
    lead = len(digits) - len(str(round(gap / printed.step)))
    places = range(max(lead - 1, 0), min(lead + 2, len(digits) - 1))
    for at in places:
        yield Slip.SWAPPED, int(digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :]) * unit
    for power in (1, 2, 3, 6):
        yield Slip.SCALE, printed.value * 10**power
        if power < len(digits):
            yield Slip.SCALE, printed.value / 10**power
    yield Slip.SIGN, -printed.value
    for at in places:
        worth = 10 ** (len(digits) - at - 1)
        for shift in (side * round(gap / printed.step / worth) for side in (1, -1)):
            if shift and int(at == 0) <= int(digits[at]) + shift <= 9:
                yield Slip.DIGIT, (int(digits) + shift * worth) * unit
