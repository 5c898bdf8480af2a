"""Printed changes, percentages and margins agree with their figures: the rules to try."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import permutations

from crossfoot.checking.figures import Figures
from crossfoot.checking.printed import Printed
from crossfoot.checking.relations import Kind, Relation, Sum, either_sign, ratio
from crossfoot.checking.rules import Rule, Rules, Targets, followed
from crossfoot.document.model import Cell, HeaderPath, Table
from crossfoot.facts.lines import MAX_ROWS
from crossfoot.facts.links import stems_of

_CHANGE = re.compile(r"change|increase|decrease|varian|growth|differ|\bv(?:s|ar)\b|favou?r", re.I)
_PLAIN = re.compile(r"(?:\W|per ?cent(?:age)?|change|increase|decrease|growth|yoy|amount)+", re.I)
_TURNED = re.compile(r"favou?r|better|worse|\bfav\b|impact|effect", re.IGNORECASE)
_OF_SALES = re.compile(r"margin|(?:%|percent\w*) of", re.IGNORECASE)
_REACH = 6
"""How many columns or rows away a figure's operands are looked for."""


def ratios(table: Table, figures: Figures) -> Iterator[Relation]:
    return _Ratios(table, figures).relations()


def is_change(path: HeaderPath) -> bool:
    return bool(_CHANGE.search(" ".join(path[-2:])))


