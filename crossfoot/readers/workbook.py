"""Excel workbooks: each visible sheet is a grid at its real addresses."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date
from fractions import Fraction
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from crossfoot.document.model import Place
from crossfoot.document.raw import Block, Grid, RawCell
from crossfoot.document.scales import read_note
from crossfoot.readers import limits
from crossfoot.readers.archive import SheetScan, slimmed
from crossfoot.readers.limits import ReadError
from crossfoot.readers.number_formats import day_text, number_text
from crossfoot.readers.rows import decimal_of
from crossfoot.readers.source import Progress

# What zipfile and openpyxl raise on a damaged file; XML syntax errors are SyntaxErrors.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
)
_DEFAULT_NAME = re.compile(r"(sheet|tabelle|feuil|hoja|foglio|blad)\s*\d*", re.I)
_SPACES_IN_AN_INDENT = 3

# openpyxl warns of features that it would lose on saving, and nothing is saved here.
warnings.filterwarnings("ignore", module=r"openpyxl\.")


def blocks(data: bytes, progress: Progress | None = None) -> list[Block]:
    grids: list[Block] = []
    for done, total, grid in _grids(data):
        if grid.cells:
            grids.append(grid)
        if progress:
            progress(done, total)
    return grids


def _grids(data: bytes) -> Iterator[tuple[int, int, Grid]]:
    try:
        archive, scans = slimmed(data)
        book = openpyxl.load_workbook(archive, read_only=True, data_only=True, keep_links=False)
        sheets: list[Any] = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for done, sheet in enumerate(sheets, 1):
            yield done, len(sheets), _grid(sheet, scans[sheet._worksheet_path])
    except _DAMAGE as error:
        raise ReadError(
            "it is truncated, damaged or not a workbook; get it again, or save it as .xlsx"
        ) from error


def _grid(sheet: Any, scan: SheetScan) -> Grid:
    if scan.uncalculated:
        raise ReadError(
            f"the formula in {scan.uncalculated} of sheet {sheet.title!r} has no stored result; "
            "open the workbook in a spreadsheet program, recalculate and save it"
        )
    filled = list(_filled(sheet))
    noted = any(isinstance(cell.value, str) and read_note(cell.value).scale for cell in filled)
    spans = _spans(scan.merges)
    cells = []
    for cell in filled:
        text, typed = _text(cell, noted)
        words = " ".join(text.split())
        if not words:
            continue
        row, column = cell.row - 1, cell.column - 1
        rowspan, colspan = spans.get((row, column), (1, 1))
        indent = len(text) - len(text.lstrip()) + _SPACES_IN_AN_INDENT * cell.alignment.indent
        bold = bool(cell.font.b)
        place = Place(sheet.title, stored=Fraction(decimal_of(cell.value)) if typed else None)
        cells.append(
            RawCell(row, column, words, rowspan, colspan, indent, False, bold, typed, place)
        )
    caption = "" if _DEFAULT_NAME.fullmatch(sheet.title) else sheet.title
    return Grid(cells, caption, place=Place(sheet.title))


def _filled(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # The size that a sheet claims is often wrong.
    area = 0
    for number, row in enumerate(sheet.iter_rows()):
        if row:
            area += len(row)
            limits.AREA.check(area)
            yield from (cell for cell in row if cell.value is not None)
        elif number > limits.LINES.most:
            raise limits.LINES.error()


def _text(cell: Any, scale_noted: bool) -> tuple[str, bool]:
    """The text of a cell, and whether it is a number."""
    value = cell.value
    if cell.data_type == "e":
        return "#N/A", False
    if isinstance(value, date):
        return day_text(value, cell.number_format), False
    if isinstance(value, int | float) and not isinstance(value, bool):
        return number_text(decimal_of(value), cell.number_format, scale_noted=scale_noted), True
    return str(value), False


def _spans(merges: list[str]) -> dict[tuple[int, int], tuple[int, int]]:
    """A title is often merged across a whole row, so a long merge is cut short, not refused."""
    spans, most, area = {}, limits.SPAN.most, 0
    for merge in merges:
        left, top, right, bottom = (edge or 1 for edge in range_boundaries(merge))
        rows, columns = (max(1, min(size + 1, most)) for size in (bottom - top, right - left))
        spans[top - 1, left - 1] = rows, columns
        area += rows * columns
    limits.CELLS.check(area)
    return spans
