"""Management accounts: lines down the side, and across the top months, scenarios or both.

Actuals are meant unless the question names a plan, and months add up to any longer period.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from crossfoot.document.model import Cell, Column, Document, Row, Table
from crossfoot.document.periods import When, without_periods
from crossfoot.executor.terms import Term, node, reference
from crossfoot.executor.trace import Trace
from crossfoot.grammar.syntax import Constant
from crossfoot.pipeline.objections import Review
from crossfoot.pipeline.records import cues
from crossfoot.pipeline.records.filters import Refusal
from crossfoot.pipeline.records.mentions import Said
from crossfoot.pipeline.records.nature import (
    ACTUAL,
    ADDING,
    ADVERSE,
    BALANCES,
    COSTS,
    FAVOURABLE,
    INCOME,
    LEFT,
    MOVES,
    PLANS,
    RATES,
)
from crossfoot.pipeline.records.timing import UNITS, months_of
from crossfoot.question.frame import Frame
from crossfoot.question.periods import Kind
from crossfoot.question.roles import Role
from crossfoot.question.task import Across, Answer, Gather, Join, Lean, Manner, Move, Test
from crossfoot.question.words import stems
from crossfoot.records.times import when_of

_SCENARIOS = {"act": "actual", "bud": "budget", "fcst": "forecast"}
_PLAIN = ADDING | ACTUAL | PLANS | COSTS | ADVERSE | FAVOURABLE | LEFT | UNITS.keys()
_PLAIN |= stems("variance amount differ")
_ZERO = Constant("0")

Month = int
"""Twelve times the year, and the month from 0. The year is 0 where none is printed."""


class Accounts:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.columns: dict[tuple[str, Month], int] = {}
        for column in table.columns:
            month, scenario = self._month(column), _scenario(column)
            if month is None or not scenario:
                continue
            # Two columns for one month and scenario are of things that this does not know.
            if self.columns.setdefault((scenario, month), column.index) != column.index:
                self.columns.clear()
                break
        self.months = sorted({month for _, month in self.columns})
        self.scenarios = {scenario for scenario, _ in self.columns}

    def __bool__(self) -> bool:
        return len(self.months) > 2 or (len(self.months) > 1 and len(self.scenarios) > 1)

    def cell(self, row: Row, scenario: str, month: Month) -> Cell | None:
        cell = self.table.at(row.index, self.columns.get((scenario, month), -1))
        return cell if cell and (cell.value is not None or cell.unreadable) else None

    def _month(self, column: Column) -> Month | None:
        cells = self.table.survey.columns.get(column.index, ())
        period = next((cell.period for cell in cells if cell.period), None)
        if period and period.end and period.months == 1:
            return 12 * period.end.year + period.end.month - 1
        names = (" ".join(w for w in n.split() if not _scenario_of(w)) for n in column.path)
        when = next((w for w in map(when_of, names) if w and w.month and not w.day), None)
        if when is None or not when.month or (period and period.months not in (None, 1)):
            return None
        return 12 * (when.year or (period.year if period else 0)) + when.month - 1


def _scenario_of(word: str) -> str | None:
    own = (_SCENARIOS.get(stem, stem) for stem in stems(word))
    return next((stem for stem in own if stem in ACTUAL | PLANS), None)


def _scenario(column: Column) -> str | None:
    """None for a column that is no amount of its month, such as a variance."""
    names = [name for name in column.path if not when_of(name)]
    if stems(" ".join(names)) & stems("variance var vs % ytd total prior change"):
        return None
    return next(filter(None, map(_scenario_of, names)), "actual")


def takes_a_plan(trace: Trace, said: Said) -> str | None:
    """An objection to any program that gives the budget to someone who did not ask for it."""
    for source in () if said.has(PLANS | stems("variance")) else trace.sources:
        item, table = source.item, source.within
        if isinstance(item, Cell) and isinstance(table, Table):
            bare = (name for name in item.column_path if len(stems(without_periods(name))) == 1)
            own = min(filter(None, map(_scenario_of, bare)), default="actual")
            names = (name for column in table.columns for name in column.path)
            if own != "actual" and "actual" in map(_scenario_of, names):
                return f"The nearest figure is the {own}, and no actual was found."
    return None


@dataclass(frozen=True)
class Entry:
    """A program, and how well the question's words were accounted for."""

    term: Term
    foreign: int
    is_dated: bool
    notes: tuple[str, ...]


