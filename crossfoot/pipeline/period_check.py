"""Whether the figures that a program used are of the periods that the question asks about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from crossfoot.document.model import Cell, Document, Period, Sentence, Table
from crossfoot.document.periods import find_periods
from crossfoot.document.survey import survey
from crossfoot.executor.trace import Source, Trace, TracedStep
from crossfoot.grammar.syntax import StepRef
from crossfoot.pipeline.contents import OPENING, contents, years_in
from crossfoot.question.analysis import Question
from crossfoot.question.fiscal import end_point, listed, period_to
from crossfoot.question.intent import AVERAGE, CHANGE, GROWTH, bounding_years, projects
from crossfoot.question.periods import Kind
from crossfoot.question.timing import Date, Duration, Timing, Year
from crossfoot.question.words import stems

_STRAY_YEARS = (Year.BEFORE, Year.INSIDE, Year.AFTER, Year.OTHER)
_AT_AN_END = re.compile(r"\b(?:end|ending|at|as of|close|balance)\b", re.IGNORECASE)
_DURING = re.compile(r"\b(?:in|for|during)(?: the)?(?: year)? $", re.IGNORECASE)
_ONWARDS = stems("next following after subsequent later")
_COMPARING = re.compile(r"(?:\b(?:from|than|over|versus|since|to|with)(?: \w+){0,2} |\()$", re.I)


@dataclass(frozen=True, slots=True)
class _Used:
    """A figure, or figures that add up to one period, as six months less the second quarter do."""

    period: Period | None
    sources: tuple[Source, ...]


class PeriodCheck:
    def __init__(self, question: Question, document: Document, trace: Trace) -> None:
        self._question, self._held = question, contents(document)
        self._sources = trace.sources
        # A count or a list holds only the cells that passed its test, which may be of any year.
        self._filters = trace.steps[-1].operation in ("count", "labels")
        self._tables = [each.within for each in self._sources if isinstance(each.within, Table)]
        self._printed = frozenset().union(*(survey(table).periods for table in self._tables))
        used = _used(trace)
        self._periods = [each.period for each in used if each.period]
        self._undated = len(used) - len(self._periods)
        self._timing = Timing(question, [*self._printed, *self._periods], self._held.calendar)
        self._relations = [self._timing.relate(period) for period in self._periods]

    def conflict(self) -> str | None:
        """Why these figures cannot answer the question, if their periods show it."""
        if not self._periods:
            return None
        wanted = self._wrong_year() or self._wrong_base() or self._wrong_length()
        wanted = wanted or self._wrong_date() or self._part_for_year() or self._year_for_part()
        if not wanted:
            return None
        return f"No figure for {wanted} was found: the nearest is for {listed(self._periods)}."

    def note(self) -> str | None:
        """Which period was taken, where the question left a choice."""
        if not self._periods:
            return None
        if not self._question.periods and self._left_out():
            latest = "" if self.skips_latest() else "the latest, "
            return f"No period was given; used {latest}{listed(self._periods)}."
        lengths = {period.months for period in self._periods}
        if not self._timing.durations and self._held.interim and lengths <= {3, 6, 9}:
            return f"No length of period was given; used {listed(self._periods)}."
        return None

    def skips_latest(self) -> bool:
        """Whether, with no period given, a later figure of the same line was passed over."""
        if self._question.periods or not self._periods:
            return False
        last = max(map(self._timing.order, self._periods))
        return any(self._timing.order(period) > last for period in self._left_out())

    def mixes_lengths(self) -> bool:
        lengths = {period.months for period in self._periods if period.months}
        return len(lengths) > max(len(self._timing.durations), 1)

    def stray(self) -> float:
        """The share of the figures whose period is neither asked nor the one before it."""
        stray = sum(
            relation.year in (Year.AFTER, Year.OTHER)
            or relation.duration is Duration.DIFFERS
            or relation.date is Date.DIFFERS
            for relation in self._relations
        )
        return stray / max(len(self._relations), 1)

    def unverified(self) -> float:
        """The share of the figures that do not say whether they are of the period asked."""
        unknown = self._undated + sum(each.duration is Duration.UNKNOWN for each in self._relations)
        return unknown / max(len(self._periods) + self._undated, 1) * bool(self._question.periods)

    def unused_years(self) -> list[int]:
        """The years named that no figure is of, and that its headers or sentence do not name."""
        years = {self._timing.year_of(period) for period in self._periods}
        for source in self._sources:
            texts, period = list(_own_texts(source)), source.item.period
            years.update(*map(years_in, texts))
            if period and isinstance(source.item, Cell) and any(map(OPENING.search, texts)):
                years.add(self._timing.year_of(period) - 1)
        return sorted(self._question.years - years - bounding_years(self._question))

    def _wrong_year(self) -> str | None:
        used = {self._timing.year_of(period) for period in self._periods}
        # A year that the table's title or lead names may be when the table was drawn up.
        framing = {year for table in self._tables for year in years_in(_frame(table))}
        in_columns = {self._timing.year_of(period) for period in self._printed}
        stray = any(relation.year in _STRAY_YEARS for relation in self._relations)
        if self._filters and not stray:
            return None
        for year in self.unused_years():
            opens = OPENING.search(self._question.text) and {year - 1, year + 1} & used
            projected = year > max(used) and projects(self._question)
            if self._undated or opens or projected or year in framing - in_columns:
                continue
            if stray or year not in framing:
                return str(year)
        return None

    def _wrong_base(self) -> str | None:
        """Growth in a year, measured to the next one because the one before is not printed."""
        question = self._question
        named = [each for each in question.periods if each.when.year]
        if len(named) != 1 or not _DURING.search(question.text[: named[0].start]):
            return None
        (year,) = question.years
        changes = question.stems & (CHANGE | GROWTH) or year - 1 in self._timing.years
        if not changes or question.stems & _ONWARDS or projects(question):
            return None
        used = {self._timing.year_of(period) for period in self._periods}
        opens = any(OPENING.search(text) for each in self._sources for text in _own_texts(each))
        return str(year - 1) if used == {year, year + 1} and not opens else None

    def _wrong_length(self) -> str | None:
        said = [each for each in self._question.periods if each.when.months or each.when.to_date]
        pairs = list(zip(self._periods, self._relations, strict=True))
        right = {period.year for period, fit in pairs if fit.duration is Duration.MATCHES}
        wrong = [
            period.months
            for period, fit in pairs
            if fit.duration is Duration.DIFFERS
            and period.months in (3, 6, 9, 12)
            and period.year not in right
        ]
        if not said or not wrong or (self._question.stems & AVERAGE):
            return None
        # The highest of a year's quarters is a figure for that year.
        is_choice = len(wrong) > 2 and max(wrong) < min(self._timing.durations)
        return None if is_choice else self._asked_in_words()

    def _wrong_date(self) -> str | None:
        pairs = list(zip(self._periods, self._relations, strict=True))
        matched = {self._timing.end_of(period) for period, fit in pairs if fit.date is Date.MATCHES}
        dates = {relation.date for relation in self._relations}
        if self._undated or Date.UNKNOWN in dates or len(matched) >= len(self._timing.ends):
            return None
        if projects(self._question) or OPENING.search(self._question.text):
            return None
        return self._asked_in_words() if dates - {Date.MATCHES} else None

    def _part_for_year(self) -> str | None:
        """A quarterly report's three or six months, given for a whole year."""
        asked, interim = self._question.periods, self._held.interim
        if not interim or not self._question.years or self._timing.ends or self._undated:
            return None
        if any(each.when.months or each.when.to_date for each in asked):
            return None
        if any(period.months not in (3, 6, 9) for period in self._periods):
            return None
        if len({self._timing.end_of(period) for period in self._periods}) > 2:
            return None
        year = max(self._question.years)
        # Bare "2025" in a report of that year may mean the year so far; "FY25" does not.
        is_whole = self._timing.durations or year < self._timing.year_of(interim)
        return f"the whole of {year}" if is_whole else None

    def _year_for_part(self) -> str | None:
        """A figure from a table of years, given for a quarter or a half."""
        parts = [
            each
            for each in self._question.periods
            if each.when.months in (3, 6, 9) and (each.when.year or each.when.quarter)
            if each.kind is Kind.NAMED
        ]
        if not parts or self._undated or len(self._tables) < len(self._sources):
            return None
        ends = {period.end for period in self._printed if period.end}
        years = {period.year for period in self._printed}
        yearly = len(years) == len(ends) > 2 if ends else len(years) > 1
        if not yearly or any(period.months or period.quarter for period in self._printed):
            return None
        if ends and _AT_AN_END.search(self._question.text):
            return None
        texts = [*map(_frame, self._tables), self._held.name]
        texts += [text for source in self._sources for text in _own_texts(source)]
        mentioned = any(re.search(r"quarter|month|half|q[1-4]", text, re.I) for text in texts)
        return None if mentioned else self._asked_in_words()

    def _asked_in_words(self) -> str:
        asked = self._question.periods
        named = [
            each for each in asked if each.kind not in (Kind.LATEST, Kind.YEAR_BEFORE)
        ] or asked
        return " and ".join(f'"{self._question.said(each)}"' for each in named)

    def _left_out(self) -> set[Period]:
        """The other periods for which the rows and columns used have figures."""
        periods = set()
        for source in self._sources:
            if isinstance(source.within, Table) and isinstance(source.item, Cell):
                layout, cell = survey(source.within), source.item
                line = layout.rows[cell.row]
                if len({other.period for other in line}) == 1:
                    line = layout.columns[cell.column]
                periods |= {o.period for o in line if o.period and o.value is not None}
        return periods - {source.item.period for source in self._sources}


