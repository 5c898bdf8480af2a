"""A table seen as lines: one named thing with a figure for each period, whichever way it runs."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from crossfoot.datasets.synthetic import labels
from crossfoot.document.model import Cell, HeaderPath, Period, Table
from crossfoot.grammar.syntax import CellRef, Reference
from crossfoot.question.outflows import is_outflow

MAX_OPERANDS = 16

_NEUTRAL = re.compile(r"amounts?|totals?|consolidated|actual|dollars|value|number|", re.IGNORECASE)
_MOVEMENT = re.compile(r"unrealized|balance|beginning|adjustment", re.IGNORECASE)
_RESULT = re.compile(r"income|earnings|profit|margin|ebitda|\bend\b|ending|^net cash|\bloss", re.I)
_SCHEDULE = re.compile(r"thereafter|payments due|and beyond|after \d{4}", re.IGNORECASE)
_NO_TOPIC = re.compile(
    r"\b(?:statements?|table|sheets?|following|follows|summary|item|note|years?|millions?|data"
    r"|thousands?|results|description|category|type|unaudited|ended|segment|is|are|was|were)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Fact:
    reference: Reference
    value: Fraction
    period: Period | None
    unit: str | None
    scale: Fraction | None


@dataclass(frozen=True, eq=False)
class Line:
    table: Table | None
    """None for figures in prose."""
    head: str
    parents: HeaderPath
    """The rest of the path that `head` ends."""
    across: HeaderPath
    """The headers of the other axis, without their periods."""
    facts: tuple[Fact, ...]
    """Oldest first; of two that end together, the shorter last."""
    label: str = ""
    """The row's own label, which `head` may have made longer."""
    section: HeaderPath = ()
    """The path above `label`."""
    subtotal: bool = False

    @property
    def whole(self) -> str:
        """What this line and its neighbours would be the parts of."""
        if self.section:
            return self.section[-1]
        listed = self.across and labels.measure(self.across[-1]) and not labels.measure(self.head)
        return self.across[-1] if listed else ""

    def at(self, period: Period | None) -> Fact | None:
        return next((fact for fact in self.facts if fact.period == period), None)

    @cached_property
    def qualifiers(self) -> HeaderPath:
        """Whatever could tell this line from a namesake, the most telling first."""
        across = (name for name in reversed(self.across) if not _NEUTRAL.fullmatch(name))
        return tuple(dict.fromkeys((*across, *reversed(self.parents))))

    @cached_property
    def percent(self) -> bool:
        said = any("percent" in name.lower() for name in (self.head, *self.qualifiers))
        return said or any(fact.unit in ("percent", "points") for fact in self.facts)

    @cached_property
    def amount(self) -> bool:
        """Whether adding its figures to others makes sense."""
        return not self.percent and not any(map(labels.rate, (self.head, *self.qualifiers)))

    @cached_property
    def outflow(self) -> bool:
        return self.amount and is_outflow((*self.parents, self.head))

    @cached_property
    def positive(self) -> bool:
        return all(fact.value.numerator > 0 for fact in self.facts)

    @cached_property
    def negative(self) -> bool:
        return all(fact.value.numerator < 0 for fact in self.facts)


@dataclass(frozen=True)
class Group:
    """Lines that are the parts of one whole."""

    members: tuple[Line, ...]
    total: Line | None


def duration(period: Period | None) -> int:
    """In months. A balance and a bare year count as a year."""
    if period is None:
        return 12
    return period.months or (3 if period.quarter else 12)


def chronology(period: Period | None) -> tuple[int, int, int]:
    if period is None:
        return (0, 0, 0)
    month = period.end.month if period.end else 3 * (period.quarter or 0) or duration(period)
    return (period.year, month, -duration(period))


def table_lines(table: Table) -> list[Line]:
    """Leaves out printed changes, and lines with two figures for one period."""
    subtotals = {row.index for row in table.rows if row.subtotal}
    found: dict[tuple[int, HeaderPath, HeaderPath], list[Cell]] = defaultdict(list)
    for cell in table.cells:
        if cell.value is not None and (paths := _paths(cell)):
            row_path, column_path, dated_row = paths
            found[-1 if dated_row else cell.row, row_path, column_path].append(cell)
    lines = []
    for (row, row_path, column_path), cells in found.items():
        if len({cell.period for cell in cells}) < len(cells):
            continue
        if row < 0 and not row_path:
            row_path, column_path = column_path, ()
        facts = sorted(_facts(cells), key=lambda fact: chronology(fact.period))
        if facts:
            head, parents = _headed(row_path, topic(table))
            own = (row_path[-1] if row_path else "", row_path[:-1], row in subtotals)
            lines.append(Line(table, head, parents, column_path, tuple(facts), *own))
    return lines


def schedule(table: Table) -> bool:
    """Whether its years are still to come, as those of payments due are."""
    return any(_SCHEDULE.search(name) for path in table.paths for name in path)


def topic(table: Table) -> str:
    """What a table is about, where its corner or title says so in a few words."""
    return _topic(table.corner) or _topic(table.title)


