"""Excel's XML workbooks, through openpyxl.

Its streaming sheets hide merges, hidden rows and formulas without results, and visit every one of
a million empty rows. So the sheets are streamed here, through the parser that lies under them.
"""

import re
import warnings
from collections.abc import Iterator
from datetime import date, time, timedelta
from functools import cache
from posixpath import dirname, join, normpath
from typing import Any
from zipfile import ZipFile

import openpyxl
from lxml import etree
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils import range_boundaries
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import MAX_COLUMN, MAX_ROW, SHEET_MAIN_NS

from crossfoot.readers import limits
from crossfoot.readers.archive import repacked
from crossfoot.readers.marks import is_footnote_mark
from crossfoot.readers.rows import decimal_of
from crossfoot.readers.sheets.sheet import (
    DAY_ZERO,
    DAY_ZERO_1904,
    UNCALCULATED,
    Area,
    Axis,
    Sheet,
    Stored,
    Style,
    Value,
    failed,
)

_ROW, _COLUMN, _MERGE, _FILTER, _PROPERTIES, _FORMULA, _RESULT, _CRITERIA = (
    f"{{{SHEET_MAIN_NS}}}{name}"
    for name in ("row", "col", "mergeCell", "autoFilter", "sheetPr", "f", "v", "filterColumn")
)
_YES = ("1", "true")
_EMPTY_CELL = re.compile(rb"<c(?: [^<>]*)?/>")
_EMPTY_ROW = re.compile(rb'<row(?![^<>]*outlineLevel="[1-9])(?: [^<>]*)?(?:/>|></row>)')
_UNNUMBERED = re.compile(rb'<(?:row|c)(?:/?>| (?![^<>]*?\br="))')
_RUN = re.compile(rb"<r><rPr>((?:<[^<>]*/>){1,20})</rPr><t[^<>]*>([^<]*)</t></r>")
_STRUCK = re.compile(rb'<strike(?: val="(?:1|true)")? ?/>')
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_CALCULATE_ON_LOAD = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
_EASTERN_DATES = {*range(27, 32), 36, *range(50, 55), 57, 58}
"""Built-in formats whose codes depend on the language, and which openpyxl takes for General."""

# openpyxl warns of features that it would lose on saving, and nothing is saved here.
warnings.filterwarnings("ignore", module=r"openpyxl\.")


def sheets(data: bytes) -> Iterator[tuple[int, Sheet]]:
    packed = repacked(data, _slimmed)
    book = openpyxl.load_workbook(packed, read_only=True, data_only=True, keep_links=False)
    visible: list[Any] = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    with ZipFile(packed) as archive:
        main = "xl/workbook.xml"
        stale = main in archive.namelist() and _CALCULATE_ON_LOAD.search(archive.read(main))
        for source in visible:
            yield len(visible), _Reader(source, archive).read(bool(stale))


