"""A sheet as its file stores it, and the grid that someone who opens it would see."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from crossfoot.document.model import Place
from crossfoot.document.raw import Grid, RawCell
from crossfoot.readers import limits
from crossfoot.readers.rows import tidied
from crossfoot.readers.sheets import date_formats, number_formats

DAY_ZERO, DAY_ZERO_1904 = date(1899, 12, 30), date(1904, 1, 1)
_DEFAULT_NAME = re.compile(r"(sheet|tabelle|feuil|feuille|hoja|foglio|blad)\s*\d*", re.I)
_SPACES_IN_AN_INDENT = 3
_DEEPEST = 8
"""No spreadsheet has deeper outlines."""


@dataclass(frozen=True, slots=True)
class Gap:
    """In place of the result of a formula."""

    text: str
    reason: str = ""


UNCALCULATED = Gap(
    "no result", "its formula has no stored result; recalculate and save the workbook"
)


def failed(error: str) -> Gap:
    """#N/A and #DIV/0! mean that there is no such figure; the others, that one has been lost."""
    if error in ("#N/A", "#DIV/0!"):
        return Gap(error)
    return Gap(error or "#N/A", f"its formula gives {error or 'an error'}; correct the workbook")


class Style(NamedTuple):
    code: str = "General"
    """The number format, as Excel writes it."""
    bold: bool = False
    indent: float = 0


Value = str | Decimal | date | timedelta | Gap


class Stored(NamedTuple):
    row: int
    column: int
    value: Value
    style: Style


class Area(NamedTuple):
    rows: range
    columns: range


@dataclass(slots=True)
class Axis:
    """Which of a sheet's rows, or of its columns, are out of sight, and why."""

    hidden: set[int] = field(default_factory=set)
    _levels: dict[int, int] = field(default_factory=dict)
    _filtered: set[range] = field(default_factory=set)
    _noted: int = 0

    def note(self, indices: range, hidden: bool, level: int) -> None:
        """`level` is their depth in an outline."""
        if hidden or level:
            self._noted += len(indices)
            limits.LINES.check(self._noted)
            self.hidden.update(indices if hidden else ())
            self._levels.update(dict.fromkeys(indices if level else (), min(level, _DEEPEST)))

    def filter(self, span: range) -> None:
        """A filter is in force here, header included. Over a header alone, it reaches the end."""
        self._filtered.add(span[1:] or range(span.stop, limits.LINES.most))

    def hidden_by_hand(self) -> frozenset[int]:
        """A filter or a folded outline is a way to look at data. Hiding by hand puts it away."""
        hidden = sorted(self.hidden - self._folded())
        for span in self._filtered:
            del hidden[bisect_left(hidden, span.start) : bisect_left(hidden, span.stop)]
        return frozenset(hidden)

    def _folded(self) -> set[int]:
        """A group folds as a whole, so what is hidden in an open one was hidden by hand."""
        folded: set[int] = set()
        for depth in set(self._levels.values()):
            inside = sorted(index for index, level in self._levels.items() if level >= depth)
            for _, run in groupby(enumerate(inside), lambda pair: pair[1] - pair[0]):
                group = {index for _, index in run}
                if group <= self.hidden:
                    folded |= group
        return folded


@dataclass(slots=True)
class Sheet:
    name: str
    day_zero: date = DAY_ZERO
    cells: list[Stored] = field(default_factory=list)
    merges: list[Area] = field(default_factory=list)
    rows: Axis = field(default_factory=Axis)
    columns: Axis = field(default_factory=Axis)


def grid_of(sheet: Sheet) -> Grid:
    # A file stores a text once, however many cells repeat it.
    limits.UNPACKED_BYTES.check(sum(len(c.value) for c in sheet.cells if isinstance(c.value, str)))
    hidden_rows, hidden_columns = sheet.rows.hidden_by_hand(), sheet.columns.hidden_by_hand()
    spans, covered = _merged(sheet.merges, hidden_rows, hidden_columns)
    visible = []
    for stored in sheet.cells:
        row, column = position = stored.row, stored.column
        if position in spans:
            visible.append((spans[position], stored))
        elif not (row in hidden_rows or column in hidden_columns or position in covered):
            visible.append(((row, column, 1, 1), stored))
    visible.sort(key=lambda pair: pair[0])
    naming = _naming_formats([stored for _, stored in visible])
    cells = list(_cells(visible, sheet, naming))
    _check_area(cells)
    caption = "" if _DEFAULT_NAME.fullmatch(sheet.name) else sheet.name
    return Grid(
        cells,
        caption,
        place=Place(sheet.name),
        day_zero=sheet.day_zero,
        hidden_columns=hidden_columns,
    )


