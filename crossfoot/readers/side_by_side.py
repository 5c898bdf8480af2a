"""Tables that stand side by side in a sheet or a CSV file, as a grid each.

    Region  2023  2024        Team    2023  2024
    North    410   450        Design    12    15

A blank column alone proves nothing, since statements put one between their years. A second table
starts where, to the right of figures, new labels have figures of their own beside them.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, pairwise

from crossfoot.document.figures import is_missing, is_nil, parse_figure
from crossfoot.document.periods import find_periods
from crossfoot.document.raw import Grid, RawCell
from crossfoot.document.scales import read_note

Row = list[RawCell]
"""Never empty."""

_SAMPLE = 60
"""How many cells of a column are looked at."""


def set_apart(grid: Grid) -> list[Grid]:
    """Cells keep their addresses. A grid with no tables side by side comes back as it is."""
    rows = [list(cells) for _, cells in groupby(grid.cells, lambda cell: cell.row)]
    regions = list(_regions(rows, grid.hidden_columns))
    if not any(cuts for _, cuts in regions):
        return [grid]
    return [replace(grid, cells=cells) for rows, cuts in regions for cells in _parts(rows, cuts)]


def _regions(rows: list[Row], hidden: frozenset[int]) -> Iterator[tuple[list[Row], list[int]]]:
    """Runs of rows, each with the columns at which its further tables start."""
    bands = _bands(rows)
    cuts = _cuts(rows, hidden)
    if len(bands) < 2 or (
        cuts and all(_keeps_to(band, cuts) or _cuts(band, hidden) == cuts for band in bands)
    ):
        yield rows, cuts
        return
    cuts = []
    region: list[Row] = []
    titles: list[Row] = []
    for band in bands:
        if not any(_is_amount(cell) for row in band for cell in row[1:]):
            titles += band
            continue
        own = _cuts(band, hidden)
        if own != cuts and (own or not _keeps_to(band, cuts)):
            yield region, cuts
            region, cuts = [], own
        region += titles + band
        titles = []
    yield region + titles, cuts


def _bands(rows: list[Row]) -> list[list[Row]]:
    """Runs of rows with no blank one among them."""
    runs = groupby(enumerate(rows), lambda pair: pair[1][0].row - pair[0])
    return [[row for _, row in run] for _, run in runs]


def _keeps_to(band: list[Row], cuts: list[int]) -> bool:
    """Whether rows have no figures where those tables have their labels."""
    starts = set(cuts)
    cells = (cell for row in band for cell in row if cell.column in starts)
    return not any(map(_is_amount, cells))


@dataclass
class _Column:
    index: int
    cells: list[RawCell] = field(default_factory=list)
    """Its first few."""
    last: int = 0
    """The furthest column that one of its cells reaches."""
    bottom: int = 0

    @cached_property
    def figure_rows(self) -> set[int]:
        """None, unless it mostly holds figures."""
        rows = {cell.row for cell in self.cells if _is_amount(cell)}
        top = min(rows, default=self.bottom)
        words = sum(_is_words(cell) for cell in self.cells if cell.row > top)
        return rows if len(rows) > words else set()


def _cuts(rows: list[Row], hidden: frozenset[int]) -> list[int]:
    if len(rows) < 2:
        return []
    columns = _columns(rows)
    cuts: list[int] = []
    start, reach, bottom, filled = 0, -1, 0, set[int]()
    for position, (left, column) in enumerate(pairwise(columns), 1):
        reach, bottom = max(reach, left.last), max(bottom, left.bottom)
        filled |= left.figure_rows if position - 1 > start else set()
        if not filled or reach >= column.index:
            continue
        gap = _blanks(reach, column, hidden)
        if column.figure_rows and not gap:
            continue
        beside = next((c for c in columns[position + 1 : position + 4] if c.figure_rows), None)
        if beside is None:
            continue
        after = columns[position + 1]
        # Ranks or codes may come before the names.
        labels = _labels(column, beside.figure_rows) or (
            _labels(after, beside.figure_rows) if gap and _is_numbering(column) else []
        )
        table = columns[start : min(position, start + _SAMPLE)]
        again = _repeated_header(beside, table[1:]) if labels else ""
        if gap:
            # A ledger's second column of names repeats itself, and is as long as the first.
            varied = 4 * len(set(labels)) > 3 * len(labels)
            own_rows = bool(labels) and (varied or beside.figure_rows != filled or bool(again))
            # Where blank columns stand between all the others, one more says nothing.
            usual = [_blanks(one.last, other, hidden) for one, other in pairwise(table)]
            spaced = 2 * sum(blanks >= gap for blanks in usual) > len(usual) and not again
            apart = (own_rows and not spaced) or min(column.bottom, beside.bottom) > bottom
        else:
            alike = column.cells[0].text == table[0].cells[0].text or bool(find_periods(again))
            adjoining = beside.index == column.last + 1 and not table[0].figure_rows
            apart = bool(again) and alike and adjoining and len(set(labels)) == len(labels)
        if apart:
            cuts.append(column.index)
            start, bottom, filled = position, 0, set()
    return cuts


def _blanks(last: int, column: _Column, hidden: frozenset[int]) -> int:
    return sum(index not in hidden for index in range(last + 1, column.index))


def _columns(rows: list[Row]) -> list[_Column]:
    columns: dict[int, _Column] = {}
    for row in rows:
        for cell in row if len(row) > 1 else ():  # A title may stand anywhere, and reach across.
            if (column := columns.get(cell.column)) is None:
                column = columns[cell.column] = _Column(cell.column)
            if cell.column + cell.colspan > column.last:
                column.last = cell.column + cell.colspan - 1
            if len(column.cells) < _SAMPLE:
                column.cells.append(cell)
            column.bottom = cell.row
    return [columns[index] for index in sorted(columns)]


def _labels(column: _Column, rows: set[int]) -> list[str]:
    """The column's texts in those rows, if they are names, dates or years."""
    cells = [cell for cell in column.cells if cell.row in rows]
    labels = [cell.text for cell in cells if _is_words(cell) or _is_year(cell)]
    if any(map(_is_amount, cells)) and 4 * len(labels) < 3 * len(cells):
        return []
    same = len(labels) > 1 and len(set(labels)) == 1  # A currency or a unit.
    return labels if 2 * len(labels) > len(rows) and not same else []


