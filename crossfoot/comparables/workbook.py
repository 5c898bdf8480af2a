"""A grid as a workbook: each figure is a live formula over a second sheet of cited inputs."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.comments import Comment
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from crossfoot.batch.output import plain
from crossfoot.batch.work import Record
from crossfoot.comparables.model import Grid, GridCell, GridRow
from crossfoot.comparables.output import caption, decimals

_SIDE = {"Report": 26, "Period": 19, "Currency": 10}
_INPUTS = {
    **{"File": 28, "Value": 12, "Scale": 12, "Unit": 8, "Period": 19, "Label": 72},
    **{"Page": 7, "Place": 28, "Reference": 11},
}
_PLACE = re.compile(r"\[([^\[\]]+)\]")
_Font = partial(Font, name="Calibri", size=11)
_INPUT_FONT = _Font(color="0000FF")  # Modellers write inputs in blue, and formulas in black.
_EMPTY = PatternFill("solid", fgColor="F2F2F2")
_ODD = PatternFill("solid", fgColor="FFF2CC")


def write_workbook(grid: Grid, path: Path) -> None:
    book = Workbook()
    sheet, inputs = book.worksheets[0], book.create_sheet("Inputs")
    sheet.title = "Grid"
    _head(
        sheet,
        [
            *_SIDE.items(),
            *((name, max(len(name) + 4, 12)) for name in grid.measures),
            ("Notes", 60),
        ],
    )
    _head(inputs, list(_INPUTS.items()))
    places = [decimals(row.cells[name] for row in grid.rows) for name in grid.measures]
    cited = 1
    for number, row in enumerate(grid.rows, 2):
        sources = {s["reference"]: s for cell in row.cells.values() for s in cell.sources}
        addresses = {}
        for cited, (name, source) in enumerate(sources.items(), cited + 1):  # noqa: B020
            _write_input(inputs, cited, row, source)
            addresses[name] = f"Inputs!B{cited}"
        for column, value in enumerate((row.title, row.period, row.currency), 1):
            _put(sheet, number, column, value)
        for position, name in enumerate(grid.measures):
            target = sheet.cell(number, len(_SIDE) + 1 + position)
            _write_cell(target, row.cells[name], addresses, places[position])
            if remark := row.remark(name):
                target.fill = _ODD if row.cells[name].status == "answered" else _EMPTY
                target.comment = Comment(str(plain(remark)), "Crossfoot")
        _put(sheet, number, len(_SIDE) + len(grid.measures) + 1, row.remarks or None)
    inputs["B1"].alignment = inputs["C1"].alignment = Alignment("right")
    for column in range(len(grid.measures)):
        sheet.cell(1, len(_SIDE) + 1 + column).alignment = Alignment("right")
    _put(sheet, len(grid.rows) + 3, 1, caption(grid)).font = _Font(italic=True)
    book.save(path)


def _write_cell(target: Any, cell: GridCell, addresses: dict[str, str], places: int) -> None:
    if cell.formula and not isinstance(cell.value, str):
        target.value = _PLACE.sub(lambda match: addresses[match[1]], cell.formula)
    else:
        _put(target.parent, target.row, target.column, cell.value)
    if isinstance(cell.value, float):
        digits = "#,##0" + f".{'0' * places}" * bool(places)
        target.number_format = f"{digits}%" if cell.unit in ("percent", "points") else digits


def _write_input(sheet: Worksheet, number: int, row: GridRow, source: Record) -> None:
    values = (row.file, source["value"], source["scale"], source["unit"], source["when"])
    where = (source["label"], source["page"], source["place"], source["reference"])
    for column, value in enumerate((*values, *where), 1):
        _put(sheet, number, column, value)
    figure = sheet.cell(number, 2)
    figure.font = _INPUT_FONT
    if source["unit"] == "percent" and source["scale"] in (None, 1):
        figure.number_format = "0.0#%"
    elif isinstance(source["value"], int):
        figure.number_format = "#,##0"
    if isinstance(source["scale"], int):
        sheet.cell(number, 3).number_format = "#,##0"


def _head(sheet: Worksheet, columns: list[tuple[str, int]]) -> None:
    for column, (name, width) in enumerate(columns, 1):
        cell = _put(sheet, 1, column, name)
        cell.font, cell.border = _Font(bold=True), Border(bottom=Side("thin"))
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.freeze_panes = "B2"


def _put(sheet: Worksheet, row: int, column: int, value: object) -> Any:
    cell = sheet.cell(row, column, plain(value))
    if isinstance(cell.value, str):
        cell.data_type = "s"  # openpyxl makes a formula of any text that starts with "=".
        cell.alignment = Alignment("left", indent=int(column > 1))
    return cell
