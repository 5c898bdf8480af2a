"""Whether the figures that a program used are of the periods that its question asks about."""

from collections.abc import Sequence

from crossfoot.document.model import Cell, Document, Period, Sentence, Table
from crossfoot.document.periods import find_periods
from crossfoot.executor.trace import Source, Trace
from crossfoot.pipeline.composing import Composed
from crossfoot.pipeline.periods import listed
from crossfoot.question.frame import Frame
from crossfoot.question.periods import Kind
from crossfoot.question.task import Across, Manner, Move
from crossfoot.question.timing import Date, Duration, Timing, Year
from crossfoot.question.words import stems

_MIDDLES = ("average", "table_average", "median")
_OPENING = stems("beginning opening")


class Timeliness:
    def __init__(
        self, document: Document, frame: Frame, trace: Trace, composed: Composed | None
    ) -> None:
        self._frame, self._question, self._sources = frame, frame.question, trace.sources
        self._calendar, self._is_composed = document.facts.calendar, composed is not None
        self._tables = [each.within for each in self._sources if isinstance(each.within, Table)]
        self._printed = frozenset().union(*(table.survey.periods for table in self._tables))
        self._averages = any(step.operation in _MIDDLES for step in trace.steps[-1:])
        own = [_period_of(source) for source in self._sources]
        self.periods: Sequence[Period] = composed.periods if composed else list(filter(None, own))
        self._undated = 0 if composed and composed.periods else own.count(None)
        self._timing = Timing(self._question, [*self._printed, *self.periods], self._calendar)
        self._relations = [self._timing.relate(period) for period in self.periods]

    @property
    def objection(self) -> str | None:
        if unread := self._frame.unread_periods:
            return f'"{unread[0]}" is no period that can be worked out. Name a year or a date.'
        if not self.periods:
            return None
        asks_a_date = bool(self._timing.ends or min(self._timing.durations, default=12) < 12)
        if asks_a_date and self._calendar.order.doubt and not all(p.end for p in self.periods):
            return self._calendar.order.doubt
        if self._averages and len({period.months for period in self.periods} - {None}) > 1:
            return f"The nearest figures are for periods of unlike length: {listed(self.periods)}."
        wanted = self._wrong_year() or (self._in_words() if self._is_another_span() else None)
        return (
            wanted
            and f"No figure for {wanted} was found: the nearest is for {listed(self.periods)}."
        )

    @property
    def note(self) -> str | None:
        """Which period was taken, where the question left a choice."""
        if self.periods and not self._question.periods and self._left_out():
            latest = "" if self.skips_latest else "the latest, "
            return f"No period was given; used {latest}{listed(self.periods)}."
        lengths = {period.months for period in self.periods}
        if lengths and lengths <= {3, 6, 9} and not self._timing.durations:
            return f"No length of period was given; used {listed(self.periods)}."
        return None

    @property
    def skips_latest(self) -> bool:
        """Whether, with no period given, the report has a later one than those used."""
        if self._question.periods or not self.periods:
            return False
        last, latest = max(map(self._timing.order, self.periods)), self._calendar.latest
        return any(self._timing.order(p) > last for p in (*self._left_out(), latest) if p)

    @property
    def stray(self) -> float:
        """The share of the figures whose period is neither asked nor the one before it."""
        stray = sum(
            relation.year in (Year.AFTER, Year.OTHER)
            or relation.duration is Duration.DIFFERS
            or relation.date is Date.DIFFERS
            for relation in self._relations
        )
        return stray / max(len(self._relations), 1)

    @property
    def unverified(self) -> float:
        """The share of the figures that do not say whether they are of the period asked."""
        unknown = self._undated / max(len(self.periods) + self._undated, 1)
        return unknown * bool(self._question.periods)

    @property
    def unused_years(self) -> list[int]:
        """The years named that no figure is of, and that no header or sentence of one names."""
        years = {self._timing.year_of(period) for period in self.periods}
        for source in self._sources if not (self._is_composed and self.periods) else ():
            years.update(m.when.year or 0 for text in _texts(source) for m in find_periods(text))
            if (period := source.item.period) and period.end and not period.months:
                years.add(self._calendar.year_of(self._calendar.closing(period.end)))
            elif period and stems(" ".join(_texts(source))) & _OPENING:
                years.add(period.year - 1)
        return sorted(self._question.years - years)

    def _wrong_year(self) -> str | None:
        task, years = self._frame.task, self._question.years
        if self._undated or task.manner is Manner.FREE:
            return None
        used = {self._timing.year_of(period) for period in self.periods}
        # Growth in a year is not measured to the next because the one before is not printed.
        in_one_year = task.move and len(years) == len(self._question.periods) == 1
        if in_one_year and min(used) in years and len(used) > 1:
            return str(min(years) - 1)
        is_chosen = task.across is Across.PERIODS and not self._is_composed
        return None if is_chosen else next(map(str, self.unused_years), None)

    def _is_another_span(self) -> bool:
        """A quarter for a year, a year for a quarter, or the right length to the wrong date."""
        timing, task, relations = self._timing, self._frame.task, self._relations
        if self._undated or task.manner is Manner.FREE:
            return False
        if timing.ends and timing.guessing and any(period.end for period in self.periods):
            return True
        is_part = min(timing.durations, default=12) < 12
        if is_part and not any(period.end or period.months for period in self.periods):
            return True
        latest, is_bare = self._calendar.latest, not (timing.ends or timing.durations)
        is_past = latest and timing.years and max(timing.years) < timing.year_of(latest)
        is_short = all((period.months or 12) < 12 for period in self.periods)
        if self._calendar.interim and is_bare and is_past and is_short and not task.across:
            return True  # Part of a year may stand for one that is not over, but for no other.
        if self._is_composed:
            return False
        if task.across is Across.PERIODS:
            return all(relation.duration is Duration.DIFFERS for relation in relations)
        if any(relation.duration is Duration.DIFFERS for relation in relations):
            return True
        pairs = zip(self.periods, relations, strict=True)
        matched = {timing.end_of(period) for period, fit in pairs if fit.date is Date.MATCHES}
        if len(matched) < len(timing.ends) and all(r.date is not Date.UNKNOWN for r in relations):
            return True
        is_whole_year = timing.years and not (
            timing.ends or timing.durations or self._calendar.interim
        )
        lengths = [period.months or 12 for period in self.periods]
        is_moved = task.move is not Move.LEVEL
        return bool(is_whole_year) and (max(lengths) if is_moved else sum(lengths)) < 12

    def _in_words(self) -> str:
        asked = self._question.periods
        named = [each for each in asked if each.kind not in (Kind.LATEST, Kind.YEAR_BEFORE)]
        return " and ".join(f'"{self._question.said(each)}"' for each in named or asked)

    def _left_out(self) -> set[Period]:
        """The other periods for which the rows and columns used have figures."""
        periods = set()
        for source in self._sources:
            if isinstance(source.within, Table) and isinstance(source.item, Cell):
                layout, cell = source.within.survey, source.item
                line = layout.rows[cell.row]
                if len({other.period for other in line}) == 1:
                    line = layout.columns[cell.column]
                periods |= {o.period for o in line if o.period and o.value is not None}
        return periods - {source.item.period for source in self._sources}


def _texts(source: Source) -> tuple[str, ...]:
    item, within = source.item, source.within
    if isinstance(item, Cell) and isinstance(within, Table):
        return (*item.row_path, *item.column_path, item.raw)
    return (within.text,) if isinstance(within, Sentence) else ()


def _period_of(source: Source) -> Period | None:
    """A figure in a sentence that names several periods may be of any."""
    if not isinstance(source.within, Sentence):
        return source.item.period
    named = {mention.when for mention in find_periods(source.within.text)}
    return source.item.period if len(named) == 1 else None
