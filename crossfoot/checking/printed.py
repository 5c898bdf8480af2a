"""A printed figure, as the interval that its precision allows: "4.7" is 4.65 to 4.75."""

import re
from dataclasses import dataclass, field
from math import log10
from typing import NamedTuple

from crossfoot.document.model import Cell, Figure, Sentence, Spot, Table
from crossfoot.grammar.syntax import CellRef, Reference, TextRef

_NUMBER = re.compile(r"\d(?:[\d,.'’]|[ \u00a0\u202f\u2009](?=\d{3}))*")
_NIL_DECIMALS = re.compile(r"[.,](0+)")
_MARGIN = 1e-12
"""Of the figures' size, for the error of floating point."""


class Interval(NamedTuple):
    middle: float
    half: float

    @classmethod
    def spanning(cls, *values: float) -> "Interval":
        return cls((min(values) + max(values)) / 2, (max(values) - min(values)) / 2)

    @property
    def ends(self) -> tuple[float, float]:
        return self.middle - self.half, self.middle + self.half

    def meets(self, other: "Interval") -> bool:
        room = self.half + other.half + _MARGIN * abs(self.middle)
        return abs(self.middle - other.middle) <= room

    def times(self, other: "Interval") -> "Interval":
        return Interval.spanning(*(one * two for one in self.ends for two in other.ends))

    def over(self, other: "Interval") -> "Interval":
        if abs(other.middle) <= other.half:
            return Interval(0.0, float("inf"))
        return Interval.spanning(*(one / two for one in self.ends for two in other.ends))


@dataclass(frozen=True, eq=False, slots=True)
class Printed:
    """There is one for each place, so that relations which share a figure share the object."""

    item: Cell | Figure
    within: Table | Sentence = field(repr=False)
    value: float
    """As `item.value`: in its printed scale."""
    digits: str
    step: float
    """What 1 in the last of its `digits` is worth."""
    half: float
    """How far rounding may have moved it."""

    @property
    def interval(self) -> Interval:
        return Interval(self.value, self.half)

    @property
    def cell(self) -> Cell:
        assert isinstance(self.item, Cell)
        return self.item

    @property
    def scale(self) -> float:
        return float(self.item.scale or 1)

    @property
    def significant(self) -> int:
        return len(self.digits.strip("0"))

    @property
    def spot(self) -> Spot:
        if isinstance(self.within, Sentence):
            assert isinstance(self.item, Figure)
            return self.within.spot(self.item)
        return self.cell.spot

    @property
    def reference(self) -> Reference:
        if isinstance(self.within, Table):
            return CellRef(*self.spot)
        return TextRef(self.within.number, self.within.figures.index(self.item) + 1)


def in_table(table: Table) -> dict[Spot, Printed]:
    """Its figures. Where all its amounts end in 000, they were rounded to thousands."""
    read = [(cell, *_digits(cell)) for cell in table.cells if cell.value is not None]
    amounts = [digits for _, _, digits, step in read if step == 1 and len(digits) > 3]
    round_ones = sum(digits.endswith("000") for digits in amounts)
    rough = len(amounts) > 1 and 5 * round_ones >= 4 * len(amounts)
    figures = {}
    for cell, value, digits, step in read:
        unit = 1000 if rough and step == 1 and (digits.endswith("000") or not value) else step
        figures[cell.spot] = Printed(cell, table, value, digits, step, unit / 2)
    return figures


def as_printed(item: Cell | Figure, within: Table | Sentence) -> Printed:
    """By itself, to its last digit."""
    value, digits, step = _digits(item)
    return Printed(item, within, value, digits, step, step / 2)


def in_sentence(figure: Figure, sentence: Sentence) -> Printed:
    """A writer's "$300 million" may be anything that rounds to it."""
    value, digits, step = _digits(figure)
    zeros = 0 if "." in figure.raw else len(digits) - len(digits.rstrip("0"))
    return Printed(figure, sentence, value, digits, step, step * 10**zeros / 2)


def _digits(item: Cell | Figure) -> tuple[float, str, float]:
    """The value over its digits gives the last one's worth, whatever the decimal mark."""
    value, raw = item.value, item.raw
    assert value is not None
    number = value.numerator / value.denominator
    match = _NUMBER.search(raw)
    digits = "".join(filter(str.isdecimal, match[0])).lstrip("0") if match else ""
    if digits and number:
        return number, digits, 10.0 ** round(log10(abs(number)) - log10(int(digits)))
    decimals = _NIL_DECIMALS.search(raw)
    hundredths = item.unit == "percent" and (item.scale or 1) == 1
    return number, "", 10.0 ** -((len(decimals[1]) if decimals else 0) + 2 * hundredths)