_Extent = tuple[int, int, int, int]
"""A row and a column, and the spans from there."""


def _cells(
    visible: list[tuple[_Extent, Stored]], sheet: Sheet, naming: set[str]
) -> Iterator[RawCell]:
    on_sheet = Place(sheet.name)
    for (row, column, rowspan, colspan), (*origin, value, style) in visible:
        cell = RawCell(row, column, "", rowspan, colspan, bold=style.bold, place=on_sheet)
        if isinstance(value, Decimal):
            value = date_formats.dated(value, style.code, sheet.day_zero)
        if isinstance(value, str):
            cell.text, cell.indent = tidied(value), len(value) - len(value.lstrip())
        elif isinstance(value, Gap):
            cell.text, cell.unreadable = value.text, value.reason
        elif not isinstance(value, Decimal):
            cell.text = date_formats.time_text(value, style.code)
            if isinstance(value, date):
                day = value.toordinal() - sheet.day_zero.toordinal()
                cell.place = Place(sheet.name, stored=Fraction(day))
        elif not value.is_finite() or abs(value.adjusted()) > 400:
            cell.text = "n/a"
        else:
            if style.code in naming:
                cell.text = number_formats.name_text(value, style.code)
            else:
                cell.text, cell.scale = number_formats.number_text(value, style.code)
            cell.typed = True
            # A formula can only point at the cell that holds the number.
            if origin == [row, column]:
                cell.place = Place(sheet.name, stored=Fraction(value))
        cell.indent += _SPACES_IN_AN_INDENT * style.indent
        if cell.text:
            yield cell


def _naming_formats(cells: list[Stored]) -> set[str]:
    worded: dict[str, dict[tuple[int, int], Decimal]] = defaultdict(dict)
    for row, column, value, style in cells:
        if isinstance(value, Decimal) and number_formats.may_name(style.code):
            worded[style.code][row, column] = value
    figures = {cell[:2] for cell in cells if isinstance(cell.value, Decimal)} if worded else set()

    def lead(own: Collection[tuple[int, int]], down: int, right: int) -> bool:
        """Whether, in that direction, they come before figures and after none."""
        return not any((row - down, column - right) in figures for row, column in own) and any(
            (row + step * down, column + step * right) in figures
            for row, column in own
            for step in (1, 2, 3)
        )

    naming = set()
    for code, own in worded.items():
        heading = lead(own, 1, 0) or (len(own) > 1 and lead(own, 0, 1))
        if number_formats.names(set(own.values()), code, heading=heading):
            naming.add(code)
    return naming


def _merged(
    merges: list[Area], hidden_rows: frozenset[int], hidden_columns: frozenset[int]
) -> tuple[dict[tuple[int, int], _Extent], set[tuple[int, int]]]:
    """Where each merged cell is seen, and the positions that merges cover.

    A title is often merged across a whole row, so a long merge is cut short, not refused.
    """
    merges = [Area(*(side[: limits.SPAN.most] for side in merge)) for merge in merges]
    limits.CELLS.check(sum(len(merge.rows) * len(merge.columns) for merge in merges))
    spans, covered = {}, set[tuple[int, int]]()
    for merge in merges:
        covered.update((row, column) for row in merge.rows for column in merge.columns)
        rows = [row for row in merge.rows if row not in hidden_rows]
        columns = [column for column in merge.columns if column not in hidden_columns]
        if rows and columns:
            extent = rows[0], columns[0], rows[-1] - rows[0] + 1, columns[-1] - columns[0] + 1
            spans[merge.rows[0], merge.columns[0]] = extent
    return spans, covered


def _check_area(cells: list[RawCell]) -> None:
    widths = {cell.row: cell.column + 1 for cell in cells}
    limits.COLUMNS.check(max(widths.values(), default=0))
    limits.AREA.check(sum(widths.values()))
