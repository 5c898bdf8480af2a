"""The HTML table model: where each cell lands, and what a table within a table is."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from crossfoot.document.figures import parse_figure
from crossfoot.document.model import Place
from crossfoot.document.raw import Block, Grid, Paragraph, RawCell
from crossfoot.readers import limits
from crossfoot.readers.elements import Element, Elements
from crossfoot.readers.headings import Look, heading_level, numbered_level
from crossfoot.readers.source import Source
from crossfoot.readers.tables.stacks import unstacked

GROUPS = {"thead": 0, "tbody": 1, "tfoot": 2}
"""The row groups, and the order in which they are shown whatever the order in the file."""
_LEADING_DIGITS = re.compile(r"\s*\+?([0-9]{1,12})")


@dataclass(slots=True)
class Table:
    element: Element
    place: Place
    covered: int
    """How many cells it and the tables before it cover."""
    cells: list[RawCell] = field(default_factory=list)
    caption: str = ""
    inner: list[Block] = field(default_factory=list)
    """What the tables within it hold, if that is more than the text of a cell."""
    row: int = -1
    column: int | None = None
    """None between rows."""
    taken_until: dict[int, int] = field(default_factory=dict)
    """For each column under a rowspan, the first row that is free."""
    spanning: list[RawCell] = field(default_factory=list)
    leading: tuple[str, ...] = ()
    """The marks that the row starts with."""
    groups: list[tuple[int, int]] = field(default_factory=lambda: [(0, GROUPS["tbody"])])
    """The first row of each row group, and its rank."""

    def start_row(self) -> None:
        self.row, self.column, self.leading = self.row + 1, 0, ()

    def skip_row(self) -> None:
        """A row that is not displayed keeps its number, but uses up no rowspan."""
        self.row += 1
        self.taken_until = {c: end + 1 for c, end in self.taken_until.items() if end > self.row}
        self.spanning = [cell for cell in self.spanning if cell.row + cell.rowspan > self.row]
        for cell in self.spanning:
            cell.rowspan += 1

    def start_group(self, tag: str) -> None:
        """No cell spans beyond its group."""
        for cell in self.spanning:
            cell.rowspan = min(cell.rowspan, self.row + 1 - cell.row)
        self.spanning, self.taken_until, self.column = [], {}, None
        # Only the first head is lifted: a later one heads the rows that follow it.
        repeated = tag == "thead" and any(rank == GROUPS[tag] for _, rank in self.groups)
        self.groups.append((self.row + 1, GROUPS["tbody" if repeated else tag]))

    def claim(self, attributes: Mapping[str, str]) -> tuple[int, int, int]:
        """Make room for the next cell of the row. Gives its column, rowspan and colspan."""
        colspan = (_span(attributes["colspan"]) or 1) if "colspan" in attributes else 1
        if self.column is None:
            self.start_row()
        first, rowspan = self.column or 0, 1
        while self.taken_until and self.taken_until.get(first, 0) > self.row:
            first += 1
        self.column = end = first + colspan
        if "rowspan" in attributes and (rowspan := _span(attributes["rowspan"])) != 1:
            rowspan = min(rowspan or self.element.rows + 1, self.element.rows + 1)
            self.taken_until.update(dict.fromkeys(range(first, end), self.row + rowspan))
        self.covered += rowspan * colspan
        if end > limits.COLUMNS.most or self.covered > limits.CELLS.most:
            limits.COLUMNS.check(end)
            limits.CELLS.check(self.covered)
        return first, rowspan, colspan

    def pass_spacers(self, colspans: str) -> None:
        """Make room for blank cells. Unless a rowspan may stand among them, they count as one."""
        apart = self.taken_until or int(_together(colspans)) > limits.SPAN.most
        for span in colspans.split(",") if apart else [_together(colspans)]:
            self.claim({"colspan": span})

    def mark(self, marks: tuple[str, ...]) -> None:
        """Marks in a cell of their own are for the cell before, or else for the one after."""
        if self.cells and self.cells[-1].row == self.row:
            self.cells[-1].marks = (*self.cells[-1].marks, *marks)[:8]
        else:
            self.leading = marks

    def add(self, cell: RawCell) -> None:
        if self.leading:
            cell.marks, self.leading = self.leading + cell.marks, ()
        self.cells.append(cell)
        if cell.rowspan > 1:
            self.spanning.append(cell)

    def blocks(self, source: Source) -> Iterator[Block]:
        """Filings set "Item 7." and its title side by side in a table: that is a heading."""
        self.start_group("tbody")
        cells = self._as_shown()
        level = 0
        if 0 < len(cells) <= 2 and cells[0].row == cells[-1].row and cells[-1].bold:
            text = " ".join(cell.text for cell in cells).replace("\n", " ")
            level = numbered_level(text) and heading_level(text, Look(bold=True))
        if level:
            yield Paragraph(text, level, cells[0].place)
        else:
            yield Grid(unstacked(cells, source), self.caption, place=self.place)
        yield from self.inner

    def _as_shown(self) -> list[RawCell]:
        ends = [start for start, _ in self.groups[1:]]
        ranks = [
            rank
            for (start, rank), end in zip(self.groups, ends, strict=False)
            for _ in range(start, end)
        ]
        if ranks == sorted(ranks):
            return self.cells
        order = sorted(range(len(ranks)), key=ranks.__getitem__)
        shown = {row: position for position, row in enumerate(order)}
        moved = (replace(cell, row=shown[cell.row]) for cell in self.cells)
        return sorted(moved, key=lambda cell: cell.row)


@lru_cache(maxsize=256)
def _span(attribute: str) -> int:
    digits = _LEADING_DIGITS.match(attribute)
    span = int(digits[1]) if digits else 1
    limits.SPAN.check(span)
    return span


@lru_cache(maxsize=256)
def _together(colspans: str) -> str:
    return str(sum(_span(span) or 1 for span in colspans.split(",")))


def is_frame(table: Element, elements: Elements) -> bool:
    """Whether a table only arranges others on the page, with no rows of figures of its own."""
    if not table.frames:
        return False
    rows = _rows(table, elements)
    figures = sum(any(map(_has_figure, row[1:])) for row in rows)
    wide = sum(sum(bool(text.strip()) for text in row) > 1 for row in rows)
    return not figures or max(figures, wide) < 2


def stands_alone(table: Element, elements: Elements) -> bool:
    """Whether a table in a cell has rows and columns, as opposed to lining up that cell's text."""
    if table.rows < 2:
        return False
    return table.frames or any(
        sum(any(map(str.isalnum, text)) for text in row) > 1 for row in _rows(table, elements)
    )


def _has_figure(text: str) -> bool:
    return any(parse_figure(word) or parse_figure(word, ",") for word in text.split()[:2]) and (
        sum(map(str.isalpha, text)) < 10
    )


def _rows(table: Element, elements: Elements) -> list[list[str]]:
    """The text of each cell, without the tables in it that stand alone."""
    rows: list[list[list[str]]] = [[[]]]
    position, inner_until = table.first + 1, 0
    while position < table.last:
        event = elements.events[position]
        if isinstance(event, str):
            rows[-1][-1].append(event)
        elif event is None:
            pass
        elif event.tag == "table":
            if stands_alone(event, elements):
                position = event.last
            inner_until = max(inner_until, event.last)
        elif position < inner_until:
            rows[-1][-1].append(" ")
        elif event.tag == "tr":
            rows.append([[]])
        elif event.tag in ("td", "th"):
            rows[-1].append([])
        position += 1
    return [["".join(parts) for parts in row[1:]] for row in rows]
