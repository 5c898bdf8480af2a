"""A column's figures as whole numbers over one denominator, so that its sums are exact."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import compress, islice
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

_SHORT = re.compile(r"-?[0-9]{1,9}(?:\.[0-9]{1,6})?")
_ENOUGH = 8
"""Cells, to learn a column's units from."""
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


def amounts_of(
    texts: Sequence[str], decimal: str, cells: Mapping[str, Cell], *, is_long: bool
) -> Amounts:
    """`cells` are those of the column that were read in full, by their text.

    They know what the headers say of units and scales, and so speak for the texts like them.
    """
    usual = _usual(cells.values(), decimal)
    bare = usual.get(None, (None, None))
    is_short = np.zeros(len(texts), bool)
    if decimal == "." and is_long:
        is_short = np.fromiter(map(bool, map(_SHORT.fullmatch, texts)), bool, len(texts))
    numerators, power = _of_short(list(compress(texts, is_short)))
    values, measures = {}, {bare: 0}
    codes = np.zeros(len(texts), np.int32)
    for code in np.flatnonzero(~is_short).tolist():
        value, measure = _read(texts[code], decimal, cells, usual)
        if value is not None:
            values[code], codes[code] = value, measures.setdefault(measure or bare, len(measures))
    common = math.lcm(power, *{value.denominator for value in values.values()})
    every = np.zeros(len(texts), object if values else np.int64)
    every[is_short] = numerators.astype(every.dtype) * (common // power)
    present = is_short.copy()
    for code, value in values.items():
        every[code], present[code] = value.numerator * (common // value.denominator), True
    return Amounts(whole(every), common, present, list(measures), codes)


def figure_of(
    text: str, decimal: str, cells: Mapping[str, Cell]
) -> tuple[Fraction | None, Measure]:
    """One text by itself, as `amounts_of` would read it."""
    usual = _usual(islice(cells.values(), _ENOUGH), decimal)
    value, measure = _read(text, decimal, cells, usual)
    return value, measure or usual.get(None, (None, None))


def _of_short(texts: Sequence[str]) -> tuple[Whole, int]:
    """A float tells all numbers of 15 digits apart, so rounding gives back the very digits."""
    lines = "\n".join(texts)
    places = next(n for n in range(7) if not re.search(rf"\.[0-9]{{{n + 1}}}", lines))
    floats = np.fromiter(map(float, texts), float, len(texts))
    return np.rint(floats * 10**places).astype(np.int64), 10**places


def _read(
    text: str, decimal: str, cells: Mapping[str, Cell], usual: Mapping[str | None, Measure]
) -> tuple[Fraction | None, Measure | None]:
    if cell := cells.get(text):
        return cell.value, (cell.unit, cell.scale)
    if figure := parse_figure(text, decimal):
        unit, scale = usual.get(figure.unit, (figure.unit, None))
        return figure.value, (unit, figure.scale or scale)
    return Fraction(0) if is_nil(text) else None, None


def _usual(cells: Iterable[Cell], decimal: str) -> dict[str | None, Measure]:
    """What a figure that prints each unit, or none, turned out to be in."""
    found: dict[str | None, Measure] = {}
    for cell in cells:
        figure = parse_figure(cell.raw, decimal) if cell.value else None
        if figure and not figure.scale:
            found.setdefault(figure.unit, (cell.unit, cell.scale))
    return found