def _is_numbering(column: _Column) -> bool:
    """Whether it holds different whole numbers, under a name that is no date."""
    head, *texts = (cell.text for cell in column.cells)
    numbers = all(map(str.isdecimal, texts)) and len(set(texts)) == len(texts)
    return numbers and not find_periods(head)


def _repeated_header(column: _Column, earlier: list[_Column]) -> str:
    """What stands over the column's first figure, if it stands over an earlier column too."""
    header = _header(column)
    return header if any(_header(other) == header for other in earlier) else ""


def _header(column: _Column) -> str:
    above = (upper.text for upper, cell in pairwise(column.cells) if _is_amount(cell))
    return "" if _is_amount(column.cells[0]) else next(above, "")


def _is_year(cell: RawCell) -> bool:
    return len(cell.text) == 4 and cell.text.isdecimal() and cell.text[:2] in ("19", "20")


def _is_amount(cell: RawCell) -> bool:
    if _is_year(cell):
        return False
    text = cell.text
    return bool(cell.typed or cell.unreadable or parse_figure(text) or parse_figure(text, ","))


def _is_words(cell: RawCell) -> bool:
    text = cell.text
    if not any(map(str.isalnum, text)) or is_missing(text) or is_nil(text):
        return False
    return not (_is_year(cell) or _is_amount(cell))


def _parts(rows: list[Row], cuts: list[int]) -> Iterator[Sequence[RawCell]]:
    parts: list[list[RawCell]] = [[] for _ in range(len(cuts) + 1)]
    for row in rows:
        for cell in row:
            parts[bisect_right(cuts, cell.column)].append(cell)
    if parts[0]:
        yield parts[0]
    if cuts:
        head, foot = _shared(rows)
        for cut, cells in zip(cuts, parts[1:], strict=True):
            above = [cell for cell in head if cell.column < cuts[0]]
            below = [cell for cell in foot if cell.column < cuts[0]]
            level = cells[0].row <= rows[len(head)][0].row
            if not level and above and above[-1].column + above[-1].colspan <= cut:
                # The line just over a table that starts higher up is that table's own title.
                above = [cell for cell in above if cell.row + 1 < rows[len(head)][0].row]
            yield [*_moved(above, cut), *cells, *_moved(below, cut)]


def _shared(rows: list[Row]) -> tuple[list[RawCell], list[RawCell]]:
    """The titles above all of the tables, and the notes of scale under them all."""
    wide = [position for position, row in enumerate(rows) if len(row) > 1]
    foot = [cell for (cell,) in rows[wide[-1] + 1 :] if read_note(cell.text).scale]
    return [cell for (cell,) in rows[: wide[0]]], foot


def _moved(cells: list[RawCell], column: int) -> list[RawCell]:
    return [replace(cell, column=column, colspan=1) for cell in cells]
