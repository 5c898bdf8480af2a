"""Finds that the line asked about is blank in the year asked about."""

from crossfoot.document.model import Cell, Table
from crossfoot.document.periods import without_periods
from crossfoot.document.survey import survey
from crossfoot.executor.trace import Trace
from crossfoot.question.analysis import Question
from crossfoot.question.words import stems


def empty_cell(question: Question, trace: Trace) -> str | None:
    """The reason, if a program uses that line's figure for another year in place of none."""
    if len(question.years) != 1:
        return None
    (year,) = question.years
    for source in trace.sources:
        cell, table = source.item, source.within
        if not isinstance(cell, Cell) or not isinstance(table, Table) or not cell.period:
            continue
        if cell.period.year == year or all(each.year != year for each in survey(table).periods):
            continue
        labels = (without_periods(n).strip() for n in (*cell.row_path[-1:], *cell.column_path[-1:]))
        named = [label for label in labels if stems(label) and stems(label) <= question.stems]
        if named and not any(
            other.value is not None and other.period and other.period.year == year
            for other in table.cells
            if other.row == cell.row or other.column == cell.column
        ):
            return f'"{named[0]}" has no figure for {year}: its cell is empty.'
    return None
