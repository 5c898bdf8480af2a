"""Powers, which may not be rational, and the limits that keep exact arithmetic quick."""

from decimal import Context, Decimal
from fractions import Fraction
from math import log10

PRECISION = 50
"""Significant digits of a power that cannot be given exactly."""

MAX_MAGNITUDE = 300
"""A number other than 0 lies between 10 to the minus this and 10 to this, so a float holds it."""

MAX_BITS = 13_000
"""Of a numerator or a denominator: about 3,900 digits."""

_MAX_EXACT_BITS = 4_000


class Rounded(Fraction):
    """A power given to `PRECISION` digits."""

    __slots__ = ()


def magnitude(number: Fraction) -> float:
    """The logarithm of a number other than 0, which may be too large for a float."""
    return log10(abs(number.numerator)) - log10(number.denominator)


def bounded(number: Fraction) -> Fraction:
    """The number itself. Raises OverflowError if it is past a limit."""
    bits = _bits(number)
    if bits > MAX_BITS or (bits > MAX_MAGNITUDE and abs(magnitude(number)) > MAX_MAGNITUDE):
        raise OverflowError
    return number


def power(base: Fraction, exponent: Fraction) -> Fraction:
    """Raises ZeroDivisionError, OverflowError, or ValueError for the root of a negative number."""
    if base == 0:
        return Fraction(0) ** ((exponent > 0) - (exponent < 0))
    if base < 0:
        if exponent.denominator != 1:
            raise ValueError("a negative number has no fractional power")
        positive = power(-base, exponent)
        return type(positive)(-positive) if exponent.numerator % 2 else positive
    if base == 1:
        return base
    context = Context(prec=2 * PRECISION)
    if abs(Fraction(_decimal(base, context).log10(context)) * exponent) > MAX_MAGNITUDE:
        raise OverflowError
    root = _exact_root(base, exponent.denominator)
    if root is not None and _bits(root) * abs(exponent.numerator) <= _MAX_EXACT_BITS:
        return root**exponent.numerator
    result = context.power(_decimal(base, context), _decimal(exponent, context))
    return Rounded(Context(prec=PRECISION).plus(result))


def _exact_root(base: Fraction, degree: int) -> Fraction | None:
    if degree == 1:
        return base
    if degree > _bits(base):
        return None
    root = Fraction(_floor_root(base.numerator, degree), _floor_root(base.denominator, degree))
    return root if root**degree == base else None


def _floor_root(number: int, degree: int) -> int:
    """Newton's method, from above."""
    root = 1 << -(-number.bit_length() // degree)
    while (lower := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
        root = lower
    return root


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _decimal(number: Fraction, context: Context) -> Decimal:
    return context.divide(Decimal(number.numerator), Decimal(number.denominator))
