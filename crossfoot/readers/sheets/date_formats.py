"""Dates and times, which a workbook stores as numbers of days and tells by their format."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache

from crossfoot.readers.rows import date_text
from crossfoot.readers.sheets.number_formats import LONGEST, TOKEN

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
_LAST_SERIAL = 2_957_003
_FALSE_LEAP_DAY = 60
"""Excel counts a 29 February 1900."""


def dated(number: Decimal, code: str, day_zero: date) -> Decimal | date | timedelta:
    """The date or the length of time that the number stands for, if its format says so."""
    fields = _fields(code)
    if not (fields and number.is_finite() and abs(number) <= _LAST_SERIAL):
        return number
    span = timedelta(seconds=round(number * 86_400))
    if not re.search("[ydq]", fields) and re.search("[hs]", fields):
        return span
    if number < 1:
        return number
    early = day_zero.year < 1900 and number < _FALSE_LEAP_DAY
    return datetime.combine(day_zero, time()) + span + timedelta(early)


def time_text(value: date | timedelta, code: str) -> str:
    """A date shown without its day stands for the month, the quarter or the year."""
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value).total_seconds()), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    fields = _fields(code)
    if "d" in fields or "h" in fields or not fields:
        return date_text(value)
    if "q" in fields:
        return f"Q{(value.month + 2) // 3} {value.year}"
    if "m" in fields:
        return f"{_MONTHS.split()[value.month - 1]} {value.year}"
    # The words of "FY"yy and yyyy"E" tell one column from another.
    tokens = TOKEN.finditer(code[:LONGEST].partition(";")[0])
    parts = [token["quoted"] or token["escaped"] or (token["bare"] and "\0") for token in tokens]
    return re.sub("\0+", str(value.year), "".join(filter(None, parts))).strip()


@lru_cache(maxsize=1024)
def _fields(code: str) -> str:
    """The letters that stand for parts of a date or a time. Beside digits, as in 0.0M, none do."""
    fields = ""
    for token in TOKEN.finditer(code[:LONGEST].lower()):
        if token["bare"] == ";":
            break
        if token["digits"] and not fields.endswith("s"):
            return ""
        fields += re.sub("[^ymdhsq]", "", token["bare"] or token["elapsed"] or "")
    return fields
