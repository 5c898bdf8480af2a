"""The two ends of a range that is printed in one cell, as figures in rows of their own.

    Volatility   30% - 35%    ->    Volatility          30% - 35%
                                    Volatility > low    30%
                                    Volatility > high   35%

The new rows come after the table's last, so that no other address moves.
"""

import re
from dataclasses import replace
from itertools import count, groupby

from crossfoot.document.figures import find_figures
from crossfoot.document.model import Cell, Figure, Row, Table
from crossfoot.document.scales import MONEY, PERCENT

ENDS = ("low", "high")
_BETWEEN = re.compile(r" ?[-–—] ?| to ")
_LONGEST = 40


def with_range_ends(table: Table, free_row: int) -> Table:
    """`free_row` is the first under the grid. Records and workbooks have no room for more rows."""
    if table.store or table.place.sheet is not None:
        return table
    ranged = [(c, ends) for c in table.cells if c.value is None and (ends := _ends(c.raw))]
    rows, cells = list(table.rows), list(table.cells)
    indexes = count(max([free_row, *(row.index + 1 for row in rows[-1:])]))
    for _, group in groupby(ranged, key=lambda each: each[0].row):
        own = list(group)
        for side, name in enumerate(ENDS):
            rows.append(Row(next(indexes), (*own[0][0].row_path, name), is_range_end=True))
            cells += (_cell(table, cell, ends[side], rows[-1]) for cell, ends in own)
    return replace(table, rows=tuple(rows), cells=tuple(cells)) if ranged else table


def _ends(text: str) -> tuple[Figure, Figure] | None:
    """Two whole numbers with no unit may be a score, an age group or a code, and stay text."""
    figures = find_figures(text) if len(text) < _LONGEST and _BETWEEN.search(text) else ()
    if len(figures) != 2:
        return None
    low, high = figures
    if low.start or high.end < len(text) or not _BETWEEN.fullmatch(text, low.end, high.start):
        return None
    if low.unit and not high.unit:
        high = replace(high, unit=low.unit, scale=PERCENT if low.unit == "percent" else high.scale)
    if not (low.unit or high.unit or "." in text):
        return None
    first, last = (each.value * (each.scale or 1) for each in (low, high))
    return (low, high) if first <= last else None


def _cell(table: Table, cell: Cell, figure: Figure, row: Row) -> Cell:
    unit, scale = figure.unit, figure.scale
    if scale is None and (unit is None or unit in MONEY):
        alike = (
            other
            for other in (*table.survey.rows[cell.row], *table.survey.columns[cell.column])
            if other.value and unit in (None, other.unit) and "%" not in other.raw
            if ("." in other.raw) == ("." in cell.raw)
        )
        unit, scale = next(((other.unit, other.scale) for other in alike), (unit, scale))
    return replace(
        cell,
        row=row.index,
        row_path=row.path,
        raw=figure.raw,
        value=figure.value,
        unit=unit,
        scale=scale,
    )
