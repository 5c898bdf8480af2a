"""Periods that the print leaves open, settled by the calendar and by what each figure is.

A column headed "2024" is the year for a flow, and the year's end for a balance. Under "Year ended
June 30, 2024", the cash at the end of the year is a balance, and so is that at its beginning.
"""

import re
from dataclasses import replace
from datetime import date
from itertools import pairwise

from crossfoot.document.calendar import Calendar, end_point
from crossfoot.document.memo import memo
from crossfoot.document.model import Cell, Document, Figure, Period, Sentence, Spot, Table
from crossfoot.document.periods import find_periods
from crossfoot.facts.model import UNKNOWN, Meaning
from crossfoot.facts.revision import revised

CLEAR = 0.8
"""How sure the tagger must be to overrule a printed length, or to date an undated table."""
_OPENING = re.compile(
    r"\b(?:beginning|start)\b(?! after| in\b| on\b|[- ]up)|brought forward"
    r"|(?<!pre-)(?<!store )\bopening\b(?! (?:costs?|expenses?))",
    re.IGNORECASE,
)
_OF_AN_EVENT = re.compile(r"acqui[rs]|purchase price|merger|inception|grant date|closing", re.I)
_DURING = re.compile(r"\b(?:in|for|during|throughout)(?: the)?(?: year)? $", re.IGNORECASE)
_AT_THE_END = re.compile(r"\bend(?: of)?(?: the)? $", re.IGNORECASE)


def settle_periods(document: Document) -> Document:
    facts, calendar = document.facts, document.calendar or Calendar()
    periods: dict[Spot, Period | None] = {}
    tables: dict[Table, _Dater] = {}
    for line in facts.lines:
        if line.table not in tables:
            tables[line.table] = _Dater(line.table, calendar)
        dater, meaning = tables[line.table], facts.meaning(line)
        for cell in line.cells:
            if (period := dater.period(cell, meaning)) is not cell.period:
                periods[cell.spot] = period
    for sentence in document.sentences if calendar.latest else ():
        for figure in sentence.figures:
            if period := _in_prose(figure, sentence, calendar):
                periods[sentence.spot(figure)] = period
    return revised(document, ("period",), {spot: (period,) for spot, period in periods.items()})


class _Dater:
    """Settles the periods of one table."""

    def __init__(self, table: Table, calendar: Calendar) -> None:
        self._calendar, self._latest = calendar, calendar.latest
        self._printed = table.survey.periods
        years = {period.year for period in self._printed if not period.end}
        # Beside a year that is still running, "2023" is a part of its year too.
        running = self._latest and calendar.interim and self._latest.fiscal_year in years
        self._whole_years = not running
        self._of_the_report = self._is_current(table)
        self._known: dict[tuple[Period | None, bool, bool, bool], Period | None] = {}

    def _is_current(self, table: Table) -> bool:
        """Whether an undated figure is of the report's own period, as a schedule's total is."""
        year = self._latest.year if self._latest else 0
        if not year or _OF_AN_EVENT.search(
            " ".join((table.title, table.lead, *table.headings[-1:]))
        ):
            return False
        years = [period.year for period in self._printed]
        if not years and any(find_periods(name) for c in table.columns for name in c.path):
            return False
        return not years or year <= min(years) < max(years)

    def period(self, cell: Cell, meaning: Meaning) -> Period | None:
        period, chance = cell.period, meaning.balance
        if self._calendar.order.doubt and period and not period.end and _in_doubt(cell):
            return period
        opening = chance >= 0.5 and opens(cell)
        if meaning is UNKNOWN and not opening:
            spans = period and (period.months or period.fiscal_year) and not period.end
            if not spans:
                return period
        key = (period, chance > 0.5, max(chance, 1 - chance) > CLEAR, opening)
        if key not in self._known:
            self._known[key] = self._settled(*key)
        settled = self._known[key]
        return period if settled == period else settled

    def _settled(
        self, period: Period | None, balance: bool, clear: bool, opening: bool
    ) -> Period | None:
        if period is None:
            if not (self._of_the_report and clear and self._latest):
                return None
            if not balance and (self._calendar.interim or self._printed):
                return None
            period = replace(self._latest, months=None, quarter=None)
        elif not period.end:
            whole = period.months in (None, 12) and self._whole_years
            if not (whole and self._calendar.is_over(period.year)):
                return period
            period = replace(
                period, end=self._calendar.end_of(period.year), fiscal_year=period.year
            )
        if opening:
            span = period if period.months else self._span(period)
            start = self._calendar.start_of(span)
            return replace(period, end=start, months=None, quarter=None) if start else period
        if period.months:
            return replace(period, months=None, quarter=None) if balance and clear else period
        return period if balance else self._span(period)

    def _span(self, period: Period) -> Period:
        """A flow that is printed with its last day alone."""
        assert period.end
        quarter = self._calendar.quarter_ended(period.end) if self._latest else None
        months = self._length(period.end, quarter)
        return replace(period, months=months, quarter=quarter if months == 3 else None)

    def _length(self, end: date, quarter: int | None) -> int | None:
        stated = {period.months for period in self._printed if period.end == end} - {None}
        if stated:
            return stated.pop() if len(stated) == 1 else None
        if not quarter:
            return None
        points = sorted({point for period in self._printed if (point := end_point(period))})
        if len(points) > 2 and any(b - a == 3 for a, b in pairwise(points)):
            return 3
        # Halfway through a year, it may be the quarter or the year to date.
        return {1: 3, 4: 12}.get(quarter)


def opens(cell: Cell) -> bool:
    """Whether its label or its header calls it an opening balance."""
    return any(map(_says_opening, (*cell.row_path[-1:], *cell.column_path[-1:])))


@memo
def _says_opening(name: str) -> bool:
    """One that prints its own date needs no other."""
    return bool(_OPENING.search(name)) and not any(m.when.day for m in find_periods(name))


def _in_doubt(cell: Cell) -> bool:
    names = (*cell.row_path, *cell.column_path)
    return any(mention.when.either_way for name in names for mention in find_periods(name))


def _in_prose(figure: Figure, sentence: Sentence, calendar: Calendar) -> Period | None:
    """ "In fiscal 2024" is a year, and "at the end of fiscal 2024" a date."""
    period = figure.period
    if not period or period.end or period.months not in (None, 12):
        return None
    named = period.fiscal_year or period.months or calendar.last_month == 12
    if not (named and calendar.is_over(period.year)):
        return None
    text, mentions = sentence.text, find_periods(sentence.text)
    own = (m for m in mentions if m.when.year == period.year and not m.when.month)
    mention = next(own, None)
    if mention is None or mention.when.either_way:
        return None
    # "In 2024 and 2023" has one preposition for both.
    at = mentions.index(mention)
    while at and len(text[mentions[at - 1].end : mentions[at].start]) <= len(", and "):
        at -= 1
    before = text[max(0, mentions[at].start - 24) : mentions[at].start]
    year = replace(calendar.year(period.year), year=period.year)
    if _AT_THE_END.search(before):
        return replace(year, months=None)
    return year if period.months or (_DURING.search(before) and not calendar.interim) else None
