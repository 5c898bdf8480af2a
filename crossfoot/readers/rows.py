"""Python's own tables: rows of values, records, and data frames."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Context, Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

from crossfoot.document.model import NOWHERE, Place
from crossfoot.document.raw import Grid, RawCell
from crossfoot.readers import limits

# A float holds 15 decimal digits faithfully; the rest is noise, as in 0.1 + 0.2.
_FLOAT_DIGITS = Context(prec=15)
_PANDAS_BLANKS = {"NAType", "NaTType"}
_PANDAS_UNNAMED = re.compile(r"Unnamed: \d+(_level_\d+)?")


def grid_of_rows(rows: Iterable[Iterable[object]], *, header_rows: int = 0) -> Grid:
    """Rows of strings, numbers, dates or None. Spaces before a string are its indent."""
    cells: list[RawCell] = []
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            text, typed = _printed(value)
            if text.strip():
                cells.append(text_cell(row, column, text, header=row < header_rows, typed=typed))
        limits.CELLS.check(len(cells))
    return Grid(cells)


def grid_of_records(records: Sequence[Mapping[Any, object]]) -> Grid:
    """One row for each mapping, under a header of their keys."""
    keys = list(dict.fromkeys(key for record in records for key in record))
    limits.CELLS.check(len(keys) * len(records))
    rows = [[record.get(key) for key in keys] for record in records]
    return grid_of_rows([keys, *rows], header_rows=1)


def grid_of_frame(frame: Any) -> Grid:
    """A pandas DataFrame, known by its attributes so that pandas is never imported."""
    limits.CELLS.check(frame.size)
    index, columns = frame.index, frame.columns
    labels = [] if _only_counts(index) else _levels(index)
    header = [] if _only_counts(columns) else _levels(columns)
    corner = [[None] * len(labels) for _ in header]
    if header and labels:
        corner[-1] = list(index.names)
    top = [
        [*left, *(None if _PANDAS_UNNAMED.fullmatch(str(name)) else name for name in level)]
        for left, level in zip(corner, header, strict=True)
    ]
    # Column by column, as arrays, since anything else widens float32 and integer columns.
    body = [frame.iloc[:, position].array for position in range(len(columns))]
    return grid_of_rows([*top, *zip(*labels, *body, strict=True)], header_rows=len(top))


def text_cell(
    row: int,
    column: int,
    text: str,
    *,
    header: bool = False,
    typed: bool = False,
    place: Place = NOWHERE,
) -> RawCell:
    """A cell of a format in which leading spaces are the only way to indent."""
    indent = len(text) - len(text.lstrip())
    return RawCell(row, column, " ".join(text.split()), 1, 1, indent, header, False, typed, place)


def decimal_of(number: object) -> Decimal:
    if isinstance(number, Decimal):
        return number
    if isinstance(number, Integral):
        return Decimal(int(number))
    if isinstance(number, Fraction):
        return Decimal(number.numerator) / number.denominator
    return _FLOAT_DIGITS.normalize(Decimal(str(number)))


def date_text(day: date) -> str:
    if isinstance(day, datetime) and day.time() == time():
        return day.date().isoformat()
    return str(day)


def _printed(value: object) -> tuple[str, bool]:
    """The text of a value, and whether it is a number."""
    if isinstance(value, str):
        return value, False
    if value is None or type(value).__name__ in _PANDAS_BLANKS:
        return "", False
    if isinstance(value, Real | Decimal) and not isinstance(value, bool):
        number = decimal_of(value)
        if number.is_nan():
            return "", False
        if not number.is_finite() or abs(number.adjusted()) > 400:
            return "n/a", False
        return f"{number:f}", True
    if isinstance(value, date):
        return date_text(value), False
    return str(value), False


def _levels(axis: Any) -> list[list[Any]]:
    return [list(axis.get_level_values(level)) for level in range(axis.nlevels)]


def _only_counts(axis: Any) -> bool:
    """Whether an axis holds the positions that pandas gives by default, sorted or filtered."""
    if axis.nlevels > 1 or axis.name is not None or axis.dtype.kind not in "iu":
        return False
    return not all(1800 <= label <= 2200 for label in axis)
