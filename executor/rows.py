"""A set that is some rows of one column of records. A member is made when it is looked at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import overload

import numpy as np

from crossfoot.document.model import Document
from crossfoot.executor.errors import UnknownReferenceError
from crossfoot.executor.places import cell_source, quantity_of
from crossfoot.executor.trace import Bound
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import RangeRef
from crossfoot.records.model import Field, Records
from crossfoot.records.store import Positions


@dataclass(frozen=True, eq=False)
class Rows(Sequence[Bound]):
    column: Field
    """The records' own, or one that a step has worked out from them."""
    positions: Positions
    document: Document
    make: Callable[[int], Bound] | None = None
    """The member at a position, where that is no cell."""
    made: dict[int, Bound] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.positions)

    @overload
    def __getitem__(self, index: int) -> Bound: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Bound, ...]: ...
    def __getitem__(self, index: int | slice) -> Bound | tuple[Bound, ...]:
        if isinstance(index, slice):
            return tuple(map(self.member, self.positions[index].tolist()))
        return self.member(int(self.positions[index]))

    @cached_property
    def codes(self) -> Positions:
        return self.column.codes[self.positions].astype(np.intp)

    def member(self, position: int) -> Bound:
        if position not in self.made:
            self.made[position] = (self.make or self._cell)(position)
        return self.made[position]

    def taking(self, which: np.ndarray) -> "Rows":
        """By a flag for each member, or by their numbers."""
        return replace(self, positions=self.positions[which])

    def _cell(self, position: int) -> Bound:
        cell = self.column.cell(position)
        source = cell_source(cell, self.column.records.table, self.document)
        label = cell.row_path[0] if cell.row_path else f"row {cell.row + 1}"
        quantity = quantity_of(source)
        if quantity and quantity.unit == "shares" and "share" not in self.column.name.lower():
            quantity = replace(quantity, unit=None)  # Only a partnership's "units" are shares.
        return Bound(source.reference, quantity, source, label=label, origin=source)


def bind_column(
    reference: RangeRef, records: Records, document: Document, step: int
) -> Bound | None:
    """None for a range that is better served by the table's own cells."""
    name, is_long = operand_text(reference), records.store.is_long
    first, last = reference.columns or (0, -1)
    column = records.field(first) if first == last else None
    if column is None or (reference.rows and not is_long):
        if is_long and (not reference.rows or reference.rows[1] > records.table.rows[-1].index):
            raise UnknownReferenceError(
                f"{name} is no one column, and the table is long. Take a column at a time.", step
            )
        return None
    positions, totals, verb = records.parts, records.totals, "leaves out"
    if reference.rows:
        rows = records.store.rows
        positions = np.flatnonzero((rows >= reference.rows[0]) & (rows <= reference.rows[1]))
        totals, verb = np.intersect1d(positions, totals), "includes"
    notes = []
    if len(totals):
        names = [repr(records.words_of(n)) for n in totals[:5]] + ["..."] * (len(totals) > 5)
        what = "a total" if len(totals) == 1 else f"{len(totals):,} totals"
        notes.append(f"{name} {verb} {what} ({', '.join(names)}).")
    return Bound(reference, None, members=Rows(column, positions, document), notes=tuple(notes))
