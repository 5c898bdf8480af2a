"""OpenDocument spreadsheets, through odfdo.

A file says once that a row or a cell repeats, and often that a million blank ones do. So the rows
are walked as they are written, and only those with something in them are repeated.
"""

import re
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from odfdo import Document
from odfdo.datatype import Duration

from crossfoot.document.scales import CURRENCY
from crossfoot.readers import limits
from crossfoot.readers.archive import repacked
from crossfoot.readers.marks import is_footnote_mark
from crossfoot.readers.rows import decimal_of
from crossfoot.readers.sheets.ods_styles import OWN_CURRENCY, Styles
from crossfoot.readers.sheets.sheet import (
    DAY_ZERO,
    UNCALCULATED,
    Area,
    Axis,
    Sheet,
    Stored,
    Style,
    Value,
    failed,
)

_GROUPS = ("table:table-row-group", "table:table-column-group")
_WRAPPERS = tuple(
    f"table:table-{name}" for name in ("header-rows", "rows", "header-columns", "columns")
)
_ERROR = re.compile(r"#[A-Z/0]+[!?]|#N/A|Err:\d+")
_SHOWN = ("text:span", "text:a", "text:date", "text:time", "text:sheet-name", "text:title")
_MOST_SPACES = 200
_FLOAT_DIGITS = 15


def sheets(data: bytes) -> Iterator[tuple[int, Sheet]]:
    document: Any = Document(repacked(data))
    styles, body = Styles(document), document.body
    zero = body.xpath("table:calculation-settings/table:null-date/@table:date-value")
    day_zero = date.fromisoformat(str(zero[0])[:10]) if zero else DAY_ZERO
    visible = [table for table in body.get_elements("table:table") if styles.shows(table.style)]
    reader = _Reader(styles)
    for table in visible:
        yield len(visible), reader.read(table, day_zero)


class _Reader:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._count = 0
        self._column_styles: list[str | None] = []

    def read(self, table: Any, day_zero: date) -> Sheet:
        sheet = Sheet(table.get_attribute_string("table:name") or "", day_zero)
        defaults = self._column_styles
        defaults.clear()
        top = 0
        for line, level in _lines(table, 0):
            if line.tag == "table:table-column":
                count = _repeats(line, "table:number-columns-repeated")
                columns = range(len(defaults), min(len(defaults) + count, limits.COLUMNS.most))
                _note(sheet.columns, columns, line, level)
                defaults += [_default_style(line)] * len(columns)
            else:
                rows = range(top, top + _repeats(line, "table:number-rows-repeated"))
                if self._row(sheet, line, rows) or level:
                    _note(sheet.rows, rows, line, level)
                top = rows.stop
        return sheet

    def _row(self, sheet: Sheet, line: Any, rows: range) -> bool:
        """Whether it holds anything."""
        left, before, default = 0, self._count, _default_style(line)
        for cell in line.children:
            columns = range(left, left + _repeats(cell, "table:number-columns-repeated"))
            left = columns.stop
            if cell.tag != "table:table-cell" or (value := self._value(cell)) is None:
                continue
            self._count += len(rows) * len(columns)
            limits.CELLS.check(self._count)
            limits.COLUMNS.check(left)
            own = cell.get_attribute_string("table:style-name") or default
            for column in columns:
                inherited = self._column_styles[column : column + 1]
                style = _typed(self._styles.of(own or next(iter(inherited), None)), cell)
                sheet.cells += [Stored(row, column, value, style) for row in rows]
            height = _repeats(cell, "table:number-rows-spanned")
            width = _repeats(cell, "table:number-columns-spanned")
            if height > 1 or width > 1:
                across = range(columns.start, columns.start + width)
                sheet.merges += [Area(range(row, row + height), across) for row in rows]
        return self._count > before

    def _value(self, cell: Any) -> Value | None:
        attribute = cell.get_attribute_string
        kind, formula = attribute("office:value-type"), attribute("table:formula")
        shown = self._text(cell) if formula else ""
        if _ERROR.fullmatch(shown):
            return failed(shown)
        if shown in ("TRUE", "FALSE"):
            return shown.title()
        if kind in ("float", "percentage", "currency") and (number := attribute("office:value")):
            exact = Decimal(number)
            return exact if len(number) <= _FLOAT_DIGITS else decimal_of(float(exact))
        if kind == "date" and (day := attribute("office:date-value")):
            return datetime.fromisoformat(day)
        if kind == "time" and (span := attribute("office:time-value")):
            return Duration.decode(span)
        if kind == "boolean":
            return str(attribute("office:boolean-value") == "true")
        text: str = self._text(cell) or attribute("office:string-value")
        # A result that is the empty string has a paragraph, or the type of a string.
        if formula and not (text or kind == "string" or cell.children):
            return UNCALCULATED
        return text or None

    def _text(self, cell: Any) -> str:
        """A comment's paragraphs lie deeper, and so are not among these."""
        return "\n".join(self._inline(part) for part in cell.children if part.tag == "text:p")

    def _inline(self, element: Any) -> str:
        text: str = element.text or "" if element.tag != "text:s" else ""
        for child in element.children:
            if child.tag == "text:s":
                text += " " * min(_repeats(child, "text:c"), _MOST_SPACES)
            elif child.tag in ("text:tab", "text:line-break"):
                text += "\t" if child.tag == "text:tab" else "\n"
            elif child.tag in _SHOWN:
                part, style = self._inline(child), child.get_attribute_string("text:style-name")
                mark = self._styles.raises(style) and is_footnote_mark(part)
                text += "" if mark or self._styles.strikes(style) else part
            text += child.tail or ""
        return text


def _lines(parent: Any, level: int) -> Iterator[tuple[Any, int]]:
    """The columns and the rows, each with its depth in the outline."""
    for child in parent.children:
        if child.tag in ("table:table-row", "table:table-column"):
            yield child, level
        elif child.tag in _GROUPS or child.tag in _WRAPPERS:
            yield from _lines(child, level + (child.tag in _GROUPS))


def _note(axis: Axis, indices: range, line: Any, level: int) -> None:
    """Here a row says for itself whether a filter hides it."""
    visibility = line.get_attribute_string("table:visibility")
    axis.note(indices, visibility in ("collapse", "filter"), level)
    if visibility == "filter":
        axis.filter(range(indices.start - 1, indices.stop))


def _typed(style: Style, cell: Any) -> Style:
    """A percentage or a sum of money is one even where no style says how to show it."""
    if OWN_CURRENCY in style.code:
        shown = re.search(CURRENCY, cell.inner_text, re.I)
        currency = cell.get_attribute_string("office:currency") or (shown[0] if shown else "")
        return style._replace(code=style.code.replace(OWN_CURRENCY, currency))
    if style.code == "General":
        if cell.get_attribute_string("office:value-type") == "percentage":
            return style._replace(code="0%")
        if currency := cell.get_attribute_string("office:currency"):
            return style._replace(code=f'0" {currency}"')
    return style


def _default_style(line: Any) -> str | None:
    name: str | None = line.get_attribute_string("table:default-cell-style-name")
    return name


def _repeats(element: Any, attribute: str) -> int:
    return max(1, int(element.get_attribute_string(attribute) or 1))
