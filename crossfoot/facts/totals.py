"""The totals of a table, down and across, each with its signed parts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import TypeVar

from crossfoot.document.model import Cell, Column, HeaderPath, Row, Table
from crossfoot.facts.lines import MAX_ROWS
from crossfoot.facts.model import Total
from crossfoot.facts.sums import MAX_PARTS, SAMPLE, Figures, Sum, find_sums

Heads = Sequence[Row | Column]
Head = TypeVar("Head", Row, Column)

_OPENING = re.compile(r"\b(?:beginning|opening|start|brought forward)\b", re.IGNORECASE)
_BALANCE = re.compile(
    rf"{_OPENING.pattern}|^balances?\b|\b(?:ending|end of|closing|carried forward)\b", re.IGNORECASE
)
_EQUITY = r"(?:equity|deficit|deficiency|capital|net assets|funds)"
ALL_CLAIMS = re.compile(
    rf"(?:total )?(?:liabilities\b.*\b{_EQUITY}\b.*|{_EQUITY} and liabilities)$"
)
"""The label, in lower case, of the total that a balance sheet's assets equal."""
_RESULT = re.compile(
    r"^(?:net|gross|operating) \(?(?:income|loss|earnings|profit|cash)|\bbefore\b.*\btax"
    r"|^cash\b.*\bactivities$",
    re.IGNORECASE,
)


def find_totals(table: Table) -> tuple[Total, ...]:
    return (*_down(table), *_across(table))


def _down(table: Table) -> Iterator[Total]:
    survey = table.survey
    figured = [index for index, cells in survey.columns.items() if any(c.value for c in cells)]
    sample = sorted(figured)[:SAMPLE]
    # A margin printed under each line stands between a total and its parts.
    for rows in (alike for side in _sides(table.rows) for alike in _by_unit(side, survey.rows)):
        vectors = [_vector(survey.rows[row.index], sample, across=False) for row in rows]
        upward = _heading_sums(rows, vectors)
        balances = _roll_forwards(rows)
        sections = balances | _sections(rows)
        named = [
            row.subtotal or at in sections or is_result(row.path) for at, row in enumerate(rows)
        ]
        sections = {at: first for at, first in sections.items() if at not in upward}
        sums = find_sums(
            vectors, named, thorough=len(rows) <= MAX_ROWS, sections=sections, balances=balances
        )
        yield from _totals(rows, upward | sums, across=False)


def _sides(rows: Sequence[Row]) -> list[Sequence[Row]]:
    """Of a balance sheet. Assets less all claims but one give that one, which is no total."""
    names = [row.path[-1].lower() if row.path else "" for row in rows]
    if "total assets" in names:
        end = names.index("total assets") + 1
        if any(ALL_CLAIMS.match(name) for name in names[end:]):
            return [rows[:end], rows[end:]]
    return [rows]


def _by_unit(
    heads: Sequence[Head], cells: Mapping[int, list[Cell]], apart: Sequence[str] = ("percent",)
) -> Iterable[list[Head]]:
    """Those that are wholly in one of the units `apart` are added only to each other."""
    groups: dict[str | None, list[Head]] = defaultdict(list)
    for head in heads:
        units = {cell.unit for cell in cells.get(head.index, ()) if cell.value}
        if head.index in cells:
            groups[next((unit for unit in apart if units == {unit}), None)].append(head)
    return groups.values()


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
        if at + 1 < len(rows) and _is_under(rows[at + 1], section):
            continue
        while first and _is_under(rows[first - 1], section):
            first -= 1
        if first < at and (section or not any(each.subtotal for each in rows[first:at])):
            sections[at] = first
    return sections


def is_balance(path: HeaderPath) -> bool:
    """Whether a row or a column is called an opening or a closing balance."""
    return bool(path and _BALANCE.search(path[-1]))


def is_opening(path: HeaderPath) -> bool:
    return bool(path and _OPENING.search(path[-1]))


def is_result(path: HeaderPath) -> bool:
    """Whether a row is a total that is not called so, such as gross profit."""
    return bool(path and _RESULT.search(path[-1]))


def _roll_forwards(rows: Sequence[Row]) -> dict[int, int]:
    """For each closing balance, the position of the balance before its movements."""
    balances = [at for at, row in enumerate(rows) if is_balance(row.path)]
    return {
        closing: opening
        for opening, closing in pairwise(balances)
        if 1 < closing - opening <= MAX_PARTS and not is_opening(rows[closing].path)
    }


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
    found: dict[int, Total] = {}
    for alike in _by_unit(table.columns, survey.columns, ("percent", "shares")):
        by_period: dict[object, list[Column]] = defaultdict(list)
        for column in alike:
            if cell := next((cell for cell in survey.columns[column.index] if cell.value), None):
                by_period[cell.period].append(column)
        for columns in (*by_period.values(), *[alike] * (len(by_period) > 1)):
            for total in _among(columns, survey.columns, sample):
                # One year less another is their change, and no total.
                if columns is not alike or all(sign > 0 for sign, _ in total.parts):
                    known = found.setdefault(total.whole, total)
                    if set(total.parts) > set(known.parts):
                        found[total.whole] = total
    yield from found.values()


def _among(
    columns: list[Column], cells: Mapping[int, list[Cell]], sample: list[int]
) -> Iterable[Total]:
    if len(columns) < 3:
        return ()
    vectors = [_vector(cells[column.index], sample, across=True) for column in columns]
    named = [column.subtotal for column in columns]
    sums = find_sums(vectors, named, thorough=len(columns) <= MAX_ROWS)
    return _totals(columns, _heading_sums(columns, vectors) | sums, across=True)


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
