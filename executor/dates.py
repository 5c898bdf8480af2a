"""``during``, ``since`` and ``until``: a member is dated by its own text, or else by its period."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from operator import eq, ge, le

from crossfoot.document.periods import When, find_periods
from crossfoot.executor.errors import UndatedError
from crossfoot.executor.members import Members
from crossfoot.executor.trace import Bound
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import Number

_TESTS = {"during": eq, "since": ge, "until": le}
_DAY_AND_MONTH = re.compile(r"\s*(\d\d?)[-/.](\d\d?)[-/.]\d\d")
_DAY, _MONTH, _QUARTER, _HALF, _YEAR = 0, 1, 3, 6, 12
"""Lengths of time, in months."""


def dated(members: Sequence[Bound], period: Bound, work: Members) -> list[Bound]:
    wanted = _wanted(period, work)
    length, day_first = _length(wanted), _day_first(members, work)
    # A blank among figures has no period to go by, and would be left out in any case.
    members = work.filled(members)
    texts = [member for member in members if isinstance(member.value, str)]
    undated = [member for member in texts if not _named(str(member.value))]
    if undated and len(undated) < len(texts):
        # Among dates, "pending" must not borrow the period of its row.
        raise UndatedError(f"{undated[0].name} is no date. Drop it first.", work.index)
    times = [_time(member, day_first, work) for member in members]
    if wanted.year is None:
        years = {time.year for time in times if time.year}
        if len(years) > 1:
            name = operand_text(period.operand)
            raise UndatedError(f"the members span several years. Add one to {name}.", work.index)
        wanted = replace(wanted, year=min(years, default=None))
    kept = []
    for member, time in zip(members, times, strict=True):
        if time.year is None and wanted.year is not None:
            raise UndatedError(f"{member.name} has no year. Keep it by label.", work.index)
        if _length(time) > length and time.year == wanted.year:
            # A year is in none of its quarters, but may be wholly before or after one.
            if work.operation == "during":
                continue
            if _position(time, _length(time)) == _position(wanted, _length(time)):
                raise UndatedError(
                    f"{member.name} covers more than the period. Drop it first.", work.index
                )
        common = max(length, _length(time))
        if _TESTS[work.operation](_position(time, common), _position(wanted, common)):
            kept.append(member)
    return kept


def _wanted(period: Bound, work: Members) -> When:
    if period.source:
        return _time(period, _day_first([period], work), work)
    text = period.operand.text if isinstance(period.operand, Number) else str(period.value)
    when = _named(text)
    # "Six months ended June 30" and "year to date" are spans that a calendar must place.
    span = when and (when.to_date or (when.months and not (when.quarter or when.half)))
    if when is None or span or _DAY_AND_MONTH.match(text):
        raise UndatedError(
            f"{operand_text(period.operand)[:40]} is no period. "
            'Write one such as 2024, "2024-Q2", "2024-03" or "2024-03-15".',
            work.index,
        )
    return when


@lru_cache(maxsize=4096)
def _named(text: str) -> When | None:
    """The time that is the whole of the text."""
    text = text.strip()
    found = find_periods(text)
    return found[0].when if len(found) == 1 and found[0].end - found[0].start == len(text) else None


def _time(member: Bound, day_first: bool, work: Members) -> When:
    if isinstance(member.value, str) and (when := _named(member.value)):
        parts = _DAY_AND_MONTH.match(member.value)
        return (
            replace(when, day=int(parts[1]), month=int(parts[2])) if parts and day_first else when
        )
    source = member.origin or member.source
    period = source.item.period if source else None
    if period is None:
        raise UndatedError(f"{member.name} has no date. Drop it, or keep by label.", work.index)
    end = period.end
    if end and not period.months and not period.quarter:
        return When(year=end.year, month=end.month, day=end.day)
    if end and period.months == _MONTH:
        return When(year=end.year, month=end.month)
    year = period.fiscal_year or period.year
    if period.quarter and period.months in (None, _QUARTER):
        return When(year=year, quarter=period.quarter)
    if end and period.months == _QUARTER:
        return When(year=end.year, quarter=(end.month + 2) // 3)
    return When(year=year)


def _day_first(members: Sequence[Bound], work: Members) -> bool:
    """One order for the whole set, which a day past the 12th gives away."""
    found = (_DAY_AND_MONTH.match(each.value) for each in members if isinstance(each.value, str))
    parts = [(int(match[1]), int(match[2])) for match in found if match]
    day_first, month_first = (any(pair[n] > 12 for pair in parts) for n in (0, 1))
    if day_first == month_first and any(first != second for first, second in parts):
        raise UndatedError(
            "the dates may have the day or the month first. Write them as 2024-03-15.", work.index
        )
    return day_first


def _length(when: When) -> int:
    if when.quarter or when.half:
        return _QUARTER if when.quarter else _HALF
    if when.month:
        return (when.months or _DAY) if when.day else _MONTH
    return _YEAR


def _position(when: When, length: int) -> tuple[int, ...]:
    """Which day, month, quarter, half or year it ends in."""
    month = when.month or (when.quarter or 0) * _QUARTER or (when.half or 0) * _HALF or _YEAR
    return (
        (when.year or 0, (month - 1) // length)
        if length
        else (when.year or 0, month, when.day or 0)
    )
