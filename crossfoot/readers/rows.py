"""Python's own tables: rows of values, and records."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Context, Decimal
from fractions import Fraction
from itertools import chain, islice
from numbers import Integral, Real
from typing import Any

from crossfoot.document.model import NOWHERE, Place
from crossfoot.document.raw import Grid, RawCell
from crossfoot.readers import limits
from crossfoot.readers.limits import LONG
from crossfoot.readers.records import HEAD, streamed

# A float holds 15 decimal digits faithfully; the rest is noise, as in 0.1 + 0.2.
_FLOAT_DIGITS = Context(prec=15)
_TAB_BETWEEN_DIGITS = re.compile(r"(?<=\d)\t+(?=\d)")
_PAST_THE_LIMIT = [None]
_PANDAS_BLANKS = {"NAType", "NaTType"}


def grid_of_rows(rows: Iterable[Iterable[object]], *, header_rows: int = 0) -> Grid:
    """Rows of strings, numbers, dates or None. Spaces before a string are its indent."""
    rest = iter(rows)
    first = [list(values) for values in islice(rest, LONG + 2)]
    if len(first) <= LONG + 1 or header_rows > 1:
        return _grid_of(chain(first, rest), header_rows)
    # Should they be no records after all, the rows are read again as cells, up to their limit.
    again: list[Iterable[object]] = []

    def texts() -> Iterator[list[str]]:
        for values in map(list, chain(first, rest)):
            if len(again) * len(first[0]) <= limits.CELLS.most:
                again.append(values)
            else:
                again[-1] = _PAST_THE_LIMIT
            yield [_printed(value)[0] for value in values]

    if long := streamed(_grid_of(first[: 2 * HEAD], header_rows), texts()):
        return long
    if again and again[-1] is _PAST_THE_LIMIT:
        raise limits.CELLS.error()
    return _grid_of(chain(again, first[len(again) :], rest), header_rows)


def _grid_of(rows: Iterable[Iterable[object]], header_rows: int) -> Grid:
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
    limits.check_size(len(records), len(keys))
    rows = ([record.get(key) for key in keys] for record in records)
    return grid_of_rows(chain([keys], rows), header_rows=1)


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
    return RawCell(row, column, tidied(text), 1, 1, indent, header, False, typed, place)


def tidied(text: str) -> str:
    """Line breaks stay, since they tell figures that are stacked in a cell apart."""
    if "\t" in text:
        text = _TAB_BETWEEN_DIGITS.sub("\n", text)
    if "\n" not in text and "\r" not in text:
        return " ".join(text.split())
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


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
    if type(value) is int and abs(value) < 10**18:
        return str(value), True
    if (
        type(value) is float
        and len(text := repr(value)) < 16
        and text[-1] not in "fn"
        and "e" not in text
    ):
        return text.removesuffix(".0"), True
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
