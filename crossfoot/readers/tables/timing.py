"""The period of each cell: from its headers first, then from the text above the table."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from crossfoot.document.fiscal import Calendar
from crossfoot.document.model import HeaderPath, Period
from crossfoot.document.periods import UNSAID, Mention, When, find_periods
from crossfoot.readers.tables.context import Context
from crossfoot.readers.tables.draft import Draft
from crossfoot.readers.tables.labels import clean, is_time
from crossfoot.readers.tables.layout import Header
from crossfoot.readers.tables.sections import Placed

SEVERAL = When(year=0)
"""For a header that names more than one year, as "2024 vs 2023" does."""

_DEADLINE = re.compile(
    r"\b(?:due|matur\w+|expir\w+|series|through|after|beyond|before|prior to|since|act of|asu"
    r"|than|issued)(?: in| on)? $",
    re.IGNORECASE,
)
_NAMES_A_THING = re.compile(
    r" (?:(?!20\d\d )\w+ ){0,3}(?:plan|notes|program|facility|act)\b| and (?:there|beyond|after)",
    re.I,
)
_STAMP = re.compile(
    r"\b(?:(?:export|print|download|extract|access|refresh|publish)(?:ed)?|(?:creat|generat"
    r"|retriev|updat|releas|prepar|fil)ed?|modified|run)(?: date)?(?: by .{1,25})?(?: on| at)?:?"
    r" ?(?:\w{3,6}day,? )?$",
    re.IGNORECASE,
)
_AN_AGE = re.compile(r"\b(?:to|than|over|under|less|more|within|due)\b.*month", re.IGNORECASE)
_BALANCE = re.compile(r"balance|outstanding|vested|beginning|ending|\bas of\b|\bat\b", re.I)
_AT_A_DATE = re.compile(r"\bas (?:of|at)\b(?! and| or)|^at\b(?! and| or)", re.IGNORECASE)
_RANGE = re.compile(r",? *(?:[-–—]|to|through) *", re.IGNORECASE)
_ASIDE = re.compile(r"\([^()]*\)")
_COMPARES = re.compile(r"change|increase|decrease|varian|growth|\bvs\b|^\W*[$%]\W*$", re.I)


class Timer:
    """Works out the periods of a row once for all the rows that say the same about time."""

    def __init__(
        self, draft: Draft, placed: list[Placed], context: Context, calendar: Calendar
    ) -> None:
        self._draft, self._placed, self._calendar = draft, placed, calendar
        self._above = context.about_time
        self._rows = _row_whens([item.names for item in placed])
        self._rows_are_dated = sum(bool(w.year and not w.day) for w in self._rows[:50]) > 1
        self._known: dict[tuple[When, bool, Header], dict[int, Period | None]] = {}

    def periods(self, position: int) -> dict[int, Period | None]:
        """By column, the periods of a row."""
        row, when = self._placed[position].row, self._rows[position]
        key = (when, bool(when.month) and _is_balance(row.text), row.header)
        if key not in self._known:
            self._known[key] = self._work_out(*key)
        return self._known[key]

    def _work_out(self, row: When, balance: bool, header: Header) -> dict[int, Period | None]:
        names = self._draft.names[header]
        whens = {column: _when_of(own) for column, own in names.items()}
        dated = {when for when in whens.values() if when.year}
        above = (" ".join(header.corner), *self._above)
        periods: dict[int, Period | None] = {}
        for column, when in whens.items():
            if when is UNSAID and len(dated) == 1 and not row.year:
                # "December 31, 2024 | Level 1 | Level 2": the one date stands for all.
                compares = any(map(_COMPARES.search, names[column]))
                when = when if compares else next(iter(dated))
            when = _combine(row, when, balance)
            undated = not when.year and (dated or self._rows_are_dated)
            if not (when is SEVERAL or undated or (balance and when.year)):
                instant = balance or any(map(_AT_A_DATE.search, names[column]))
                when = _complete(when, above, instant)
            periods[column] = self._calendar.period(when) if when.year else None
        return periods


@lru_cache(maxsize=1 << 16)
def _when_of(names: HeaderPath) -> When:
    """What a path says of time. Inner names override outer ones."""
    when = UNSAID
    for text in _phrases(names):
        inner = _when_in(text)
        when = inner if inner is SEVERAL else inner.within(when)
    return when


def _phrases(names: HeaderPath) -> Iterator[str]:
    """A duration may be broken over two headers: "Three Months", "Ended"."""
    phrase = ""
    for name in map(clean, names):
        if phrase and not name.lower().startswith("end"):
            yield phrase
            phrase = ""
        phrase = f"{phrase} {name}".strip()
    yield phrase


@lru_cache(maxsize=1 << 16)
def _when_in(text: str) -> When:
    if "(" in text and any(m.when.year for m in find_periods(_ASIDE.sub("", text))):
        text = _ASIDE.sub("", text)
    mentions = find_periods(text)
    if len(mentions) == 2 and _RANGE.fullmatch(text, mentions[0].end, mentions[1].start):
        start, end = (mention.when for mention in mentions)
        if start.day and end.day:
            return replace(end, months=_months_between(start, end))
    whens = [mention.when for mention in mentions if _is_its_period(text, mention)]
    return SEVERAL if len({when.year for when in whens} - {None}) > 1 else _agreed(whens)


def _is_its_period(text: str, mention: Mention) -> bool:
    """ "Notes due 2030", "2019 Plan" and "Three to six months" do not date their figures."""
    when = mention.when
    if not (when.year or when.month or when.quarter or "end" in text.lower()):
        return not _AN_AGE.search(text)
    deadline = _DEADLINE.search(text[max(0, mention.start - 20) : mention.start])
    return bool(when.months) or not (deadline or _NAMES_A_THING.match(text, mention.end))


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
    """Two dates with no year are taken to be in the same one."""
    years = end.year - start.year if start.year and end.year else 0
    days = ((end.day or 30) - (start.day or 30)) / 30.44
    months = round(12 * years + (end.month or 0) - (start.month or 0) + days)
    return months if months > 0 else None


def _is_balance(label: str) -> bool:
    when = _when_in(clean(label))
    return bool(when.month and not when.months and (_BALANCE.search(label) or is_time(label)))


def _row_whens(paths: list[HeaderPath]) -> list[When]:
    """In a roll-forward, the rows between two dated balances cover the time between them."""
    whens = [_when_of(path) for path in paths]
    opening: int | None = None
    for index, path in enumerate(paths):
        if not (whens[index].year and whens[index].month and _is_balance(path[-1])):
            continue
        if opening is not None and (months := _months_between(whens[opening], whens[index])):
            during = replace(whens[index], months=months, quarter=None)
            for between in range(opening + 1, index):
                if not whens[between].month:
                    whens[between] = during
        opening = index
    return whens


def _combine(row: When, column: When, balance: bool) -> When:
    """The column's period, narrowed by the row's; but a dated balance keeps its own date."""
    if column is SEVERAL or (row is SEVERAL and not column.year):
        return SEVERAL
    if balance:
        return When(row.year or column.year, row.month, row.day)
    if row is SEVERAL or (column.year and row.year and row.year != column.year):
        return column
    return column.within(row) if column.month and not row.quarter else row.within(column)


def _complete(when: When, above: tuple[str, ...], instant: bool) -> When:
    """Add what the corner cell and the text above say, where they do not contradict it."""
    for text in above:
        mentions = [
            m for m in find_periods(text) if _is_its_period(text, m) and not _is_stamp(text, m)
        ]
        said = _agreed([mention.when for mention in mentions if _fits(mention.when, when)])
        if when.year or said.year or said.months:
            when = when.within(replace(said, months=None, quarter=None) if instant else said)
        if when.year and when.month and when.months:
            break
    return when


def _is_stamp(text: str, mention: Mention) -> bool:
    """ "Exported: 2024-08-09" dates the file, and not its figures."""
    before = text[max(0, mention.start - 60) : mention.start]
    return bool(mention.when.month and not mention.when.months and _STAMP.search(before))


def _fits(said: When, when: When) -> bool:
    pairs = [(when.month, said.month), (when.months, said.months), (when.quarter, said.quarter)]
    # A duration holds for the year before as well, though the text names only this one.
    if not (said.months and when.year and (said.month or said.fiscal)):
        pairs.append((when.year, said.year))
    if when.quarter and said.month and not said.months:
        return False
    return all(mine is None or theirs is None or mine == theirs for mine, theirs in pairs)
