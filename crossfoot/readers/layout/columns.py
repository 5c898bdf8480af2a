"""A table's columns, from where its figures stand."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from crossfoot.readers.layout.lines import Line, Piece, overlap
from crossfoot.readers.layout.regions import is_figure_row


@dataclass(slots=True)
class Column:
    left: float
    right: float
    start: float
    """As `left`, but counting currency signs."""
    rows: set[int]

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    def absorb(self, other: "Column") -> None:
        self.left, self.right = min(self.left, other.left), max(self.right, other.right)
        self.start = min(self.start, other.start)
        self.rows |= other.rows


class Columns(list[Column]):
    """From left to right, without the column of labels."""

    def __init__(self, body: Sequence[Line]) -> None:
        rows = [line for line in body if is_figure_row(line)]
        labelled = [line for line in body if not line.pieces[0].is_value or line.pieces[0].is_year]
        margin = min((line.left for line in labelled), default=body[0].frame.left)
        edge = _first_column(rows, margin)
        labels = [row.pieces[0] for row in rows if _starts_with_label(row, edge)]
        self.labels_end = max(
            (p.right for p in labels if p.right < edge), default=rows[0].frame.left
        )
        self._edge = edge
        self._labels_start = max((label.left for label in labels), default=self.labels_end)
        cells = [(n, p) for n, row in enumerate(rows) for p in self.split(row)[1]]
        super().__init__(_merged([cell for cell in cells if cell[1].is_value], rows[0].size))
        # Text may span columns, so it only makes a column where no figure stands.
        texts = [(n, p) for n, p in cells if not p.is_value and not self.under(p.left, p.right)]
        self.extend(_merged(texts, rows[0].size))
        self.sort(key=lambda column: column.left)

    def split(self, line: Line) -> tuple[list[Piece], list[Piece]]:
        """The pieces of a line's label, and its cells."""
        count = 0
        for piece in line.pieces:
            if count == 0 and piece.left <= self._labels_start + 3 * line.size:
                is_label = _starts_with_label(line, self._edge)
            elif piece.is_value:
                is_label = piece.right < self._edge
            else:
                is_label = piece.left < self.labels_end and piece.right < self._edge
            if not is_label:
                break
            count += 1
        return line.pieces[:count], line.pieces[count:]

    def under(self, left: float, right: float) -> list[int]:
        """The columns whose figures a stretch meets."""
        first = bisect_left(self, left, key=lambda column: column.right)
        return list(range(first, bisect_left(self, right, key=lambda column: column.left)))

    def nearest(self, left: float, right: float) -> int:
        """Figures are set to the right, so the blank before a column is mostly its own."""
        after = bisect_left(self, left, key=lambda column: column.right)
        around = range(max(after - 1, 0), min(after + 3, len(self)))
        return max(around, key=lambda number: overlap(left, right, *self.room(number, number)))

    def room(self, first: int, last: int) -> tuple[float, float]:
        """The stretch of the page that some neighbouring columns take up."""
        return self._boundary(first), self._boundary(last + 1)

    def _boundary(self, number: int) -> float:
        if number == len(self):
            column = self[-1]
            return column.right + (column.start - self._boundary(number - 1)) / 3
        column = self[number]
        if number:
            before = self[number - 1].right
        elif len(self) > 1:
            before = max(2 * column.right - self[1].right, min(self.labels_end, column.start))
        else:
            before = column.start - (column.right - column.start) / 2
        return min(column.start, before + (column.start - before) / 4)


def _first_column(rows: list[Line], margin: float) -> float:
    """Where the figures start. A lone one among the labels is part of its label."""
    values = [
        (number, piece)
        for number, row in enumerate(rows)
        for piece in row.pieces
        if piece.is_value and (piece is not row.pieces[0] or piece.left > margin + 6 * row.size)
    ]
    labels_end = median(row.pieces[0].right for row in rows)
    columns = _merged(values, rows[0].size)
    return next((c for c in columns if len(c.rows) > 1 or c.left > labels_end), columns[-1]).left


def _starts_with_label(line: Line, edge: float) -> bool:
    first = line.pieces[0]
    return first.right < edge if first.is_value else first.left < edge


def _merged(cells: list[tuple[int, Piece]], size: float) -> list[Column]:
    """Cells that overlap are one column, as are close ones that never share a row."""
    overlapping: list[Column] = []
    for row, piece in sorted(cells, key=lambda cell: cell[1].left):
        column = Column(piece.left, piece.right, piece.words[0].left, {row})
        if overlapping and column.left < overlapping[-1].right:
            overlapping[-1].absorb(column)
        else:
            overlapping.append(column)
    columns = overlapping[:1]
    for column in overlapping[1:]:
        if column.left - columns[-1].right < size and not column.rows & columns[-1].rows:
            columns[-1].absorb(column)
        else:
            columns.append(column)
    return columns
