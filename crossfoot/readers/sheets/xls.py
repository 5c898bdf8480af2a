"""Excel 97 workbooks, through xlrd."""

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import xlrd

from crossfoot.readers import limits
from crossfoot.readers.archive import reporting_damage
from crossfoot.readers.limits import ReadError
from crossfoot.readers.marks import is_footnote_mark
from crossfoot.readers.rows import decimal_of
from crossfoot.readers.sheets.sheet import (
    DAY_ZERO,
    DAY_ZERO_1904,
    UNCALCULATED,
    Area,
    Sheet,
    Stored,
    Style,
    Value,
    failed,
)
from crossfoot.readers.signatures import ENCRYPTED

_FORMULA, _END, _FILTER_MODE, _NUMBERS, _START = 0x06, 0x0A, 0x9B, 0xBD, 0x809
_ONE_CELL = {_FORMULA, 0xFD, 0x203, 0x204, 0x205, 0x27E}
_NO_RESULT = b"\x03\0\0\0\0\0\xff\xff"
"""The empty string, which is what a library that cannot calculate stores for every formula."""
_SUPERSCRIPT = 1


def sheets(data: bytes) -> Iterator[tuple[int, Sheet]]:
    with reporting_damage(xlrd.XLRDError, xlrd.compdoc.CompDocError, struct.error):
        book = _opened(data)
        scans = _scans(book)
        stale = not any(scan.calculated for scan in scans)
        visible = [index for index, state in enumerate(book._sheet_visibility) if not state]
        for index in visible:
            yield len(visible), _sheet(book, index, scans[index], stale)
            book.unload_sheet(index)


def _opened(data: bytes) -> Any:
    try:
        return xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise ReadError(ENCRYPTED) from error
        raise


@dataclass(slots=True)
class _Scan:
    """What xlrd passes over in a sheet's records."""

    filtered: bool = False
    calculated: bool = False
    blank_formulas: list[tuple[int, int]] = field(default_factory=list)


def _scans(book: Any) -> list[_Scan]:
    """Cells are counted here, before any is made. Files from before 1993 hold no such index."""
    scans = [_Scan() for _ in range(book.nsheets)]
    cells = 0
    for scan, start in zip(scans, book._sh_abs_posn if book.mem else (), strict=False):
        for kind, at, size in _records(book.mem, start):
            cells += size // 6 - 1 if kind == _NUMBERS else kind in _ONE_CELL
            if kind == _FILTER_MODE:
                scan.filtered = True
            elif kind == _FORMULA and book.mem[at + 6 : at + 14] == _NO_RESULT:
                scan.blank_formulas.append(struct.unpack_from("<HH", book.mem, at))
            elif kind == _FORMULA:
                scan.calculated = True
        limits.CELLS.check(cells)
    return scans


def _records(stream: bytes, position: int) -> Iterator[tuple[int, int, int]]:
    """The kind, offset and size of each record of a sheet. A chart in it has an end of its own."""
    depth = 0
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, position)
        depth += (kind == _START) - (kind == _END)
        if depth <= 0:
            return
        if depth == 1:
            yield kind, position + 4, size
        position += 4 + size


def _sheet(book: Any, index: int, scan: _Scan, stale: bool) -> Sheet:
    source = book.sheet_by_index(index)
    sheet = Sheet(source.name, DAY_ZERO_1904 if book.datemode else DAY_ZERO)
    style = cache(partial(_style, book))
    lost = set(scan.blank_formulas if stale else ())
    for row in range(source.nrows):
        for column, kind in enumerate(source.row_types(row)):
            value = UNCALCULATED if (row, column) in lost else _value(source, row, column, kind)
            if value is not None:
                sheet.cells.append(
                    Stored(row, column, value, style(source.cell_xf_index(row, column)))
                )
    for top, bottom, left, right in source.merged_cells:
        sheet.merges.append(Area(range(top, bottom), range(left, right)))
    for at, line in source.rowinfo_map.items():
        shut = line.height == 0 and line.height_mismatch
        sheet.rows.note(range(at, at + 1), bool(line.hidden or shut), line.outline_level)
    for at, line in source.colinfo_map.items():
        sheet.columns.note(range(at, at + 1), line.hidden or not line.width, line.outline_level)
    for name in book.name_map.get("_filterdatabase", ()) if scan.filtered else ():
        if name.scope == index:
            sheet.rows.filter(range(*name.area2d(clipped=False)[1:3]))
    return sheet


def _value(source: Any, row: int, column: int, kind: int) -> Value | None:
    value = source.cell_value(row, column)
    if kind in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return decimal_of(value)
    if kind == xlrd.XL_CELL_TEXT:
        runs = source.rich_text_runlist_map.get((row, column))
        first = source.book.xf_list[source.cell_xf_index(row, column)].font_index if runs else 0
        return _without_asides(value, [(0, first), *runs], source.book) if runs else str(value)
    if kind == xlrd.XL_CELL_ERROR:
        return failed(xlrd.error_text_from_code.get(value, ""))
    return str(bool(value)) if kind == xlrd.XL_CELL_BOOLEAN else None


def _without_asides(text: str, runs: list[tuple[int, int]], book: Any) -> str:
    """Leave out the parts that are footnote marks, or struck out."""
    kept = ""
    for (start, number), (end, _) in zip(runs, [*runs[1:], (len(text), 0)], strict=True):
        font, part = book.font_list[number], text[start:end]
        if not (font.struck_out or (font.escapement == _SUPERSCRIPT and is_footnote_mark(part))):
            kept += part
    return kept


def _style(book: Any, number: int) -> Style:
    if not 0 <= number < len(book.xf_list):
        return Style()
    look = book.xf_list[number]
    form = book.format_map.get(look.format_key)
    # The built-in formats whose codes depend on the language have a type and no code.
    code = form and (form.format_str or ("yyyy-mm-dd" if form.type == xlrd.formatting.FDT else ""))
    fonts = book.font_list[look.font_index : look.font_index + 1]
    bold = any(font.weight >= 600 for font in fonts)
    return Style(code or "General", bold, look.alignment.indent_level)
