"""Workbooks: each visible sheet is a grid at its real addresses."""

from collections.abc import Iterator
from importlib import import_module

from crossfoot.document.raw import Block
from crossfoot.readers.archive import reporting_damage
from crossfoot.readers.sheets.sheet import Sheet, grid_of
from crossfoot.readers.signatures import office_format
from crossfoot.readers.source import Progress


def blocks(data: bytes, progress: Progress | None = None) -> list[Block]:
    grids: list[Block] = []
    for done, (total, sheet) in enumerate(_sheets(data), 1):
        grid = grid_of(sheet)
        if grid.cells:
            grids.append(grid)
        if progress:
            progress(done, total)
    return grids


def _sheets(data: bytes) -> Iterator[tuple[int, Sheet]]:
    """Each visible sheet, after the number of them."""
    module = import_module(f"crossfoot.readers.sheets.{office_format(data) or 'xlsx'}")
    with reporting_damage():
        yield from module.sheets(data)
