"""A company's fiscal calendar, worked out from the periods that it prints.

A *point* is a month counted from year 0, so that March 2025 less 12 is March 2024.
"""

from calendar import monthrange
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from crossfoot.document.model import Period

_SPILL_DAYS = 7
"""A year of 52 or 53 weeks may end this far into the next month."""
_MONTH_NAMES = """
    January February March April May June July August September October November December
"""
_MONTHS = _MONTH_NAMES.split()


def point_of(year: int, month: int, day: int | None = None) -> int:
    return year * 12 + month - (1 if day and day <= _SPILL_DAYS else 0)


def end_point(period: Period) -> int | None:
    return point_of(period.end.year, period.end.month, period.end.day) if period.end else None


def period_to(point: int, months: int) -> Period:
    """The period of that many months which ends with the month at `point`."""
    year, month = (point - 1) // 12, (point - 1) % 12 + 1
    return Period(year, date(year, month, monthrange(year, month)[1]), months)


def in_words(period: Period) -> str:
    """For example "the 3 months ended June 30, 2025", "Q2 2025" or "fiscal 2024"."""
    if period.end:
        day = f"{_MONTHS[period.end.month - 1]} {period.end.day}, {period.end.year}"
        lengths = {1: "month", 12: "year"}
        length = period.months and lengths.get(period.months, f"{period.months} months")
        return f"the {length} ended {day}" if length else day
    year = f"fiscal {period.fiscal_year}" if period.fiscal_year else str(period.year)
    if period.quarter:
        return f"Q{period.quarter} {year}"
    return year if period.months in (None, 12) else f"{period.months} months of {year}"


def listed(periods: Iterable[Period]) -> str:
    """One or two periods in words, or the first and the last of more."""
    names = list(dict.fromkeys(map(in_words, periods)))
    return " and ".join(names) if len(names) <= 2 else f"{names[0]} to {names[-1]}"


@dataclass(frozen=True, slots=True)
class FiscalCalendar:
    last_month: int = 12
    named_by_start: bool | None = None
    """Whether the year that ends in January 2025 is fiscal 2024. None where nothing says."""

    def end_of(self, fiscal_year: int, quarter: int = 4) -> int:
        """The point at which a quarter of a fiscal year ends."""
        return (fiscal_year + bool(self.named_by_start)) * 12 + self.last_month - 3 * (4 - quarter)

    def year_at(self, point: int) -> int:
        return (point - self.last_month + 11) // 12 - bool(self.named_by_start)


def fiscal_calendar(periods: Iterable[Period]) -> FiscalCalendar | None:
    """The calendar that most of the periods imply, or None. Repeats count as votes."""
    dated = [(period, point) for period in periods if (point := end_point(period))]
    # Six, nine and twelve months start with the fiscal year, and so does a first quarter.
    starts = Counter(
        (point - (3 * period.quarter if period.quarter else period.months or 0)) % 12
        for period, point in dated
        if period.quarter or period.months in (6, 9, 12)
    )
    balances = sorted({point for period, point in dated if period.months is None})
    if not starts and len(balances) == 2 and balances[1] - balances[0] in (3, 6, 9):
        # An interim balance sheet is set against the last year's end.
        starts[balances[0] % 12] = 1
    if not starts:
        return None
    by_end = FiscalCalendar(starts.most_common(1)[0][0] or 12)
    namings = Counter(
        period.fiscal_year < by_end.year_at(point) for period, point in dated if period.fiscal_year
    )
    return FiscalCalendar(by_end.last_month, namings.most_common(1)[0][0] if namings else None)
