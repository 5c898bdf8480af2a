"""The rows of a table: lines, with wrapped labels put together again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from crossfoot.document.raw import RawCell
from crossfoot.readers.layout.columns import Columns
from crossfoot.readers.layout.lines import UNKNOWN, Line, Piece, is_unfinished, unwrapped
from crossfoot.readers.tables.labels import is_time

_LOWER_CASE = re.compile(r"\(?[a-z]+\b|\$\d")
_UNNAMED = "one of its characters is cut off, or has no name in the file"


@dataclass(slots=True)
class _Row:
    lines: list[Line]
    label: list[Piece]
    cells: list[Piece]

    @property
    def has_values(self) -> bool:
        return any(cell.is_value for cell in self.cells)

    def extend(self, other: "_Row") -> None:
        self.lines += other.lines
        self.label += other.label
        self.cells += other.cells


def body_cells(lines: Sequence[Line], columns: Columns, first_row: int) -> Iterator[RawCell]:
    margin = min(line.left for line in lines)
    for number, row in enumerate(_rows(lines, columns), first_row):
        line = row.lines[0]
        if row.label:
            text = unwrapped(piece.text for piece in row.label)
            # Half a line's height is less than any indent, and more than any rounding.
            indent = round(2 * (row.label[0].words[0].left - margin) / lines[0].size)
            place = line.place_of([*row.label[0].words, *row.label[-1].words])
            yield RawCell(number, 0, text, indent=indent, bold=row.label[0].bold, place=place)
        yield from _cells(row, number, columns)


def _cells(row: _Row, number: int, columns: Columns) -> Iterator[RawCell]:
    if not row.label and len(row.cells) == 1 and not row.has_values:
        only = row.cells[0]
        place = row.lines[0].place_of(only.words)
        yield RawCell(number, 1, only.text, colspan=len(columns), bold=only.bold, place=place)
        return
    by_column: dict[int, list[Piece]] = {}
    for piece in row.cells:
        under = columns.under(piece.left, piece.right)
        column = under[0] if len(under) == 1 else columns.nearest(piece.left, piece.right)
        by_column.setdefault(column, []).append(piece)
    for column, pieces in sorted(by_column.items()):
        first = pieces[0]
        line = next(line for line in row.lines if any(piece is first for piece in line.pieces))
        text = " ".join(piece.text for piece in pieces)
        place, why = line.place_of(first.words), _UNNAMED * (UNKNOWN in text and first.is_value)
        yield RawCell(number, column + 1, text, bold=first.bold, place=place, unreadable=why)


def _rows(lines: Sequence[Line], columns: Columns) -> list[_Row]:
    singles = [_Row([line], *columns.split(line)) for line in lines]
    gaps = [
        above.lines[0].gap_to(below.lines[0])
        for above, below in pairwise(singles)
        if above.has_values and below.has_values
    ]
    usual = min(median(gaps), 0.6) if gaps else None
    rows = singles[:1]
    for single, after in zip(singles[1:], [*singles[2:], None], strict=False):
        if _same_row(rows[-1], single, after, usual, columns):
            rows[-1].extend(single)
        else:
            rows.append(single)
    return rows


def _same_row(
    row: _Row, line: _Row, after: _Row | None, usual: float | None, columns: Columns
) -> bool:
    """`usual`: the gap between rows, which in most tables is wider than that inside one."""
    gap = row.lines[-1].gap_to(line.lines[0])
    if (row.has_values and line.has_values) or gap > 0.6:
        return False
    if gap < -0.25:
        return True  # Figures set halfway between the two lines of their label.
    tight = usual is not None and gap < usual - 0.1 and row.lines[-1].frame is line.lines[0].frame
    if not line.label:
        return bool(row.label) and (line.has_values or gap < 0.3) and not _is_section(row)
    runs_on = _LOWER_CASE.match(line.label[0].text) is not None
    alike = bool(row.label) and row.label[-1].bold == line.label[0].bold
    alike &= abs(row.lines[-1].size - line.lines[0].size) < 0.12 * line.lines[0].size
    if row.has_values:
        if _is_section(line) or (after and line.lines[0].gap_to(after.lines[0]) < -0.25):
            return False
        starts_next = after is not None and after.label and _LOWER_CASE.match(after.label[0].text)
        return runs_on or (alike and tight and not starts_next and _is_full(row, line, columns))
    if not row.label or _is_section(row):
        return False
    if runs_on or is_unfinished(row.label[-1].text) or row.label[-1].text.endswith(","):
        return True
    if is_time(unwrapped(piece.text for piece in row.label)):
        return False
    spaced = usual is not None and usual > 0.2
    return alike and (tight or not spaced) and _is_full(row, line, columns)


def _is_section(row: _Row) -> bool:
    return bool(row.label) and row.label[-1].text.endswith(":")


def _is_full(row: _Row, line: _Row, columns: Columns) -> bool:
    """Whether the next line's first word would not have fitted after the label."""
    if not row.label:
        return False
    word, size = line.label[0].words[0], line.lines[0].size
    end = max(columns.labels_end, min(columns.room(0, 0)[0], columns[0].start) - 4 * size)
    return row.label[-1].right + word.right - word.left + size / 3 > end