def _frame(table: Table) -> str:
    return " ".join((table.title, table.lead, table.corner, *table.headings))


def _own_texts(source: Source) -> Iterator[str]:
    if isinstance(source.within, Sentence):
        yield source.within.text
    elif isinstance(source.item, Cell):
        yield from (*source.item.row_path, *source.item.column_path, source.item.raw)


def _period_of(source: Source) -> Period | None:
    """A figure in a sentence that names several periods, or a base year, may be of any."""
    if isinstance(source.within, Sentence):
        text, mentions = source.within.text, find_periods(source.within.text)
        if len({mention.when for mention in mentions}) != 1:
            return None
        if _COMPARING.search(text, max(mentions[0].start - 40, 0), mentions[0].start):
            return None
    return source.item.period


def _used(trace: Trace) -> list[_Used]:
    results: list[list[_Used]] = []
    for step in trace.steps:
        operands: list[_Used] = []
        for bound in step.operands:
            if bound.source:
                operands.append(_Used(_period_of(bound.source), (bound.source,)))
            elif isinstance(bound.operand, StepRef):
                operands += results[bound.operand.index]
        whole = _combined(step, operands)
        results.append([whole] if whole else list(dict.fromkeys(operands)))
    return results[-1]


def _combined(step: TracedStep, operands: list[_Used]) -> _Used | None:
    """The period that a sum of neighbouring periods covers, or that a difference leaves."""
    spans = [
        set(range(end - each.period.months + 1, end + 1))
        for each in operands
        if each.period and each.period.months and (end := end_point(each.period))
    ]
    if len(spans) < 2 or len(spans) != len(operands) or len(spans) != len(step.operands):
        return None
    months: set[int] = set()
    if step.operation == "subtract" and spans[1] < spans[0]:
        months = spans[0] - spans[1]
    elif step.operation in ("add", "sum", "table_sum"):
        months = set().union(*spans)
        months = months if len(months) == sum(map(len, spans)) else set()
    if not months or max(months) - min(months) >= len(months):
        return None
    sources = tuple(source for each in operands for source in each.sources)
    return _Used(period_to(max(months), len(months)), sources)