class _Ratios:
    def __init__(self, table: Table, figures: Figures) -> None:
        self.table, self.figures, self.survey = table, figures, table.survey
        self.rows = [index for index, cells in self.survey.rows.items() if _has_amounts(cells)]
        changes = {c.index for c in table.columns if is_change(c.path)}
        self.changes = changes if len(changes) < len(table.columns) else set()
        self.columns = [
            index
            for index, cells in sorted(self.survey.columns.items())
            if _has_amounts(cells) and index not in self.changes
        ]

    def relations(self) -> Iterator[Relation]:
        if not self.rows or len(self.table.columns) > MAX_ROWS:
            return
        amounts, taken = set(self.rows), set[object]()
        for column in self.table.columns:
            cells = [c for c in self.survey.columns.get(column.index, ()) if c.row in amounts]
            plain = bool(column.path and _PLAIN.fullmatch(column.path[-1]))
            plain = plain and column.index in self.changes and len(self.columns) == 2
            turned = bool(_TURNED.search(" ".join(column.path)))
            if percentages := self._figures(cells, percent=True):
                targets = Targets(percentages, plain, any(map(_is_whole, percentages)), turned)
                yield from followed(targets, self._column_rules(column.index, percentages), taken)
            elif column.index in self.changes:
                pairs = self._pairs(column.index)
                rules: Rules = {pair: partial(self._difference, *pair) for pair in pairs}
                yield from followed(
                    Targets(self._figures(cells), plain, False, turned), rules, taken
                )
        for index, cells in self.survey.rows.items():
            if index not in amounts and len(self.table.rows) <= MAX_ROWS:
                own = self._figures([c for c in cells if c.column in self.columns], percent=True)
                if own:
                    yield from self._in_row(index, own, taken)

    def _figures(self, cells: Iterable[Cell], *, percent: bool = False) -> list[Printed]:
        return [self.figures[c] for c in cells if c.value and (c.unit == "percent") == percent]

    def _amount(self, row: int, column: int) -> Printed | None:
        figure = self.figures.at(self.table, row, column)
        return figure if figure and figure.item.unit != "percent" else None

    def _pairs(self, column: int) -> Iterator[tuple[int, int]]:
        """The nearest first, and the later period first, where that is known."""
        near = sorted(self.columns, key=lambda other: (other > column, abs(other - column)))
        pairs = permutations([other for other in near if other != column][:_REACH], 2)
        return iter(sorted(pairs, key=lambda pair: self._when(pair[0]) < self._when(pair[1])))

    def _when(self, column: int) -> tuple[int, int]:
        period = next((c.period for c in self.survey.columns[column] if c.period), None)
        return (period.year, period.end.month if period.end else 0) if period else (0, 0)

    def _column_rules(self, column: int, targets: list[Printed]) -> dict[object, Rule]:
        rules: dict[object, Rule] = {}
        for growth in (True, False)[: 1 if column in self.changes else 2]:
            for top, bottom in self._pairs(column):
                rules[growth, top, bottom] = partial(self._across, top, bottom, growth)
        left = [other for other in self.columns if other < column]
        if left and column not in self.changes:
            wholes = [t.spot[1] for t in targets if _is_whole(t)]
            if wholes:
                rules["share", column] = partial(self._share, left[-1], wholes)
            for base in (self.rows[0], self.rows[-1]):
                rules["share", column, base] = partial(self._share, left[-1], [base])
        return rules

    def _difference(self, new: int, old: int, target: Printed) -> Relation | None:
        one, two = (self._amount(target.spot[1], column) for column in (new, old))
        return Sum(Kind.CHANGE, target, ((1, one), (-1, two))) if one and two else None

    def _across(self, top: int, bottom: int, growth: bool, target: Printed) -> Relation | None:
        row = target.spot[1]
        return ratio(target, self._amount(row, top), self._amount(row, bottom), growth)

    def _share(self, column: int, wholes: list[int], target: Printed) -> Relation | None:
        """Of whichever whole it fits: each section may have its own."""
        row = target.spot[1]
        top = self._amount(row, column)
        near = sorted(wholes, key=lambda whole: (whole < row, abs(whole - row)))[:_REACH]
        found = [r for base in near if (r := ratio(target, top, self._amount(base, column)))]
        if row in wholes or not found:
            return None
        return next((each for each in found if either_sign(each).holds), found[0])

    def _in_row(self, row: int, targets: list[Printed], taken: set[object]) -> Iterator[Relation]:
        label = " ".join(self.survey.rows[row][0].row_path[-1:])
        above = [other for other in self.rows if other < row][::-1]
        stems = stems_of(label)
        namesakes = [
            o for o in above if stems & stems_of(" ".join(self.survey.rows[o][0].row_path[-1:]))
        ]
        tops = list(dict.fromkeys([*namesakes[:_REACH], *above[:2]]))
        totals = [other for other in self.rows if other in self.survey.subtotal_rows]
        bottoms = dict.fromkeys([self.rows[0], *totals[:2], *tops, *above[:_REACH]])
        rules: dict[object, Rule] = {
            ("over", top, bottom): partial(self._down, top, bottom)
            for top in tops
            for bottom in bottoms
            if top != bottom
        }
        for new, old in permutations(above[:2], 2):
            rules["growth", new, old, None] = partial(self._down, new, old, growth=True)
        for step in (1, -1) if above else ():
            rules["growth", above[0], step] = partial(self._growth, above[0], step)
        return followed(Targets(targets, named=bool(_OF_SALES.search(label))), rules, taken)

    def _down(
        self, top: int, bottom: int, target: Printed, growth: bool = False
    ) -> Relation | None:
        column = target.spot[2]
        return ratio(target, self._amount(top, column), self._amount(bottom, column), growth)

    def _growth(self, row: int, step: int, target: Printed) -> Relation | None:
        at = self.columns.index(target.spot[2])
        if not 0 <= at + step < len(self.columns):
            return None
        new, old = (self._amount(row, self.columns[each]) for each in (at, at + step))
        periods = [each.item.period for each in (new, old) if each and each.item.period]
        if len(periods) < 2 or periods[0].year != periods[1].year + 1:
            return None
        return ratio(target, new, old, growth=True)


def _is_whole(percentage: Printed) -> bool:
    return abs(percentage.value * percentage.scale - 1) < 1e-9


def _has_amounts(cells: list[Cell]) -> bool:
    return any(cell.value and cell.unit not in ("percent", "points") for cell in cells)
