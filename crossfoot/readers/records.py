"""Which grids are records: one line of names, and under it a row for each event or thing."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from crossfoot.document.figures import parse_figure
from crossfoot.document.model import Table
from crossfoot.document.raw import Grid, RawCell
from crossfoot.readers import limits
from crossfoot.readers.tables.decimals import decimal_mark
from crossfoot.readers.tables.labels import clean, is_time, is_total

if TYPE_CHECKING:
    from crossfoot.records.store import Store

HEAD = 100
"""How many rows of long records are read as cells, to learn their units and scales from."""
_FEWEST_ROWS = 3
_MOST_TITLES = 8
_CHECKED_EVERY = 1024


def header_of(cells: Sequence[RawCell]) -> tuple[int, dict[int, str]] | None:
    """The row of the names, and the name of each column. `cells` need only be the first rows."""
    lines: dict[int, list[RawCell]] = defaultdict(list)
    for cell in cells:
        if len(lines) > HEAD:
            break
        if cell.text.strip():
            lines[cell.row].append(cell)
    rows = list(lines.values())
    start = next((n for n, line in enumerate(rows[:_MOST_TITLES]) if len(line) > 1), 0)
    header, body = rows[start] if rows else [], rows[start + 1 :]
    if len(body) < _FEWEST_ROWS or any(cell.colspan > 1 or cell.rowspan > 1 for cell in header):
        return None
    names = {cell.column: " ".join(cell.text.split()) for cell in header}
    if any(parse_figure(name) or is_time(name) for name in names.values()):
        return None
    # Only the first column may go without a name, as an index does.
    unnamed = {cell.column for line in body for cell in line} - names.keys()
    if len(unnamed) > 1 or any(column > min(names) for column in unnamed):
        return None
    figured = [any(parse_figure(cell.text) for cell in line) for line in body[:12]]
    if not figured[0] and len(body[0]) > 1 and all(figured[1:]) and _is_more_names(body):
        return None
    return header[0].row, dict.fromkeys(unnamed, "") | names


def _is_more_names(body: Sequence[Sequence[RawCell]]) -> bool:
    """Whether the first line has words where the next has figures, as a second header does."""
    figures = {cell.column for cell in body[1] if parse_figure(cell.text)}
    return any(cell.column in figures and len(cell.text) > 3 for cell in body[0])


def with_store(grid: Grid) -> Grid:
    """The grid with its records, if it has any. A long one keeps only its first rows as cells."""
    if grid.store:
        return _with_its_decimal(grid, grid.store)
    if not (header := header_of(grid.cells)):
        return grid
    import numpy as np

    from crossfoot.records.store import Store, encoded

    top, names = header
    decimal, width = decimal_mark(grid), max(names) + 1
    lines: dict[int, list[str]] = defaultdict(lambda: [""] * width)
    unreadable = {}
    for cell in grid.cells:
        if cell.row <= top or not (
            text := " ".join(cell.text.split()) or "?" * bool(cell.unreadable)
        ):
            continue
        if cell.column >= width or cell.scale:
            return grid
        if cell.unreadable:
            text = "?" if parse_figure(text) else text
            unreadable[text] = cell.unreadable
        elif cell.typed and decimal == ",":
            text = text.translate({44: ".", 46: ","})
        for row in range(cell.row, cell.row + cell.rowspan):
            lines[row][cell.column] = text
    rows = sorted(lines)
    while rows and _is_lone(lines[rows[-1]], names) and len(names) > 2:
        rows.pop()  # Notes under the table.
    lone = sum(_is_lone(lines[row], names) for row in rows)
    if len(rows) < _FEWEST_ROWS or (lone and len(names) > 2):
        return grid
    # A label that is left blank under another stands for that one, as in a pivot table.
    labels = [lines[row][min(names)] for row in rows]
    if labels[0] and 3 * labels.count("") > len(rows):
        return grid
    is_long = len(rows) > limits.LONG
    columns = encoded({n: clean(name) or name for n, name in names.items()}, map(lines.pop, rows))
    body = (cell for cell in grid.cells if top < cell.row <= rows[-1] and cell.place.sheet)
    as_text = frozenset(cell.column for cell in body if cell.place.stored is None)
    store = Store(columns, np.array(rows, np.intp), decimal, unreadable, is_long, None, as_text)
    cells = [cell for cell in grid.cells if cell.row < rows[HEAD]] if is_long else grid.cells
    return replace(grid, cells=cells, store=store, decimal=decimal if is_long else grid.decimal)


def streamed(
    head: Grid, rows: Iterable[Sequence[str]], first_line: int | None = None
) -> Grid | None:
    """Long records, with no cell made beyond those of `head`. `rows` are all the grid's, as text.

    None if they turn out to be no records.
    """
    if not (header := header_of(head.cells)):
        return None
    import numpy as np

    from crossfoot.records.store import Store, encoded

    (top, names), kept = header, array("q")
    width, strays = max(names) + 1, list[int]()

    def body() -> Iterator[Sequence[str]]:
        for index, texts in enumerate(islice(rows, top + 1, None), top + 1):
            if len(texts) > width and any(map(str.strip, texts[width:])):
                strays.append(index)
                return
            if any(texts):
                kept.append(index)
                yield texts
            if not index % _CHECKED_EVERY:
                limits.RECORD_ROWS.check(index)
                limits.RECORD_CELLS.check(index * width)

    columns = encoded({n: clean(name) or name for n, name in names.items()}, body())
    limits.RECORD_ROWS.check(len(kept))
    if strays or len(kept) <= HEAD:
        return None
    first, *others = (
        ~np.fromiter(map(bool, c.texts), bool, len(c.texts))[c.codes] for c in columns
    )
    # Words alone in the first column are notes at the end, and anywhere else headings.
    lone = np.flatnonzero(np.all(others, axis=0)).tolist() if others[1:] else []
    lone = [n for n in lone if _is_words(columns[0].texts[columns[0].codes[n]])]
    size = len(kept) - len(lone)
    is_pivoted = not first[0] and 3 * int(first.sum()) > size
    if (lone and lone[0] < size) or size <= HEAD or is_pivoted:
        return None
    columns = tuple(replace(column, codes=column.codes[:size]) for column in columns)
    store = Store(columns, np.array(kept[:size], np.intp), is_long=True, first_line=first_line)
    return replace(head, cells=[c for c in head.cells if c.row < kept[HEAD]], store=store)


def _with_its_decimal(grid: Grid, store: "Store") -> Grid:
    """The first rows may all be whole numbers."""
    texts = (t for own in store.columns for t in own.texts[:: max(len(own.texts) // 500, 1)])
    decimal = decimal_mark(replace(grid, cells=[RawCell(0, 0, text) for text in texts]))
    return replace(grid, decimal=decimal, store=replace(store, decimal=decimal))


def _is_lone(line: Sequence[str], names: Mapping[int, str]) -> bool:
    """A heading or a note: words in the first column, and nothing beside them."""
    first = min(names)
    return not any(line[first + 1 :]) and _is_words(line[first])


def _is_words(text: str) -> bool:
    return not (parse_figure(text) or is_time(text))


def with_records(table: Table, grid: Grid) -> Table:
    """The table with the grid's records, unless its reading shows that it is a statement."""
    store = grid.store
    if store is None:
        return table
    found = replace(table, store=store)
    return found if store.is_long or not any(_unlike_records(found)) else table


def _unlike_records(table: Table) -> Iterator[bool]:
    from crossfoot.records.model import Type

    records = table.records
    assert records
    yield any(len(column.path) > 1 for column in table.columns)
    yield any(records.position(row.index) is None for row in table.rows)
    yield len(table.rows) < _FEWEST_ROWS
    # Lines that add up along the way, as gross profit does, are no list of like things.
    keys = records.of_type(Type.TEXT, Type.TIME, Type.YEAR)
    totals = set(records.store.rows[records.totals].tolist())
    if len(keys) == 1 and keys[0].type is Type.TEXT and not keys[0].repeats:
        yield any(row.subtotal and row.index not in totals for row in table.rows)
        yield any(row.index not in totals and any(map(is_total, row.path)) for row in table.rows)
        yield any(
            len(row.path) > 1 and records.words_of(records.position(row.index) or 0) != row.path[0]
            for row in table.rows
            if row.path and not parse_figure(row.path[0])  # A rank is no heading.
        )
