"""Each total equals its parts, down and across."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from crossfoot.checking.doubts import Doubts
from crossfoot.checking.figures import Figures
from crossfoot.checking.relations import Kind, Sum
from crossfoot.document.model import Cell, Table
from crossfoot.facts.model import Total
from crossfoot.facts.sums import NEAR
from crossfoot.facts.totals import is_balance, is_opening

Totals = Mapping[tuple[bool, int], Total]
"""By whether they go across, and by their row or column."""


def footings(table: Table, figures: Figures) -> Iterator[Sum]:
    totals = {(total.across, total.whole): total for total in figures.facts.totals(table)}
    for total in totals.values():
        # A table may start again under other headers, where the same columns mean other things.
        by_header, unallocated = defaultdict(list), []
        for cell in (table.survey.columns if total.across else table.survey.rows)[total.whole]:
            parts = list(_parts(table, total, totals, cell.row, cell.column))
            if cell.value is None or any(_is_no_figure(part) for _, part in parts):
                continue
            if any(part.value for _, part in parts):
                header = cell.column_path if total.across else ()
                by_header[header].append(_sum(cell, parts, total.across, figures))
            elif cell.value:
                unallocated.append(float(cell.value))
        for sums in by_header.values():
            yield from Doubts(table, total, sums, figures).judged(unallocated)
            if not (total.across or figures.facts.calendar.interim):
                yield from _openings(sums, figures)


def _parts(
    table: Table, total: Total, totals: Totals, row: int, column: int
) -> Iterator[tuple[int, Cell]]:
    """A subtotal that is left blank here stands for its own parts, down or across."""
    for sign, index in total.parts:
        at = (row, index) if total.across else (index, column)
        if part := table.at(*at):
            yield sign, part
        elif inner := totals.get((total.across, index)):
            if (inner.parts[0][1] < index) == (index < total.whole):
                yield from ((sign * own, each) for own, each in _parts(table, inner, totals, *at))
        elif not total.across and (inner := totals.get((True, column))):
            cells = (table.at(index, other) for _, other in inner.parts)
            if all(own > 0 for own, _ in inner.parts):
                yield from ((sign, each) for each in cells if each)


def _is_no_figure(part: Cell) -> bool:
    """As opposed to a figure, or a mark that there is none."""
    return part.value is None and bool(part.unreadable or not part.missing)


def _sum(whole: Cell, parts: Sequence[tuple[int, Cell]], across: bool, figures: Figures) -> Sum:
    kind = Kind.CROSS_TOTAL if across else Kind.TOTAL
    if is_balance(whole.column_path if across else whole.row_path):
        kind = Kind.ROLL_FORWARD
    terms = tuple((sign, figures[part]) for sign, part in parts if part.value is not None)
    cells = (whole, *(part for _, part in parts if part.value))
    alike = len({cell.scale for cell in cells}) == 1 and len({c.unit for c in cells} - {None}) < 2
    return Sum(kind, figures[whole], terms, alike)


def _openings(sums: list[Sum], figures: Figures) -> Iterator[Sum]:
    """Each year opens with the balance at which the one before closed."""
    by_year = {
        (figures.facts.line(cell), cell.period.year): each
        for each in sums
        if each.kind is Kind.ROLL_FORWARD
        and (cell := each.printed.cell).period
        and cell.period.months in (None, 12)
    }
    for (line, year), each in by_year.items():
        opening, before = each.terms[0][1], by_year.get((line, year - 1))
        if before and before.printed.value and opening.value and is_opening(opening.cell.row_path):
            found = Sum(Kind.TIE, opening, ((1, before.printed),))
            is_adjusted = found.miss > NEAR or any(figures.printing(found.gap, opening))
            yield replace(found, sure=not is_adjusted)
