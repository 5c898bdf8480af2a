"""The closing total of a table that is too long to have a cell for each figure."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from crossfoot.checking.printed import Interval, Printed, as_printed
from crossfoot.checking.relations import Kind, Sum
from crossfoot.document.model import Document, Table
from crossfoot.executor.interpreter import run
from crossfoot.facts.sums import NEAR
from crossfoot.grammar.errors import ProgramError
from crossfoot.grammar.syntax import Program, RangeRef, Step


@dataclass(frozen=True, eq=False)
class ColumnSum(Sum):
    """Its terms are the whole column, which the executor adds up without listing them."""

    column: Interval = Interval(0, 0)  # noqa: RUF009

    @cached_property
    def expected(self) -> Interval:
        return self.column

    def program(self) -> Program:
        return _summing(self.printed)


def closing_totals(table: Table, document: Document) -> Iterator[Sum]:
    from crossfoot.records.model import Type

    records, last = table.records, table.height - 1
    if records is None or last in records.parts[-1:]:
        return
    for field in records.of_type(Type.NUMBER):
        if not (cell := field.cell(last)).value:
            continue
        total = as_printed(cell, table)
        try:
            value = run(_summing(total), document).value
        except ProgramError:
            continue
        assert isinstance(value, Fraction)
        parts = [as_printed(c, table) for c in table.survey.columns.get(field.index, ()) if c.value]
        half = min(each.half for each in (total, *parts))
        found = ColumnSum(Kind.TOTAL, total, (), column=Interval(float(value), half * last))
        yield replace(found, sure=found.miss <= 3 * NEAR)


def _summing(total: Printed) -> Program:
    table, _, column = total.spot
    return Program((Step("sum", (RangeRef(table, None, (column, column)),)),))
