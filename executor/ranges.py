"""The cells of a range. A blank is a member too, so that a step which leaves it out can say so."""

from collections.abc import Sequence
from typing import TypeVar

from crossfoot.document.model import Cell, Column, Document, HeaderPath, Row, Table
from crossfoot.executor.errors import UnknownReferenceError
from crossfoot.executor.places import cell_source, quantity_of, table_of
from crossfoot.executor.trace import Bound
from crossfoot.grammar.errors import ProgramLengthError
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import RangeRef

MAX_MEMBERS = 500_000
"""Over all the sets that a program's steps take."""

_Line = TypeVar("_Line", Row, Column)


def bind_range(reference: RangeRef, document: Document | None, step: int) -> Bound:
    """Row by row. A whole row or column leaves out its totals, which would count twice."""
    name = operand_text(reference)
    if document is None:
        raise UnknownReferenceError(f"{name} needs a document. Give one, or write numbers.", step)
    table = table_of(reference.table, document, step)
    if table.records:
        from crossfoot.executor.rows import bind_column

        if column := bind_column(reference, table.records, document, step):
            return column
    rows, columns = _within(table.rows, reference.rows), _within(table.columns, reference.columns)
    if len(rows) * len(columns) > MAX_MEMBERS:
        raise too_many_members(step)
    notes = _on_totals(name, rows, reference.rows) + _on_totals(name, columns, reference.columns)
    rows, columns = _parts(rows, reference.rows), _parts(columns, reference.columns)
    cells = [_cell(table, row, column) for row in rows for column in columns]
    if not columns and reference.columns:
        cells = _row_labels(table, rows, reference.columns[0])
    if not cells:
        raise UnknownReferenceError(
            f"{name} holds no data cell. 'crossfoot show' gives the addresses.", step
        )
    sources = (cell_source(cell, table, document) for cell in cells)
    members = tuple(Bound(s.reference, quantity_of(s), s, origin=s) for s in sources)
    return Bound(reference, None, members=members, notes=tuple(notes))


def too_many_members(step: int) -> ProgramLengthError:
    return ProgramLengthError(
        f"the program's sets have over {MAX_MEMBERS:,} members. Use smaller ranges.", step
    )


def _within(lines: Sequence[_Line], span: tuple[int, int] | None) -> list[_Line]:
    return [line for line in lines if span is None or span[0] <= line.index <= span[1]]


def _parts(lines: list[_Line], span: tuple[int, int] | None) -> list[_Line]:
    return lines if span else [line for line in lines if not line.subtotal] or lines


def _on_totals(name: str, lines: list[_Line], span: tuple[int, int] | None) -> list[str]:
    totals = [line for line in lines if line.subtotal]
    if len(totals) in (0, len(lines)):
        return []
    names = [repr(line.path[-1] if line.path else "") for line in totals[:5]]
    listed = ", ".join(names + ["..."] * (len(totals) > 5))
    what = "a total" if len(totals) == 1 else f"{len(totals):,} totals"
    return [f"{name} {'includes' if span else 'leaves out'} {what} ({listed})."]


def _cell(table: Table, row: Row, column: Column) -> Cell:
    return table.at(row.index, column.index) or Cell(
        table.number, row.index, column.index, "", None, row.path, column.path, missing=True
    )


def _row_labels(table: Table, rows: Sequence[Row], column: int) -> list[Cell]:
    """The labels down the side are no data cells, yet a ledger is filtered and grouped by them."""
    width = table.columns[0].index if table.columns else 0
    if column >= width:
        return []
    paths = [_side_path(table, row, width) for row in rows]
    lengths = {len(path) for path in paths if path}
    if lengths == {width}:
        texts = [path[column] if path else "" for path in paths]
    elif column == 0 and (width == 1 or width not in lengths):
        texts = [path[-1] if path else "" for path in paths]
    else:
        return []
    return [
        Cell(table.number, row.index, column, text, None, row.path, missing=not text)
        for row, text in zip(rows, texts, strict=True)
    ]


def _side_path(table: Table, row: Row, width: int) -> HeaderPath:
    """Labels that repeat are told apart by the text of data cells, which is no part of the side."""
    cells = (table.at(row.index, column.index) for column in table.columns)
    texts = {cell.raw for cell in cells if cell}
    path = row.path
    while len(path) > width and path[-1] in texts:
        path = path[:-1]
    return path
