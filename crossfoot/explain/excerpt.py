"""Part of a table, laid out again from its header paths. Terminal and page both draw from this."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TypeVar

from crossfoot.document.model import Cell, Column, HeaderPath, Row, Table

Line = TypeVar("Line", Row, Column)
_RECORD_COLUMNS = 8
"""Enough of a record to see why it was kept."""


@dataclass(frozen=True, slots=True)
class Header:
    text: str
    span: int


@dataclass(frozen=True, slots=True)
class Label:
    """One line of the table's side."""

    text: str
    depth: int
    row: Row | None = None
    """None for a section heading."""


@dataclass(frozen=True, slots=True)
class Gap:
    """Rows that the excerpt leaves out."""

    rows: int


@dataclass(frozen=True)
class Excerpt:
    table: Table
    rows: Sequence[Row]
    columns: Sequence[Column]
    extent: Sequence[Row] | None = None
    """The rows that `rows` were chosen from, if not all the table's."""

    def cells(self, row: Row) -> list[Cell | None]:
        return [self.table.at(row.index, column.index) for column in self.columns]

    def parts(self) -> Iterator["Excerpt"]:
        """One part for each run of rows under the same headers: a table may restart them."""
        shown, everything = {row.index for row in self.rows}, self.extent or self.table.rows
        paths = {column.index: column.path for column in self.columns}
        start = 0
        for position, row in enumerate(everything):
            cells = self.cells(row) if row.index in shown else []
            found = {cell.column: cell.column_path for cell in cells if cell}
            if found.items() <= paths.items():
                continue
            if (part := self._part(everything[start:position], shown, paths)).rows:
                yield part
                start = position
            paths |= found
        yield self._part(everything[start:], shown, paths)

    def _part(
        self, extent: Sequence[Row], shown: set[int], paths: dict[int, HeaderPath]
    ) -> "Excerpt":
        columns = [replace(column, path=paths[column.index]) for column in self.columns]
        return Excerpt(self.table, [row for row in extent if row.index in shown], columns, extent)

    def headers(self) -> list[list[Header]]:
        """A list for each level, outermost first. A short path sits at the bottom."""
        depth = max((len(column.path) for column in self.columns), default=0)
        paths = [("",) * (depth - len(column.path)) + column.path for column in self.columns]
        levels = [
            [Header(prefix[-1], len(list(run))) for prefix, run in groupby(p[:end] for p in paths)]
            for end in range(1, depth)
        ]
        return [*levels, [Header(path[-1], 1) for path in paths]] if depth else []

    def outline(self) -> Iterator[Label | Gap]:
        """The rows, each under the headings that its path passes through."""
        shown = {row.index for row in self.rows}
        above: tuple[str, ...] = ()
        for is_shown, run in groupby(
            self.extent or self.table.rows, lambda row: row.index in shown
        ):
            if not is_shown:
                yield Gap(sum(1 for _ in run))
                continue
            for row in run:
                *parents, name = row.path or ("",)
                for depth, parent in enumerate(parents):
                    if row.path[: depth + 1] != above[: depth + 1]:
                        yield Label(parent, depth)
                yield Label(name, len(parents), row)
                above = row.path


def around(table: Table, cells: Collection[Cell], *, rows: int, columns: int) -> Excerpt:
    """The rows and columns of `cells`, then their nearest neighbours up to the given counts."""
    used = {cell.column for cell in cells}
    if table.store:
        columns = max(columns, _RECORD_COLUMNS)
    if table.is_long and table.records:
        found = (table.records.position(row) for row in sorted({cell.row for cell in cells}))
        own = [table.records.row(position) for position in found if position is not None]
        return Excerpt(table, own, _nearest(table.columns, used, columns), own)
    return Excerpt(
        table,
        _nearest(table.rows, {cell.row for cell in cells}, rows),
        _nearest(table.columns, used, columns),
    )


def _nearest(lines: Sequence[Line], used: set[int], count: int) -> list[Line]:
    kept = {position for position, line in enumerate(lines) if line.index in used} or {0}
    while len(kept) < min(count, len(lines)):
        beside = {position + side for position in kept for side in (-1, 1)} - kept
        kept.update(sorted(p for p in beside if 0 <= p < len(lines))[: count - len(kept)])
    return [line for position, line in enumerate(lines) if position in kept]
