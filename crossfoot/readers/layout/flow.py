"""From lines in reading order to grids and paragraphs."""

from collections.abc import Sequence
from statistics import median

from crossfoot.document.raw import Block, Grid, RawCell
from crossfoot.readers import limits
from crossfoot.readers.layout.body import body_cells
from crossfoot.readers.layout.columns import Columns
from crossfoot.readers.layout.headers import header_cells
from crossfoot.readers.layout.lines import Line
from crossfoot.readers.layout.prose import paragraphs
from crossfoot.readers.layout.regions import regions


def blocks_of(lines: Sequence[Line]) -> list[Block]:
    if not lines:
        return []
    body_size = median(line.size for line in lines for _ in line.words[::8])
    blocks: list[Block] = []
    done = 0
    open_header: list[RawCell] = []
    cells: list[RawCell] = []
    for region in regions(lines):
        body = lines[region.body : region.end]
        columns = Columns(body)
        if not columns:
            continue
        limits.ALIGNED_COLUMNS.check(len(columns))
        header = header_cells(lines[region.start : region.body], columns)
        turned = region.start == done and lines[done - 1].place.page != lines[done].place.page
        if not (turned and header and _wording(header) == _wording(open_header)):
            blocks += paragraphs(lines[done : region.start], body_size)
            open_header, cells = header, list(header)
            blocks.append(Grid(cells, place=lines[region.start].place))
        # Under the same header on the next page, the rows join the grid that is already there.
        cells += body_cells(body, columns, cells[-1].row + 1 if cells else 0)
        done = region.end
    return [*blocks, *paragraphs(lines[done:], body_size)]


def _wording(header: list[RawCell]) -> list[tuple[int, int, str]]:
    return [(cell.row, cell.column, cell.text) for cell in header]
