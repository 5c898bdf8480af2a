"""A table's figures, gathered into series over periods."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from crossfoot.document.model import Cell, HeaderPath, Table
from crossfoot.document.periods import without_periods
from crossfoot.facts.model import Line

MAX_ROWS, MAX_CELLS = 400, 6_000
"""No statement is larger. A larger table is data, and its cells are left out of lines."""
_RESTATED = re.compile(r"\(?\b(?:as )?(?:restated|revised|recast)\b\)?", re.IGNORECASE)
_LEFT_OVER = re.compile(r"(?:\W|\b(?:for|the|as|of|at|on|and|end(?:ed|ing))\b)*+", re.IGNORECASE)


def find_lines(tables: Iterable[Table]) -> tuple[Line, ...]:
    timeless = _Timeless()
    lines: list[Line] = []
    for table in tables:
        if len(table.rows) <= MAX_ROWS and len(table.cells) <= MAX_CELLS:
            for cells in _series(table, timeless):
                paths = timeless[cells[0].row_path], timeless[cells[0].column_path]
                lines.append(Line(len(lines), table, tuple(cells), *paths))
    return tuple(lines)


class _Timeless(dict[HeaderPath, HeaderPath]):
    def __missing__(self, path: HeaderPath) -> HeaderPath:
        names = map(_without_time, path)
        self[path] = kept = tuple(name for name in names if name)
        return kept


def _without_time(name: str) -> str:
    """A year that was restated goes on the same series as the next."""
    rest = _RESTATED.sub("", without_periods(name))
    if rest == name:
        return name
    return "" if _LEFT_OVER.fullmatch(rest) else " ".join(rest.split()).strip(" ,:;-–—")


def _series(table: Table, timeless: _Timeless) -> Iterator[list[Cell]]:
    """Rows or columns of one name are one series only if their periods differ."""
    series: dict[object, list[Cell]] = {}
    rows: Counter[object] = Counter()
    for cells in table.survey.rows.values():
        figures = [cell for cell in cells if cell.value is not None]
        if not figures:
            continue
        name = timeless[figures[0].row_path]
        periods = frozenset(cell.period for cell in figures)
        # A row that itself runs over periods goes on in no other row.
        twin = (name, periods) if len(periods) == 1 else name
        rows[twin] += 1
        row = name, rows[twin], len(periods) == 1
        columns: dict[object, int] = {}
        for cell in figures:
            column = timeless[cell.column_path], cell.unit == "percent"
            nth = columns[column, cell.period] = columns.get((column, cell.period), 0) + 1
            series.setdefault((row, column, nth), []).append(cell)
    yield from series.values()
