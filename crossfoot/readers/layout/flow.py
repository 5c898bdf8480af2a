"""From lines in reading order to grids and paragraphs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from crossfoot.document.raw import Block, Grid, Paragraph, RawCell
from crossfoot.document.scales import read_note
from crossfoot.readers import limits
from crossfoot.readers.layout.body import body_cells
from crossfoot.readers.layout.columns import Column, Columns
from crossfoot.readers.layout.headers import header_cells
from crossfoot.readers.layout.lines import Line
from crossfoot.readers.layout.prose import paragraphs
from crossfoot.readers.layout.regions import regions

_NOTE = re.compile(r"\(.*\)")
_MOST_REMARKS = 4


@dataclass(frozen=True, slots=True)
class _Table:
    """The last one, from which the next may go on."""

    columns: Sequence[Column]
    header: list[RawCell]
    note: str
    cells: list[RawCell]


def blocks_of(lines: Sequence[Line]) -> list[Block]:
    if not lines:
        return []
    body_size = median(line.size for line in lines for _ in line.words[::8])
    blocks: list[Block] = []
    done = 0
    table = _Table((), [], "", [])
    for region in regions(lines):
        body = lines[region.body : region.end]
        columns = Columns(body)
        if not columns:
            continue
        limits.ALIGNED_COLUMNS.check(len(columns))
        header = header_cells(lines[region.start : region.body], columns)
        turned = region.start == done and lines[done - 1].place.page != lines[done].place.page
        if not (turned and header and _wording(header) == _wording(table.header)):
            between = list(paragraphs(lines[done : region.start], body_size))
            level = _are_level(columns, table.columns, body[0].size)
            if level and not header and len(columns) > 1 and _is_remark(between):
                header = table.header
            note = _note(header, columns) or (table.note if level and not between else "")
            caption = "" if any(read_note(cell.text).scale for cell in header) else note
            table = _Table(columns, header, note, list(header))
            blocks += [*between, Grid(table.cells, caption, place=lines[region.start].place)]
        # Under the same header on the next page, the rows join the grid that is already there.
        table.cells.extend(body_cells(body, columns, table.cells[-1].row + 1 if table.cells else 0))
        done = region.end
    return [*blocks, *paragraphs(lines[done:], body_size)]


def _is_remark(between: Sequence[Paragraph]) -> bool:
    """Whether prose only interrupts a table, whose columns then go on below it."""
    if not 0 < len(between) <= _MOST_REMARKS or any(each.heading for each in between):
        return False
    return any(each.text.endswith((".", ":")) for each in between)


def _are_level(columns: Sequence[Column], above: Sequence[Column], size: float) -> bool:
    pairs = zip(columns, above, strict=False)
    return len(columns) == len(above) and all(abs(a.right - b.right) < size for a, b in pairs)


def _note(header: list[RawCell], columns: Columns) -> str:
    """A note of scale for the whole table. It holds on under a new header of the same columns."""
    whole = (cell.text for cell in header if cell.column == 0 or cell.colspan == len(columns))
    return next((text for text in whole if _NOTE.fullmatch(text) and read_note(text).scale), "")


def _wording(header: list[RawCell]) -> list[tuple[int, int, str]]:
    return [(cell.row, cell.column, cell.text) for cell in header]
