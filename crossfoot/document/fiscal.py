"""A report's fiscal calendar, worked out from the periods that it mentions."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache

from crossfoot.document.model import Period
from crossfoot.document.periods import When, find_periods

_ENDS_ON = re.compile(
    r"[\s,(\"“”)]*(?:which |that |is the |was the |(?:will )?end(?:ed|s|ing)? ?(?:on )?"
    r"|or )*[\s\"“(]*",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Calendar:
    last_month: int | None = None
    """The month in which the fiscal year ends. None where the report does not show it."""
    offset: int = 0
    """-1 where a fiscal year is named after the calendar year before the one in which it ends."""

    def period(self, when: When) -> Period | None:
        """The period, with the fiscal year and the quarter that its end date implies."""
        return _period(self, when)


@lru_cache(maxsize=1 << 12)
def _period(calendar: Calendar, when: When) -> Period | None:
    period = when.period()
    if not (period and period.end and calendar.last_month and period.year > 1):
        return period
    year, month = _closing_month(period.end)
    if when.day == 1 and not when.months:
        year, month = period.year, period.end.month  # An opening balance.
    fiscal_year = year + (month > calendar.last_month) + calendar.offset
    into_year = (month - calendar.last_month - 1) % 12 + 1
    quarter = into_year // 3 if period.months == 3 and into_year % 3 == 0 else None
    return replace(period, fiscal_year=fiscal_year, quarter=period.quarter or quarter)


def _closing_month(end: date) -> tuple[int, int]:
    """A year of 52 or 53 weeks may run a few days into the next month."""
    nearly = end - timedelta(days=7)
    return nearly.year, nearly.month


def find_calendar(texts: Iterable[str]) -> Calendar:
    """Years, and six and nine months to date, all start when the fiscal year does."""
    months: Counter[int] = Counter()
    offsets: Counter[int] = Counter()
    for text in texts:
        mentions = find_periods(text)
        for index, mention in enumerate(mentions):
            when = mention.when
            if not (when.month and when.day):
                continue
            year, month = _closing_month(date(when.year or 2000, when.month, min(when.day, 28)))
            if when.months in (6, 9, 12):
                months[(month - when.months - 1) % 12 + 1] += 1
            for other in mentions[max(0, index - 1) : index + 2]:
                named = other.when.fiscal and other.when.year and not other.when.month
                gap = text[min(other.end, mention.end) : max(other.start, mention.start)]
                if named and when.year and month <= 3 and _ENDS_ON.fullmatch(gap):
                    offsets[(other.when.year or 0) - year] += 1
    if not months:
        return Calendar()
    return Calendar(months.most_common(1)[0][0], -1 if offsets[-1] > offsets[0] else 0)
