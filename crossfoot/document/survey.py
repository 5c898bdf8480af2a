"""Facts about a table's cells that depend on their neighbours, worked out once for each table."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum
from fractions import Fraction
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crossfoot.document.model import Cell, Table


class Rank(IntEnum):
    NONE = 0
    LARGEST = 1
    SECOND = 2
    BETWEEN = 3
    SMALLEST = 4


class Survey:
    def __init__(self, table: Table) -> None:
        self.rows: dict[int, list[Cell]] = defaultdict(list)
        self.columns: dict[int, list[Cell]] = defaultdict(list)
        for cell in table.cells:
            self.rows[cell.row].append(cell)
            self.columns[cell.column].append(cell)
        self.row_order = {index: order for order, index in enumerate(self.rows)}
        self.column_order = {index: order for order, index in enumerate(sorted(self.columns))}
        self.subtotal_rows = {row.index for row in table.rows if row.subtotal}
        self.subtotal_columns = {column.index for column in table.columns if column.subtotal}
        self.range_ends = {row.index for row in table.rows if row.is_range_end}
        self.unreadable = [cell for cell in table.cells if cell.unreadable]
        self.periods = frozenset(cell.period for cell in table.cells if cell.period)
        self._extremes: dict[object, dict[Fraction | None, Rank]] = {}

    def rank_in_row(self, cell: Cell) -> Rank:
        """Among the row's figures of the same unit, subtotals aside."""
        if cell.value is None or cell.column in self.subtotal_columns:
            return Rank.NONE
        rivals = (
            other
            for other in self.rows[cell.row]
            if other.unit == cell.unit and other.column not in self.subtotal_columns
        )
        return self._rank(cell, ("row", cell.row, cell.unit), rivals)

    def rank_in_column(self, cell: Cell) -> Rank:
        """Among the column's figures in the same section, subtotals aside."""
        if cell.value is None or cell.row in self.subtotal_rows:
            return Rank.NONE
        section = cell.row_path[:-1]
        rivals = (
            other
            for other in self.columns[cell.column]
            if other.row_path[:-1] == section and other.row not in self.subtotal_rows
        )
        return self._rank(cell, ("column", cell.column, section), rivals)

    def _rank(self, cell: Cell, group: object, rivals: Iterable[Cell]) -> Rank:
        if group not in self._extremes:
            values = sorted({other.value for other in rivals if other.value is not None}, key=float)
            ranks: dict[Fraction | None, Rank] = {}
            if len(values) > 1:
                ranks = {values[-2]: Rank.SECOND, values[0]: Rank.SMALLEST}
                ranks[values[-1]] = Rank.LARGEST
            self._extremes[group] = ranks
        extremes = self._extremes[group]
        return extremes.get(cell.value, Rank.BETWEEN) if extremes else Rank.NONE


def context(table: Table) -> str:
    """What says which table this is: its title, the nearest headings, and its corner."""
    names = dict.fromkeys((table.title, *table.headings[:-3:-1], table.corner))
    return ". ".join(name for name in names if name)
