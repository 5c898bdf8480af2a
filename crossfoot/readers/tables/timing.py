"""The period of each cell: from its headers first, then from the text above the table."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from crossfoot.document.model import HeaderPath
from crossfoot.document.periods import UNSAID, When, find_periods
from crossfoot.readers.tables.labels import clean, is_time

SEVERAL = When(year=0)
"""For a header that names more than one year, as "2024 vs 2023" does."""

_NOT_ITS_PERIOD = re.compile(
    r"\b(?:due|matur\w+|expir\w+|series|through|after|beyond|before|prior to|since|act of|asu"
    r"|than|issued)(?: in| on)? $",
    re.IGNORECASE,
)
_NAMES_A_THING = re.compile(
    r" (?:\w+ ){0,3}(?:plan|notes|program|facility|act)\b| and (?:th|be)", re.I
)
_BALANCE = re.compile(
    r"balance|outstanding|vested|beginning|ending|\bas (?:of|at)\b|^at\b| at\b", re.IGNORECASE
)
_AT_A_DATE = re.compile(r"\bas (?:of|at)\b(?! and)|^at\b", re.IGNORECASE)
_RANGE = re.compile(r" ?(?:[-–—]|to|through) ?")


@lru_cache(maxsize=1 << 16)
def when_of(names: HeaderPath) -> When:
    """What a path says of time. Inner names override outer ones."""
    when = UNSAID
    for text in _phrases(names):
        inner = _when_in(text)
        when = inner if inner is SEVERAL else inner.within(when)
    return when


def _phrases(names: HeaderPath) -> Iterable[str]:
    """A date or a duration may be broken over several headers: "Three Months", "Ended"."""
    phrase = ""
    for name in map(clean, names):
        if phrase and not name.lower().startswith("end"):
            yield phrase
            phrase = ""
        phrase = f"{phrase} {name}".strip()
    yield phrase


@lru_cache(maxsize=1 << 16)
def _when_in(text: str) -> When:
    mentions = [
        mention
        for mention in find_periods(text)
        if not (_NOT_ITS_PERIOD.search(text[: mention.start]) and mention.when.months != 12)
        and (mention.when.year or mention.when.quarter or "end" in text.lower() or _is_plain(text))
        and not _NAMES_A_THING.match(text, mention.end)
    ]
    if len(mentions) == 2 and _RANGE.fullmatch(text, mentions[0].end, mentions[1].start):
        start, end = (mention.when for mention in mentions)
        if start.day and end.day:
            return replace(end, months=_months_between(start, end))
    if len({mention.when.year for mention in mentions} - {None}) > 1:
        return SEVERAL
    return _agreed([mention.when for mention in mentions])


def _is_plain(text: str) -> bool:
    """Whether a duration with no year is a period: "Six months" is, "Three to six months" is not."""
    return not re.search(
        r"\b(?:to|than|over|under|less|more|within|due)\b.*(?:month|year)", text, re.I
    )


def _agreed(whens: list[When]) -> When:
    """The parts on which they do not differ."""
    if len(whens) < 2:
        return whens[0] if whens else UNSAID
    years = {when.year for when in whens if when.year}
    days = {(when.month, when.day) for when in whens if when.month}
    spans = {(when.months, when.quarter) for when in whens if when.months}
    month, day = days.pop() if len(days) == 1 else (None, None)
    months, quarter = spans.pop() if len(spans) == 1 else (None, None)
    year = years.pop() if len(years) == 1 else None
    return When(year, month, day, months, quarter, fiscal=all(when.fiscal for when in whens))


def _months_between(start: When, end: When) -> int | None:
    first, last = start.period(), end.period()
    if not (first and last and first.end and last.end):
        return None
    return max(0, round((last.end - first.end).days / 30.44)) or None


def is_balance(label: str) -> bool:
    when = _when_in(clean(label))
    return bool(when.month and not when.months and (_BALANCE.search(label) or is_time(label)))


def row_whens(paths: list[HeaderPath]) -> list[When]:
    """In a roll-forward, the rows between two dated balances cover the time between them."""
    whens = [when_of(path) for path in paths]
    opening: int | None = None
    for index, path in enumerate(paths):
        if not (path and whens[index].year and is_balance(path[-1])):
            continue
        if opening is not None and (months := _months_between(whens[opening], whens[index])):
            during = replace(whens[index], months=months, quarter=None)
            for between in range(opening + 1, index):
                if not whens[between].month:
                    whens[between] = during
        opening = index
    return whens


def combine(row: When, column: When, balance: bool) -> When:
    """The column's period, narrowed by the row's; but a dated balance keeps its own date."""
    if column is SEVERAL or (row is SEVERAL and not column.year):
        return SEVERAL
    if balance and row.month:
        return When(row.year or column.year, row.month, row.day)
    if row is SEVERAL or (column.year and row.year and row.year != column.year):
        return column
    return column.within(row) if column.month and not row.quarter else row.within(column)


def complete(when: When, names: HeaderPath, above: tuple[str, ...], table_is_dated: bool) -> When:
    """Add what the corner cell and the text above say, where they do not contradict it."""
    if when is SEVERAL or (table_is_dated and not when.year):
        return UNSAID
    instant = any(_AT_A_DATE.search(name) for name in names)
    for text in above:
        said = _agreed([m.when for m in find_periods(text) if _fits(m.when, when)])
        if when.year or said.year or said.months:
            when = when.within(replace(said, months=None, quarter=None) if instant else said)
        if when.year and when.month and when.months:
            break
    return when


def _fits(said: When, when: When) -> bool:
    return all(
        mine is None or theirs is None or mine == theirs
        for mine, theirs in (
            (when.month, said.month),
            (when.months, said.months),
            (when.quarter, said.quarter),
            (when.year, said.year),
        )
    ) and not (when.quarter and said.month and not said.months)
