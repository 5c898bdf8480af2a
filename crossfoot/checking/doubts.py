"""Whether a total that fails was meant to add up.

It is believed only as far as its table bears it out: by the same rows adding up in other columns
or, where there are none, by its label and by how nearly it adds up. All that is said here of rows
and columns holds the other way round for a total across.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from crossfoot.checking.figures import Figures
from crossfoot.checking.printed import Interval, Printed
from crossfoot.checking.ratios import is_change
from crossfoot.checking.relations import Kind, Sum
from crossfoot.document.model import Table
from crossfoot.facts.links import SURE, significant
from crossfoot.facts.model import Total
from crossfoot.facts.sums import MAX_PARTS, NEAR
from crossfoot.facts.totals import is_result

_YEAR = re.compile(r"20[1-9]\d")
_RATES = ("percent", "points", "years", "times")


class Doubts:
    def __init__(self, table: Table, total: Total, sums: Sequence[Sum], figures: Figures) -> None:
        """`sums` has the total's sum in each column."""
        self._table, self._total, self._figures = table, total, figures
        self._held = held = [each for each in sums if each.holds]
        self._proofs = [each.printed for each in held if each.sure and _has_parts(each)]
        failed = (each for each in sums if not each.holds and _is_meant(each, held))
        self._failed = [
            each
            for each in failed
            if not (self._is_a_price(each.printed) or self._starts_late(each))
        ]
        self._vouched = {
            self._row(term)
            for each in held
            for _, term in each.terms
            if abs(term.value) > each.expected.half
        }
        # Where the other columns add up to the digit, so would this one with its right parts.
        self._exact = bool(self._proofs) and all(each.gap < each.printed.half for each in held)

    def judged(self, unallocated: Sequence[float]) -> Iterator[Sum]:
        """`unallocated` are the wholes with no parts, such as a debt due in no particular year."""
        yield from self._held
        doubted = {
            each: each.printed.value - each.expected.middle
            for each in self._failed
            if not self._is_believed(each) or self._is_average(each) or self._adds_otherwise(each)
        }
        # What one column leaves out by right, the column that sums it leaves out too.
        gaps = [*unallocated, *doubted.values()]
        gaps.append(sum(gaps))
        for each in self._failed:
            yield replace(each, sure=not (each in doubted or self._closes(each, gaps)))

    def _row(self, figure: Printed) -> int:
        return figure.spot[2 if self._total.across else 1]

    def _is_a_price(self, whole: Printed) -> bool:
        """Cents beside whole shares or thousands: a price, or earnings per share."""
        is_finer = (100 * whole.step * whole.scale <= p.step * p.scale for p in self._proofs)
        has_cents = whole.step < 1 and whole.scale == 1 and whole.item.unit not in _RATES
        return has_cents and bool(self._proofs) and all(is_finer) and not self._has_twin(whole)

    def _starts_late(self, each: Sum) -> bool:
        """Whether the row just above its first part is the one that it lacks."""
        order = self._table.survey.row_order
        first = each.terms[0][1].cell
        if self._total.across or not (at := order[first.row]):
            return False
        above = self._table.at(self._table.rows[at - 1].index, first.column)
        lacks = each.printed.value - each.expected.middle
        return bool(above and above.value and abs(float(above.value) - lacks) < each.printed.half)

    def _has_twin(self, whole: Printed) -> bool:
        """Whether its own line adds up in another period."""
        line = self._figures.facts.line(whole.cell)
        return bool(line and any(proof.cell in line.cells for proof in self._proofs))

    def _is_believed(self, each: Sum) -> bool:
        survey, total, whole = self._table.survey, self._total, each.printed.cell
        named = survey.subtotal_columns if total.across else survey.subtotal_rows
        called = total.whole in named or each.kind is Kind.ROLL_FORWARD
        if len(each.terms) == 1 < len(total.parts) or self._only_precedes(each):
            return False
        # Ages in a list add up by chance, and so do loans of one size.
        if not called and not (whole.value and (whole.unit or whole.scale or whole.period)):
            return False
        failed, held = len(self._failed), len(self._held)
        if sum(proof.significant for proof in self._proofs) < SURE - called:
            return failed == 1 and _has_parts(each) and self._is_believed_unproven(each, called)
        if each.miss <= NEAR:
            return failed <= max(held / 4, 1)
        kinds = {(proof.item.unit, proof.item.scale) for proof in self._proofs}
        return failed <= max(held / 10, 1) and (whole.unit, whole.scale) in kinds

    def _is_believed_unproven(self, each: Sum, called: bool) -> bool:
        path, is_near = each.printed.cell.row_path, each.miss <= 3 * NEAR
        if self._total.across:
            return called and is_near
        if called:
            return is_near or (" ".join(path).lower() == "total" and self._is_lone_list())
        if self._proofs:
            return is_result(path) and is_near
        return is_result(path) and each.miss <= NEAR and self._is_lone_list()

    def _is_lone_list(self) -> bool:
        """Whether the table has one column of figures, and the parts are its first."""
        columns = self._table.survey.columns.values()
        is_first = self._total.parts[0][1] == self._table.rows[0].index
        return is_first and sum(any(cell.value for cell in cells) for cells in columns) == 1

    def _only_precedes(self, each: Sum) -> bool:
        """Lease assets may once equal the liabilities below them, and are no total of those."""
        total = self._total
        if total.across or total.whole > total.parts[0][1] or len(self._proofs) > 1:
            return False
        whole, part = (member.cell.row_path for member in each.members[:2])
        return part[:-1] != whole and "total" not in " ".join(whole).lower()

    def _is_average(self, each: Sum) -> bool:
        """Or the last of a running balance: either lies among its parts, far from their sum."""
        values, whole = [term.value for _, term in each.terms if term.value], each.printed
        among = 0 < min(values) * (1 - NEAR) <= whole.value <= max(values)
        is_far = len(values) > 1 and sum(values) > 1.5 * whole.value
        return among and is_far and not self._has_twin(whole)

    def _adds_otherwise(self, each: Sum) -> bool:
        """Whether the gap closes with a part more or less than was thought, or another sign."""
        survey, whole, own = self._table.survey, each.printed.cell, set(each.members)
        first, last = min(map(self._row, own)), max(map(self._row, own))
        others = []
        for cell in survey.rows[whole.row] if self._total.across else survey.columns[whole.column]:
            at = cell.column if self._total.across else cell.row
            if cell.missing and cell.raw and first < at < last:
                return True  # "n/m" may hide a part.
            alike = (cell.unit == "shares") == (whole.unit == "shares")
            if cell.value and alike and first - MAX_PARTS < at < last + MAX_PARTS:
                others += [self._figures[cell]] * (self._figures[cell] not in own)
        before = [figure.value for figure in reversed(others) if self._row(figure) < first]
        sizes = [*(figure.value for figure in others), *accumulate(before)]
        unproven = [term.value for _, term in each.terms if self._row(term) not in self._vouched]
        if is_change(whole.column_path):  # Its signs may say better or worse.
            sizes += [2 * term.value for _, term in each.terms]
        # A gap of 100 is one of a few round parts by chance.
        if self._vouched or significant(each.gap) > 1:
            for size in (*unproven, *accumulate(unproven), *accumulate(reversed(unproven))):
                sizes += [size, 2 * size]
        return self._closes(each, sizes)

    def _closes(self, each: Sum, sizes: list[float]) -> bool:
        """A small gap is near something by chance, and has to be met exactly."""
        room = each.printed.half + each.expected.half
        rough = not self._exact and each.gap > 100 * room
        gap = Interval(each.gap, room if rough else each.printed.half)
        return any(gap.meets(Interval(abs(size), 0)) for size in sizes)


def _is_meant(each: Sum, held: list[Sum]) -> bool:
    """Rates beside amounts do not add up, and nor do years, or the numbers of a list's items."""
    whole = each.printed.item
    if whole.unit in _RATES:
        others = any(one.printed.item.unit == whole.unit and _has_parts(one) for one in held)
        if is_change(each.printed.cell.column_path):
            return False
        return _has_parts(each) and each.miss <= NEAR and (others or whole.value == 1)
    if all(_YEAR.fullmatch(member.item.raw) for member in each.members):
        return False
    return each.sure and any(member.cell.row_path for member in each.members)


def _has_parts(each: Sum) -> bool:
    return sum(bool(term.value) for _, term in each.terms) > 1
