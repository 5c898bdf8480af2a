"""The totals of a table, down and across, each with its signed parts."""

from collections.abc import Iterator, Sequence

from crossfoot.document.model import Cell, Column, Row, Table
from crossfoot.facts.model import Total
from crossfoot.facts.sums import Figures, find_sums

SAMPLE = 12
"""How many columns are added up to find total rows, and how many rows for total columns."""


def find_totals(table: Table) -> tuple[Total, ...]:
    survey = table.survey
    rows = [survey.rows.get(row.index, []) for row in table.rows]
    columns = [survey.columns.get(column.index, []) for column in table.columns]
    down = _vectors(rows, [column.index for column in table.columns], across=False)
    across = _vectors(columns, [row.index for row in table.rows], across=True)
    return (*_totals(table.rows, down, False), *_totals(table.columns, across, True))


def _vectors(lines: list[list[Cell]], crossing: list[int], *, across: bool) -> list[Figures]:
    sample = crossing[:SAMPLE]
    vectors: list[Figures] = []
    for cells in lines:
        figures = [cell for cell in cells if cell.value is not None]
        amounts = [cell for cell in figures if cell.unit != "percent"] or figures
        values = {cell.row if across else cell.column: _digits(cell) for cell in amounts}
        vectors.append([values.get(index) for index in sample])
    return vectors


def _digits(cell: Cell) -> float:
    return float((cell.value or 0) * (100 if cell.unit == "percent" else 1))


def _totals(heads: Sequence[Row | Column], vectors: list[Figures], across: bool) -> Iterator[Total]:
    for position, found in find_sums(vectors, [head.subtotal for head in heads]).items():
        parts = tuple((sign, heads[part].index) for sign, part in found.parts)
        yield Total(heads[position].index, parts, across)
