"""``during``, ``since`` and ``until``: a member is dated by its own text, or else by its period.

Years, halves and quarters are the report's own, where it shows when its year ends.
"""

from calendar import month_name
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache
from itertools import compress
from operator import eq, ge, le

from crossfoot.document.calendar import Calendar
from crossfoot.document.periods import When, find_periods
from crossfoot.executor.errors import UndatedError
from crossfoot.executor.members import Members
from crossfoot.executor.trace import Bound
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import Text

_TESTS = {"during": eq, "since": ge, "until": le}
_DAY, _MONTH, _QUARTER, _HALF, _YEAR = 0, 1, 3, 6, 12
"""Lengths of time, in months."""
_UNITS = {"day": _DAY, "month": _MONTH, "quarter": _QUARTER, "year": _YEAR}


def dated(members: Sequence[Bound], period: Bound, work: Members) -> list[Bound]:
    members = work.filled(members)
    documents = (each.origin.document for each in members if each.origin)
    calendar = next((each.facts.calendar for each in documents if each), Calendar())
    texts = [member for member in members if isinstance(member.value, str)]
    undated = [member for member in texts if not _named(str(member.value))]
    if undated and len(undated) < len(texts):
        # Among dates, "pending" must not borrow the period of its row.
        raise UndatedError(f"{undated[0].name} is no date. Drop it first.", work.index)
    _wanted(period, calendar, work)
    times = [_time(member, calendar, work) for member in members]
    return list(compress(members, kept_times(times, members, period, calendar, work)))


def periods_of(members: Sequence[Bound], unit: Bound, work: Members) -> list[Bound]:
    members = work.filled(members)
    documents = (each.origin.document for each in members if each.origin)
    calendar = next((each.facts.calendar for each in documents if each), Calendar())
    times = [_time(member, calendar, work) for member in members]
    names = (period_name(time, unit, members, n, calendar, work) for n, time in enumerate(times))
    return [
        Bound(Text(name), None, label=member.label, origin=member.origin)
        for member, name in zip(members, names, strict=True)
    ]


def period_name(
    time: When, unit: Bound, members: Sequence[Bound], n: int, calendar: Calendar, work: Members
) -> str:
    length = _UNITS.get(str(unit.value).lower())
    if length is None:
        raise UndatedError(f"periods takes one of {', '.join(_UNITS)}, in quotes.", work.index)
    if _length(time) > length:
        message = f"{members[n].name} is not dated that finely. Drop it first."
        raise UndatedError(calendar.order.doubt or message, work.index)
    year, part, *day = _position(time, length, calendar)
    if length > _MONTH:
        return f"Q{part + 1} {year}" if length == _QUARTER else str(year)
    return f"{year}-{part:02}-{day[0]:02}" if length == _DAY else f"{month_name[part]} {year}"


def kept_times(
    times: Sequence[When],
    members: Sequence[Bound],
    period: Bound,
    calendar: Calendar,
    work: Members,
) -> list[bool]:
    """Whether the step keeps each time. A member is looked at only to be named in an error."""
    wanted = _wanted(period, calendar, work)
    if wanted.year is None and times:
        wanted = replace(wanted, year=_only_year(times, wanted, calendar, work))
    return [_passes(members, n, time, wanted, calendar, work) for n, time in enumerate(times)]


def _passes(
    members: Sequence[Bound], n: int, time: When, wanted: When, calendar: Calendar, work: Members
) -> bool:
    length = max(_length(time), _length(wanted))
    own, other = _position(time, length, calendar), _position(wanted, length, calendar)
    if own == other and _length(time) > _length(wanted):
        member = members[n]
        # A year is in none of its quarters, and neither before nor after them.
        if work.operation == "during" and not (member.origin and _is_vague(member)):
            return False
        raise UndatedError(
            calendar.order.doubt or f"{member.name} is not dated that finely. Drop it first.",
            work.index,
        )
    return bool(_TESTS[work.operation](own, other))


def _is_vague(member: Bound) -> bool:
    """Whether only its year is known, as opposed to its being for the whole year."""
    period = member.origin.item.period if member.origin else None
    return period is None or not (period.months or period.quarter)


def _wanted(period: Bound, calendar: Calendar, work: Members) -> When:
    if period.source:
        return _time(period, calendar, work)
    when = _named(str(period.value))
    # "Six months ended June 30" and "year to date" have a start that the words do not give.
    span = when and (when.to_date or (when.months and not (when.quarter or when.half)))
    if when is None or span or when.either_way:
        raise UndatedError(
            f"{operand_text(period.operand)[:40]} is no clear period. "
            'Write one such as 2024, "2024-Q2", "2024-03" or "2024-03-15".',
            work.index,
        )
    return when


def _only_year(times: Sequence[When], wanted: When, calendar: Calendar, work: Members) -> int:
    years = {time.year if wanted.month else _position(time, _YEAR, calendar)[0] for time in times}
    if len(years) > 1:
        raise UndatedError("the members span several years. Give the period's year.", work.index)
    return years.pop() or 0


@lru_cache(maxsize=4096)
def _named(text: str) -> When | None:
    """The time that is the whole of the text."""
    text = text.strip()
    found = find_periods(text)
    return found[0].when if len(found) == 1 and found[0].end - found[0].start == len(text) else None


def _time(member: Bound, calendar: Calendar, work: Members) -> When:
    if isinstance(member.value, str) and (when := _named(member.value)) and when.year:
        return calendar.order.settle(when)
    source = member.origin or member.source
    period = source.item.period if source else None
    if period is None:
        raise UndatedError(f"{member.name} has no date. Drop it, or keep by label.", work.index)
    end, year = period.end, period.fiscal_year or period.year
    if end and period.months in (None, _MONTH):
        return When(end.year, end.month, None if period.months else end.day)
    if period.quarter and period.months in (None, _QUARTER):
        return When(year, quarter=period.quarter)
    if end and period.months == _QUARTER:
        return When(calendar.year_of(end), quarter=calendar.quarter_of(end))
    if end and period.months == _HALF and calendar.quarter_of(end) % 2 == 0:
        return When(calendar.year_of(end), half=calendar.quarter_of(end) // 2)
    return When(year)


def _length(when: When) -> int:
    if when.month:
        return _DAY if when.day else _MONTH
    return _QUARTER if when.quarter else _HALF if when.half else _YEAR


def _position(when: When, length: int, calendar: Calendar) -> tuple[int, ...]:
    """Which day, month, quarter, half or year it is in."""
    year, quarter = when.year or 0, when.quarter or 2 * (when.half or 2)
    if when.month and length <= _MONTH:
        return year, when.month, (when.day or 0) * (length == _DAY)
    if when.month:
        day = _day(year, when.month, when.day or 15)
        year, quarter = calendar.year_of(day), calendar.quarter_of(day)
    return year, (quarter * _QUARTER - 1) // length


def _day(year: int, month: int, day: int) -> date:
    try:
        return date(year, month, day)
    except ValueError:  # "February 30" is still in February.
        return date(max(year, 1900), month, 28)