class _Reader:
    def __init__(self, source: Any, archive: ZipFile) -> None:
        self._source, self._archive = source, archive
        day_zero = DAY_ZERO_1904 if source.parent.epoch.year == 1904 else DAY_ZERO
        self._sheet = Sheet(_unescaped(source.title), day_zero)
        self._parser: Any = WorkSheetParser(None, source._shared_strings, data_only=True)  # type: ignore[arg-type]
        self._style = cache(self._read_style)
        self._formulas: list[int] = []
        """Their positions among the sheet's cells."""

    def read(self, stale: bool) -> Sheet:
        sheet = self._sheet
        with self._archive.open(self._source._worksheet_path) as part:
            tags = (_ROW, _COLUMN, _MERGE, _FILTER, _PROPERTIES)
            for _, element in etree.iterparse(part, tag=tags, resolve_entities=False):
                self._take(element)
                element.clear()
        for table in self._tables():
            for element in table.iter(_FILTER):
                self._filter(element)
        # Some libraries store 0 for every formula, and ask Excel to calculate on opening.
        if stale and all(sheet.cells[at].value in (0, UNCALCULATED) for at in self._formulas):
            for at in self._formulas:
                sheet.cells[at] = sheet.cells[at]._replace(value=UNCALCULATED)
        return sheet

    def _take(self, element: Any) -> None:
        sheet = self._sheet
        if element.tag == _ROW:
            self._row(element)
        elif element.tag == _COLUMN:
            first, last = int(element.get("min")), int(element.get("max") or element.get("min"))
            _note(sheet.columns, range(max(first - 1, 0), min(last, MAX_COLUMN)), element, "width")
        elif element.tag == _MERGE:
            sheet.merges.append(_area(element.get("ref")))
        elif element.tag == _FILTER:
            if element.getparent().getparent() is None:  # Not that of a view which is saved aside.
                self._filter(element)
        elif element.get("filterMode") in _YES:
            # An advanced filter leaves only this mark, and a name for its range.
            name = self._source.defined_names.get("_xlnm._FilterDatabase")
            for _, reference in name.destinations if name else ():
                sheet.rows.filter(_area(reference).rows)

    def _row(self, element: Any) -> None:
        number, cells = self._parser.parse_row(element)
        self._parser.row_dimensions.clear()
        limits.LINES.check(number)
        _note(self._sheet.rows, range(number - 1, number), element, "ht")
        stored = self._sheet.cells
        computed = element.find(f"*/{_FORMULA}") is not None
        for node, cell in zip(element, cells, strict=True):
            value = _value(cell["value"], cell["data_type"])
            if computed and node.find(_FORMULA) is not None:
                # A result that is the empty string is stored as a blank of type "str".
                if value is None and (node.get("t") != "str" or node.find(_RESULT) is None):
                    value = UNCALCULATED
                self._formulas += [] if value is None else [len(stored)]
            if value is not None:
                style = self._style(cell["style_id"] or 0)
                stored.append(Stored(cell["row"] - 1, cell["column"] - 1, value, style))

    def _read_style(self, number: int) -> Style:
        cell: Any = ReadOnlyCell(self._source, 1, 1, None, style_id=number)
        code = "yyyy-mm-dd" if cell.style_array.numFmtId in _EASTERN_DATES else cell.number_format
        return Style(code or "General", bool(cell.font.b), cell.alignment.indent)

    def _filter(self, element: Any) -> None:
        """Buttons with no criteria hide nothing."""
        if element.get("ref") and any(map(len, element.iter(_CRITERIA))):
            self._sheet.rows.filter(_area(element.get("ref")).rows)

    def _tables(self) -> Iterator[Any]:
        path = self._source._worksheet_path
        folder = dirname(path)
        links = f"{folder}/_rels{path[len(folder) :]}.rels"
        if self._sheet.rows.hidden and links in self._archive.namelist():
            for link in etree.fromstring(self._archive.read(links)):
                if link.get("Type", "").endswith("/table"):
                    target = normpath(join(folder, link.get("Target", ""))).lstrip("/")
                    yield etree.fromstring(self._archive.read(target))


def _value(value: Any, kind: str) -> Value | None:
    if value is None or isinstance(value, date | timedelta):
        return value
    if kind == "e":
        return failed(str(value)[:20])
    if isinstance(value, str | bool | time):
        return _unescaped(str(value))
    return decimal_of(value)


def _unescaped(text: str) -> str:
    """A character that XML cannot hold, or would change, is written as in _x000D_."""
    if "_x" not in text:
        return text
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    return (
        re.sub(r"[\0-\x08\x0e-\x1f]", " ", text)
        .encode("utf-16", "surrogatepass")
        .decode("utf-16", "replace")
    )


def _note(axis: Axis, indices: range, element: Any, size: str) -> None:
    """Dragging a row or a column shut hides it too."""
    hidden = element.get("hidden") in _YES or float(element.get(size) or 1) == 0
    axis.note(indices, hidden, int(element.get("outlineLevel") or 0))


def _area(reference: str) -> Area:
    left, top, right, bottom = range_boundaries(reference)
    return Area(
        range((top or 1) - 1, bottom or MAX_ROW), range((left or 1) - 1, right or MAX_COLUMN)
    )


def _slimmed(xml: bytes) -> bytes:
    if b"<vertAlign" in xml or b"<strike" in xml:
        xml = _RUN.sub(lambda run: b"" if _is_aside(run) else run[0], xml)
    if b"<sheetData" not in xml or _UNNUMBERED.search(xml):
        return xml  # Where positions come from counting, the empty ones matter.
    return _EMPTY_ROW.sub(b"", _EMPTY_CELL.sub(b"", xml))


def _is_aside(run: re.Match[bytes]) -> bool:
    """Whether part of a cell's text is a footnote mark, or struck out."""
    raised = b'"superscript"' in run[1] and is_footnote_mark(run[2].decode(errors="replace"))
    return raised or _STRUCK.search(run[1]) is not None
