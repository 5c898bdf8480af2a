"""The totals of a table, down and across, each with its signed parts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from crossfoot.document.model import Cell, Column, Row, Table
from crossfoot.facts.lines import MAX_ROWS
from crossfoot.facts.model import Total
from crossfoot.facts.sums import MAX_PARTS, SAMPLE, Figures, Sum, find_sums

Heads = Sequence[Row | Column]


def find_totals(table: Table) -> tuple[Total, ...]:
    return (*_down(table), *_across(table))


def _down(table: Table) -> Iterator[Total]:
    rows, survey = table.rows, table.survey
    figured = [index for index, cells in survey.columns.items() if any(c.value for c in cells)]
    sample = sorted(figured)[:SAMPLE]
    vectors = [_vector(survey.rows.get(row.index, []), sample, across=False) for row in rows]
    named = [row.subtotal for row in rows]
    upward = _heading_sums(rows, vectors)
    sections = {at: first for at, first in _sections(rows).items() if at not in upward}
    sums = find_sums(vectors, named, mixed=len(rows) <= MAX_ROWS, sections=sections)
    return _totals(rows, upward | sums, across=False)


def _heading_sums(heads: Heads, vectors: list[Figures]) -> dict[int, Sum]:
    """Totals that stand before their parts: over them in the outline, or first of all."""
    last = len(heads) - 1
    leads = [
        head.subtotal and at < last and (not at or heads[at + 1].path[:-1] == head.path)
        for at, head in enumerate(heads)
    ]
    if not any(leads):
        return {}
    return {
        last - at: Sum(tuple((1, last - part) for _, part in reversed(found.parts)), last - at)
        for at, found in find_sums(vectors[::-1], leads[::-1], (1,)).items()
        if leads[last - at]
    }


def _sections(rows: Sequence[Row]) -> dict[int, int]:
    """For each subtotal that ends a section, or a plain list, the position of its first row."""
    sections = {}
    for at, row in enumerate(rows):
        section, first = row.path[:-1], at
        if not row.subtotal:
            continue
        while first and at - first < 2 * MAX_PARTS and _is_under(rows[first - 1], section):
            first -= 1
        plain = not any(each.subtotal for each in rows[first:at])
        ends = at + 1 == len(rows) or not _is_under(rows[at + 1], section)
        if first < at and ends and (section or plain):
            sections[at] = first
    return sections


def _is_under(row: Row, section: tuple[str, ...]) -> bool:
    return row.path[: len(section)] == section and len(row.path) > len(section)


def _across(table: Table) -> Iterator[Total]:
    """Among the columns of each period; and among them all, for a year after its quarters."""
    survey = table.survey
    figured = (
        index for index, cells in survey.rows.items() if sum(bool(c.value) for c in cells) > 2
    )
    sample = [index for index, _ in zip(figured, range(SAMPLE), strict=False)]
    if not sample:
        return
    by_period: dict[object, list[Column]] = defaultdict(list)
    for column in table.columns:
        if cells := [cell for cell in survey.columns.get(column.index, []) if cell.value]:
            by_period[cells[0].period, all(cell.unit == "percent" for cell in cells)].append(column)
    found: dict[int, Total] = {}
    for columns in (*by_period.values(), table.columns):
        if len(columns) > 2 and (columns is not table.columns or len(by_period) > 1):
            vectors = [
                _vector(survey.columns.get(c.index, []), sample, across=True) for c in columns
            ]
            sums = find_sums(vectors, [column.subtotal for column in columns])
            for total in _totals(columns, _heading_sums(columns, vectors) | sums, across=True):
                # One year less another is their change, and no total.
                if columns is not table.columns or all(sign > 0 for sign, _ in total.parts):
                    found.setdefault(total.whole, total)
    yield from found.values()


def _vector(cells: list[Cell], sample: list[int], *, across: bool) -> Figures:
    """A percentage beside amounts is most often their change, which does not add up."""
    figures = {
        cell.row if across else cell.column: cell for cell in cells if cell.value is not None
    }
    chosen = [figures.get(index) for index in sample]
    amounts = any(cell and cell.unit != "percent" for cell in chosen)
    return [
        None if cell is None or (amounts and cell.unit == "percent") else _digits(cell)
        for cell in chosen
    ]


def _digits(cell: Cell) -> float:
    value = cell.value or 0
    return value.numerator * (100 if cell.unit == "percent" else 1) / value.denominator


def _totals(heads: Heads, sums: dict[int, Sum], *, across: bool) -> Iterator[Total]:
    for position, found in sorted(sums.items()):
        parts = tuple((sign, heads[part].index) for sign, part in found.parts)
        yield Total(heads[position].index, parts, across, found.adds_up)