class Bookkeeper:
    def __init__(self, accounts: Accounts, said: Said, year_end: int | None) -> None:
        self._accounts, self._said = accounts, said
        free = [word.stem for word in said.words]
        self._task = cues.corrected(said, free, has_number=False, has_noun=True)
        self._year_end, self._notes = year_end, list[str]()
        named = {_scenario_of(word.stem) for word in said.words} - {None, "actual"}
        plans = accounts.scenarios - {"actual"}
        if len(named) > 1 or not named <= plans:
            raise Refusal("The accounts have no columns for that plan, or two were named.")
        is_judged = said.has(ADVERSE | FAVOURABLE | stems("variance"))
        self._plan = next(iter(named or (plans if is_judged and len(plans) == 1 else ())), None)
        is_joined = self._task.join in (Join.VERSUS, Join.DIFFERENCE, Join.VARIANCE, Join.SHARE)
        self._compares = bool(self._plan) and (is_joined or is_judged)
        self._scenario = "actual" if self._compares else self._plan or "actual"

    def entry(self) -> Entry | None:
        said, task, frame = self._said, self._task, self._said.frame
        is_beyond = any((frame.figures, frame.excluded, frame.defining, frame.unread_periods))
        is_beyond = is_beyond or said.has(cues.BEYOND_REACH - stems("end start"))
        if is_beyond or task.manner is Manner.FREE or (task.join and not self._compares):
            return None
        rows, meant = self._rows()
        table = self._accounts.table
        known = (
            meant
            | _PLAIN
            | cues.AVERAGING
            | stems(" ".join((table.title, table.corner, *table.headings)))
        )
        left = [n for n, w in enumerate(said.words) if said.names(n) and w.stem not in known]
        left = [n for n in left if said.roles[n] is not Role.NOUN]
        if not rows or any(said.roles[n] is not Role.ASKING for n in left):
            return None
        term = self._of_rows(rows) if task.across is Across.MEMBERS else self._of_row(rows[0])
        notes = tuple(dict.fromkeys(self._notes))
        return Entry(term, len(left), bool(frame.question.periods), notes) if term else None

    def _rows(self) -> tuple[list[Row], frozenset[str]]:
        """The line that is named; or the lines to choose among. Also the words that name them."""
        question, rows = self._said.frame.question, self._accounts.table.rows
        asked, rows = question.stems, tuple(row for row in rows if row.path)
        if self._task.across is Across.MEMBERS:
            parts = [row for row in rows if not row.subtotal]
            named = [r for r in parts if r.path[1:] and stems(r.path[-2]) & (asked | _costs(asked))]
            own = named or [row for row in parts if not _is_income(row)]
            return own, frozenset().union(*(stems(" ".join(r.path[:-1])) for r in named))
        found = []
        for row in rows:
            names = [
                stems(name) for name in (row.path[-1], *question.glossary.synonyms(row.path[-1]))
            ]
            for n, name in enumerate(names):
                if (core := name - ADDING) and core <= asked:
                    whole = stems(" ".join(row.path[:-1])) | name
                    found.append(((len(core - COSTS), not n, len(whole & asked)), row, whole))
        best = max((rank for rank, _, _ in found), default=None)
        chosen = {row: whole for rank, row, whole in found if rank == best}
        return (list(chosen), min(chosen.values())) if len(chosen) == 1 else ([], frozenset())

    def _of_row(self, row: Row) -> Term | None:
        task, high = self._task, self._task.lean is Lean.HIGH
        if task.across is Across.PERIODS or task.gather is Gather.AVERAGE:
            if task.move or not self._said.has(frozenset({"month", "monthly"})):
                return None
            return self._gathered([self._value(row, [month]) for month in self._span(row)])
        if task.across or task.gather or task.answer not in (Answer.NUMBER, Answer.TRUTH):
            return None
        if task.move:
            if self._compares or task.move is Move.COMPOUND:
                return None
            values = [self._amount(row, self._scenario, each) for each in self._pair(row)]
        elif self._compares:
            values = self._against(row, self._span(row))
        else:
            return self._value(row, self._span(row)) if task.answer is Answer.NUMBER else None
        if task.answer is Answer.TRUTH:
            return node("greater", *(values if high or self._is_judged else values[::-1]))
        if task.join is Join.SHARE:
            return node("divide", *values)
        is_turned = not self._is_judged and (not high or self._said.has(LEFT))
        change = node("subtract", *(values[::-1] if is_turned else values))
        is_relative = task.move is Move.GROWTH or task.join is Join.VARIANCE
        if not (is_relative or self._said.has(frozenset({"percent"}))):
            return change
        base = (
            self._amount(row, self._plan, self._span(row))
            if self._plan and self._compares
            else values[1]
        )
        return node("divide", change, node("abs", base))

    def _of_rows(self, rows: Sequence[Row]) -> Term | None:
        if self._task.move or len(rows) < 2:
            return None
        return self._gathered([self._value(row, self._span(row)) for row in rows])

    def _gathered(self, values: Sequence[Term]) -> Term | None:
        task, rank = self._task, self._said.frame.rank
        high = task.lean is Lean.HIGH or self._is_judged
        members = node("set", *values)
        if rank or (task.test and not self._compares):
            return None
        if task.gather in (Gather.LABELS, Gather.COUNT) and task.test is Test.BEYOND:
            passing = node("above" if high else "below", members, _ZERO)
            return node("count" if task.gather is Gather.COUNT else "labels", passing)
        end = "max" if high else "min"
        operations = {Gather.WHICH: f"arg{end}", Gather.EXTREME: end, Gather.AVERAGE: "average"}
        operations |= {Gather.MEDIAN: "median"}
        if task.gather in operations:
            return node(operations[task.gather], members)
        return members if task.gather is Gather.EACH else None

    @property
    def _is_judged(self) -> bool:
        return self._said.has(ADVERSE | FAVOURABLE)

    def _value(self, row: Row, months: Sequence[Month]) -> Term:
        if self._compares:
            return node("subtract", *self._against(row, months))
        return self._amount(row, self._scenario, months)

    def _against(self, row: Row, months: Sequence[Month]) -> list[Term]:
        """Actual and plan. More is favourable for income, and adverse for a cost."""
        assert self._plan
        values = [self._amount(row, scenario, months) for scenario in ("actual", self._plan)]
        cells = [self._accounts.cell(row, self._plan, month) for month in months]
        if not _is_income(row) and all(cell and (cell.value or 0) < 0 for cell in cells):
            values = [node("abs", value) for value in values]  # A cost that is printed negative.
        is_turned = self._is_judged and self._said.has(ADVERSE) == _is_income(row)
        return values[::-1] if is_turned else values

    def _amount(self, row: Row, scenario: str, months: Sequence[Month]) -> Term:
        cells = [self._accounts.cell(row, scenario, month) for month in months]
        if not cells or not all(cells):
            raise Refusal(f'"{row.path[-1]}" has no {scenario} for some month of that period.')
        name, own = stems(row.path[-1]), [reference(cell) for cell in cells if cell]
        is_level = name & (RATES | BALANCES | stems("cash")) and not name & (MOVES | stems("flow"))
        if own[1:] and (is_level or any(cell and cell.unit == "percent" for cell in cells)):
            raise Refusal(f'The months of "{row.path[-1]}" do not add up. Name one month.')
        return node("sum", *own) if own[1:] else own[0]

    def _span(self, row: Row) -> list[Month]:
        asked = [p for p in self._said.frame.question.periods if p.when != When(months=12)]
        if len(asked) == 2 and asked[1].ends_a_range:
            year = asked[1].when.year
            first, last = (
                self._months(row, replace(p.when, year=p.when.year or year)) for p in asked
            )
            return list(range(first[0], last[-1] + 1))
        if len(asked) > 1 or any(period.kind is not Kind.NAMED for period in asked):
            raise Refusal("Name one month, quarter or year, or one range of months.")
        return self._months(row, asked[0].when if asked else When(to_date=True))

    def _pair(self, row: Row) -> list[list[Month]]:
        periods = self._said.frame.question.periods
        spans = sorted(self._months(row, p.when) for p in periods if p.kind is Kind.NAMED)
        if len(spans) == 1:
            is_yearly = any(period.kind is Kind.YEAR_BEFORE for period in periods)
            spans.insert(0, [month - (12 if is_yearly else len(spans[0])) for month in spans[0]])
        if len(spans) != 2 or len(spans[0]) != len(spans[1]):
            raise Refusal("Name two periods of the same length to compare.")
        return spans[::-1]

    def _months(self, row: Row, when: When) -> list[Month]:
        accounts = self._accounts
        held = [m for m in accounts.months if accounts.cell(row, self._scenario, m)]
        is_year = not (when.month or when.quarter or when.half)
        if not held or when.day or (is_year and not (when.year or when.to_date)):
            raise Refusal("The accounts have no figures for that period.")
        # Accounts that start in April have their first quarter there.
        start = (self._year_end or accounts.months[0] % 12) % 12
        if start and (when.quarter or when.half or (is_year and when.year)):
            raise Refusal("The accounts do not start in January. Name the months.")
        if is_year:
            first = 12 * when.year if when.year else held[-1] - (held[-1] - start) % 12
            own = [month for month in held if first <= month < first + 12]
            if not own:
                raise Refusal(f"The accounts have nothing for {when.year}.")
            if len(own) < 12:
                self._notes.append(f"Used the {len(own)} months that have figures.")
            return list(range(first, own[-1] + 1))
        wanted = months_of(when)
        years = {
            m // 12
            for m in accounts.months
            if m % 12 + 1 in wanted and when.year in (None, m // 12)
        }
        if len(years) != 1:
            raise Refusal("The accounts do not have that period, or have it in several years.")
        own = [12 * min(years) + month - 1 for month in wanted]
        return list(range(own[-1] - (own[-1] - start) % 12, own[-1] + 1)) if when.to_date else own


def _is_income(row: Row) -> bool:
    name = stems(row.path[-1])
    is_result = bool(name & stems("profit ebitda ebit margin surplus"))
    whole = stems(" ".join(row.path))
    return is_result or bool(whole & INCOME and not whole & (COSTS | stems("tax")))


def _costs(asked: frozenset[str]) -> frozenset[str]:
    return COSTS if asked & COSTS else frozenset()


class AccountsReview(Review):
    def __init__(self, document: Document, frame: Frame, trace: Trace, entry: Entry) -> None:
        super().__init__(document, frame, replace(trace, steps=()), None)
        self.trace, self._entry = trace, entry

    @cached_property
    def is_sound(self) -> bool:
        return not self._entry.foreign and not self.objection

    def _objections(self) -> Iterator[str | None]:
        yield self._wrong_unit()

    def features(self) -> Iterator[tuple[str, float]]:
        yield "program", 1
        yield "accounts", 1
        yield "sound", self.is_sound
        yield "strange words", min(self._entry.foreign, 2)
        yield "accounts undated", not self._entry.is_dated
        yield "certainty", self.frame.certainty
        yield "clarity", self.frame.clarity