@lru_cache(maxsize=1 << 14)
def _topic(title: str) -> str:
    text = re.split(r" by (?=[a-zA-Z])", labels.timeless(title), flags=re.IGNORECASE)[0]
    fit = labels.measure(text) and labels.readable(text) and len(text.split()) <= 6
    return text if fit and not _NO_TOPIC.search(text) else ""


@lru_cache(maxsize=1 << 14)
def _headed(path: HeaderPath, subject: str) -> tuple[str, HeaderPath]:
    """Joins a vague label to what stands above it: "Diluted earnings per share"."""
    *parents, head = path or ("",)
    head = re.sub(r"^(?:totals|consolidated)$", "Total", head, flags=re.IGNORECASE)
    while labels.vague(head) and parents and not labels.filler(parents[-1]):
        above = labels.in_sentence(parents.pop())
        head = head if labels.words(above) <= labels.words(head) else f"{head} {above}".strip()
    if labels.vague(head) and subject:
        head = f"{head} {labels.in_sentence(subject)}".strip()
    return head, tuple(parents)


@lru_cache(maxsize=1 << 14)
def _names(path: HeaderPath, dated: bool) -> HeaderPath:
    names = map(labels.timeless if dated else labels.clean, path)
    return tuple(dict.fromkeys(name for name in names if len(name) > 1 or name == "%"))


@lru_cache(maxsize=1 << 14)
def _years(path: HeaderPath) -> tuple[int, ...]:
    return tuple(int(year) for name in path for year in labels.YEAR.findall(name))


@lru_cache(maxsize=1 << 14)
def _unaskable(column: HeaderPath) -> bool:
    numbering = any(re.match(r"notes?\b|page\b|year$", name, re.IGNORECASE) for name in column[-1:])
    return numbering or len(set(_years(column))) > 1 or any(map(labels.computed, column))


def _paths(cell: Cell) -> tuple[HeaderPath, HeaderPath, bool] | None:
    """Both paths without the period, and whether it was the row that held it."""
    row, column = cell.row_path, cell.column_path
    year = cell.period.year if cell.period else None
    if _unaskable(column) or (row and labels.computed(row[-1])):
        return None
    dated_row = year in _years(row) and not _years(column)
    return _names(row, dated_row), _names(column, year is not None), dated_row


def _facts(cells: Sequence[Cell]) -> Iterator[Fact]:
    for cell in cells:
        if cell.value is not None:
            reference = CellRef(cell.table, cell.row, cell.column)
            yield Fact(reference, cell.value, cell.period, cell.unit, cell.scale)


def groups(lines: Sequence[Line]) -> list[Group]:
    """The wholes in one table's lines: down each column, and along each row."""
    down: dict[HeaderPath, list[Line]] = defaultdict(list)
    along: dict[HeaderPath, list[Line]] = defaultdict(list)
    for line in lines:
        if line.amount:
            down[line.across].append(line)
            along[(*line.parents, line.head, *line.across[:-1])].append(line)
    found = [group for run in down.values() for group in (*_totalled(run), *_sections(run))]
    found += [group for run in along.values() if len(run) > 2 for group in _totalled(run)]
    return [group for group in found if _has_parts(group)]


def _has_parts(group: Group) -> bool:
    """Not so a running balance, or a profit worked down the page."""
    first, total = group.members[0], group.total
    if total and first.head != total.head and all(_RESULT.search(o.head) for o in (first, total)):
        return False
    return not any(
        _MOVEMENT.search(" ".join((line.head, *line.across[-1:])))
        or any(fact.value.numerator < 0 for fact in line.facts)
        for line in group.members
    )


def _totalled(run: Sequence[Line]) -> Iterator[Group]:
    """Each line that is the sum of the lines just before it, with those lines."""
    open_lines: list[Line] = []
    for line in run:
        last = line.facts[-1]
        target, running = float(last.value), 0.0
        for size, part in enumerate(reversed(open_lines[-MAX_OPERANDS:]), 1):
            fact = part.at(last.period)
            running += float(fact.value) if fact else 0
            if size > 1 and target and abs(running - target) <= _slack(target):
                yield Group(tuple(open_lines[-size:]), line)
                del open_lines[-size:]
                break
        open_lines.append(line)


def _slack(total: float) -> float:
    """Rounded parts may miss a large total by a unit or two."""
    return 2 if abs(total) > 300 else abs(total) / 500


def _sections(run: Sequence[Line]) -> Iterator[Group]:
    """The rows under one section header, where no total is printed."""
    sections: dict[HeaderPath, list[Line]] = defaultdict(list)
    for line in run:
        sections[line.section].append(line)
    totalled = {member for group in _totalled(run) for member in group.members}
    for parents, members in sections.items():
        nested = any(path != parents and path[: len(parents)] == parents for path in sections)
        summed = any(
            line.subtotal
            or line in totalled
            or labels.words(line.head) & {"total", "net", "balance"}
            for line in members
        )
        named = all(line.whole and not labels.filler(line.whole) for line in members)
        if named and 2 <= len(members) <= 8 and not (nested or summed):
            yield Group(tuple(members), None)
