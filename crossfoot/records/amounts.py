"""A column's figures as whole numbers over one denominator, so that its sums are exact."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crossfoot.document.figures import is_nil, parse_figure
from crossfoot.document.model import Cell
from crossfoot.records.store import Flags

Whole = NDArray[Any]
"""64-bit integers where no sum of a sheet's worth can overflow, and otherwise Python's own."""
Measure = tuple[str | None, Fraction | None]
"""A unit and a scale."""

_PLAIN = re.compile(r"(-?[0-9]{1,30})(?:\.([0-9]{1,30}))?")
_SAFE = 1 << 41


@dataclass(frozen=True, eq=False)
class Amounts:
    """For each distinct text."""

    numerators: Whole
    denominator: int
    present: Flags
    measures: Sequence[Measure]
    measure_codes: NDArray[np.int32]

    def value(self, code: int) -> Fraction | None:
        present = self.present[code]
        return Fraction(int(self.numerators[code]), self.denominator) if present else None


def whole(numbers: Iterable[int] | Whole) -> Whole:
    found = numbers if isinstance(numbers, np.ndarray) else np.array(list(numbers), object)
    is_small = not len(found) or max(found.max(), -found.min()) < _SAFE
    return found.astype(np.int64 if is_small else object)


def amounts_of(texts: Sequence[str], decimal: str, cells: Mapping[str, Cell]) -> Amounts:
    """`cells` are those of the column that were read in full, by their text.

    They know what the headers say of units and scales, and so speak for the texts like them.
    """
    usual = _usual(cells.values(), decimal)
    measures = {usual.get(None, (None, None)): 0}
    numerators, denominators = [0] * len(texts), [0] * len(texts)
    codes = np.zeros(len(texts), np.int32)
    for code, text in enumerate(texts):
        if cell := cells.get(text):
            value, measure = cell.value, (cell.unit, cell.scale)
        elif decimal == "." and (plain := _PLAIN.fullmatch(text)):
            units, fraction = plain.groups("")
            numerators[code], denominators[code] = int(units + fraction), 10 ** len(fraction)
            continue
        elif figure := parse_figure(text, decimal):
            unit, scale = usual.get(figure.unit, (figure.unit, None))
            value, measure = figure.value, (unit, figure.scale or scale)
        else:
            value, measure = Fraction(0) if is_nil(text) else None, next(iter(measures))
        if value is not None:
            numerators[code], denominators[code] = value.as_integer_ratio()
            codes[code] = measures.setdefault(measure, len(measures))
    common = math.lcm(*set(denominators) - {0})
    scaled = (n and n * (common // d) for n, d in zip(numerators, denominators, strict=True))
    present = np.fromiter(map(bool, denominators), bool, len(texts))
    return Amounts(whole(scaled), common, present, list(measures), codes)


def _usual(cells: Iterable[Cell], decimal: str) -> dict[str | None, Measure]:
    """What a figure that prints each unit, or none, turned out to be in."""
    found: dict[str | None, Measure] = {}
    for cell in cells:
        figure = parse_figure(cell.raw, decimal) if cell.value else None
        if figure and not figure.scale:
            found.setdefault(figure.unit, (cell.unit, cell.scale))
    return found
