"""Signs that the cells of one step do not belong together."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from crossfoot.document.model import Cell
from crossfoot.document.survey import survey
from crossfoot.executor.trace import Trace
from crossfoot.question.analysis import Question

_FALL = re.compile(r"(?<![/(])(?<!/ )\b(?:decreas|declin|drop|f[ae]ll|reduc|less|lower|than)", re.I)
_RANGE = re.compile(r"\d{4}\s*(?:to|through|-|–)\s*\d{4}|\b(?:three|four|five)\W+year", re.I)
_GATHERING = ("add", "sum", "average")


class Misfits(NamedTuple):
    """Each is 1 where it holds, and otherwise 0."""

    crossed: float
    """Cells of one table that share neither a row nor a column."""
    two_tables: float
    backwards: float
    """The earlier less the later, though no fall was asked about."""
    counted_twice: float
    """One figure, printed in two places, that is gathered twice."""
    odd_base: float
    """A change divided by something other than its earlier figure."""
    part_of_a_range: float
    """A sum or average of a line's years that leaves out some that were meant."""
    whole_and_part: float
    """A total gathered with, or set against, other lines."""


def misfits(question: Question, trace: Trace) -> Misfits:
    found = {
        sign
        for step in trace.steps
        for sign in _signs(question, trace, step.operation, _cells(trace, step.index))
    }
    return Misfits(*(float(name in found) for name in Misfits._fields))


def _cells(trace: Trace, step: int) -> list[Cell]:
    sources = (operand.source for operand in trace.steps[step].operands)
    return [source.item for source in sources if source and isinstance(source.item, Cell)]


def _signs(question: Question, trace: Trace, operation: str, cells: list[Cell]) -> Iterator[str]:
    if operation == "divide" and len(cells) == 1 and len(trace.steps) == 2:
        changed = _cells(trace, 0) if trace.steps[0].operation == "subtract" else []
        if len(years := _years(changed)) == 2 and cells[0] != changed[years.index(min(years))]:
            yield "odd_base"
    if len(cells) < 2 or trace.document is None:
        return
    telling = [(c.value, c.period) for c in cells if c.period and len(c.raw.strip("$()0.,")) > 3]
    if operation in _GATHERING and len(set(telling)) < len(telling):
        yield "counted_twice"
    if len({cell.table for cell in cells}) > 1:
        yield "two_tables"
        return
    layout = survey(trace.document.tables[cells[0].table - 1])
    rows, columns = {cell.row for cell in cells}, {cell.column for cell in cells}
    if len(rows) > 1 and len(columns) > 1:
        yield "crossed"
    years = _years(cells)
    if operation == "subtract" and years and years[0] < years[1]:
        yield from () if _FALL.search(question.text) else ("backwards",)
    if operation in _GATHERING and years:
        asked = question.years
        line = layout.rows[cells[0].row] if len(rows) == 1 else ()
        held = {cell.period.year for cell in line if cell.period and cell.period.year}
        if asked and _RANGE.search(question.text) and len(asked) > 1:
            held = {year for year in held if min(asked) <= year <= max(asked)}
        elif asked and not _RANGE.search(question.text):
            held = set()
        if held - set(years):
            yield "part_of_a_range"
    totals = {row in layout.subtotal_rows for row in rows}
    if operation in (*_GATHERING, "argmax", "argmin") and len(totals) > 1:
        yield "whole_and_part"


def _years(cells: list[Cell]) -> list[int]:
    """Empty unless each cell has a year of its own."""
    years = [cell.period.year for cell in cells if cell.period and cell.period.year]
    return years if len(set(years)) == len(cells) else []
