"""A first column of dates that were saved as numbers."""

import re
from datetime import date, timedelta

from crossfoot.readers.tables.entries import Line

_HEADER = re.compile(
    r"(?:(?!to )\w+[ _])?date|month|period|(?:week|month|quarter|year|period)[ _]end(?:ed|ing)?",
    re.IGNORECASE,
)
_COMPACT = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])?")
_SERIAL = re.compile(r"[2-5]\d{4}")
_MOST_LINES_ABOVE = 12


def spell_out_dates(lines: list[Line], day_zero: date) -> None:
    """Only under a header that says so, and only if every number there can be a date."""
    for top, (head, *_) in enumerate(lines[:_MOST_LINES_ABOVE]):
        if _HEADER.fullmatch(head.text):
            below = [line[0] for line in lines[top + 1 :]]
            numbers = [entry for entry in below if entry.figure and entry.first == head.first]
            dates = [_spelled(entry.text, day_zero) for entry in numbers]
            if all(dates) and 2 * len(dates) > len(below):
                for entry, text in zip(numbers, dates, strict=True):
                    entry.text, entry.figure = text, None
            return


def _spelled(digits: str, day_zero: date) -> str:
    if compact := _COMPACT.fullmatch(digits):
        year, month, day = compact.groups()
        return f"{year}-{month}-{day}" if day else f"{month}/{year}"
    return str(day_zero + timedelta(int(digits))) if _SERIAL.fullmatch(digits) else ""
