"""Each total equals its parts, down and across.

A total that fails is believed only as far as the table bears it out: by the same rows adding up
in other columns or, where there are none, by its label and by how nearly it adds up.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import accumulate

from crossfoot.checking.figures import Figures
from crossfoot.checking.printed import Interval, Printed
from crossfoot.checking.relations import Kind, Sum
from crossfoot.document.model import Cell, Table
from crossfoot.facts.links import SURE, significant
from crossfoot.facts.model import Total
from crossfoot.facts.sums import MAX_PARTS, NEAR
from crossfoot.facts.totals import is_balance, is_opening, is_result

_YEAR = re.compile(r"20[1-9]\d")
_RATES = ("percent", "points", "years", "times")


def footings(table: Table, figures: Figures) -> Iterator[Sum]:
    totals = {(total.across, total.whole): total for total in figures.facts.totals(table)}
    for total in totals.values():
        footing = _Footing(table, total, totals, figures)
        # A table may start again under other headers, where the same columns mean other things.
        by_header = defaultdict(list)
        for cell in footing.line(total.whole, along=False):
            if each := footing.sum(cell):
                by_header[cell.column_path if total.across else ()].append(each)
        for sums in by_header.values():
            yield from footing.judged(sums)
            if not (total.across or figures.facts.calendar.interim):
                yield from _openings(sums, figures)


def _openings(sums: list[Sum], figures: Figures) -> Iterator[Sum]:
    """Each year opens with the balance at which the one before closed."""
    closings = {
        (figures.facts.line(cell), cell.period.year): each.printed
        for each in sums
        if each.kind is Kind.ROLL_FORWARD and (cell := _cell(each.printed)).period
    }
    for each in sums if closings else ():
        cell, opening = _cell(each.printed), each.terms[0][1]
        if cell.period and cell.period.months in (None, 12) and is_opening(_cell(opening).row_path):
            closing = closings.get((figures.facts.line(cell), cell.period.year - 1))
            if closing and closing.value and opening.value:
                found = Sum(Kind.TIE, opening, ((1, closing),))
                is_adjusted = found.miss > NEAR or any(figures.printing(found.gap, opening))
                yield replace(found, sure=not is_adjusted)


class _Footing:
    def __init__(
        self, table: Table, total: Total, totals: Mapping[tuple[bool, int], Total], figures: Figures
    ) -> None:
        self.table, self.total, self.totals, self.figures = table, total, totals, figures
        self.exact = False
        self.unallocated: list[float] = []
        """The wholes that have no parts, as a claim that falls due in no particular year."""

    def line(self, index: int, *, along: bool) -> list[Cell]:
        """A column or a row: `along` the way of adding, or else athwart it."""
        survey = self.table.survey
        return (survey.rows if along == self.total.across else survey.columns).get(index, [])

    def position(self, figure: Printed) -> int:
        return figure.spot[2 if self.total.across else 1]

    def sum(self, cell: Cell) -> Sum | None:
        if cell.value is None:
            return None
        parts = list(self._parts(self.total, cell.row, cell.column))
        if any(part.value is None and (part.unreadable or not part.missing) for _, part in parts):
            return None
        terms = tuple((sign, self.figures[part]) for sign, part in parts if part.value is not None)
        figured = [part for _, part in parts if part.value]
        scales = {each.scale for each in (cell, *figured)}
        units = {each.unit for each in (cell, *figured)} - {None}
        if not figured:
            self.unallocated += [float(cell.value)] * bool(cell.value)
            return None
        kind = Kind.CROSS_TOTAL if self.total.across else Kind.TOTAL
        if is_balance(cell.column_path if self.total.across else cell.row_path):
            kind = Kind.ROLL_FORWARD
        return Sum(kind, self.figures[cell], terms, len(scales) == 1 and len(units) < 2)

    def _parts(self, total: Total, row: int, column: int) -> Iterator[tuple[int, Cell]]:
        """A subtotal that is left blank here stands for its own parts, down or across."""
        for sign, index in total.parts:
            at = (row, index) if total.across else (index, column)
            if part := self.table.at(*at):
                yield sign, part
            elif inner := self.totals.get((total.across, index)):
                if (inner.parts[0][1] < index) == (index < total.whole):
                    yield from ((sign * own, each) for own, each in self._parts(inner, *at))
            elif not total.across and (inner := self.totals.get((True, column))):
                cells = (self.table.at(index, other) for _, other in inner.parts)
                if all(own > 0 for own, _ in inner.parts):
                    yield from ((sign, each) for each in cells if each)

    def judged(self, sums: list[Sum]) -> Iterator[Sum]:
        held = [each for each in sums if each.holds]
        yield from held
        failed = [each for each in sums if not each.holds and _is_meant(each, held)]
        proofs = [each.printed for each in held if each.sure and _has_parts(each)]
        vouched = {self.position(term) for each in held for _, term in each.terms if term.value}
        # Where the other columns add up to the digit, so would this one with its right parts.
        self.exact = bool(proofs) and all(each.gap < each.printed.half for each in held)
        doubted = {
            each
            for each in failed
            if not self._is_believed(each, proofs, len(failed), len(held))
            or (_is_average(each) and self._series(each.printed) not in map(self._series, proofs))
            or self._adds_otherwise(each, vouched)
        }
        # What one row leaves out by right, the row that sums it leaves out too.
        gaps = [
            *self.unallocated,
            *(e.printed.value - e.expected.middle for e in failed if e in doubted),
        ]
        for each in failed:
            yield replace(
                each, sure=not (each in doubted or self._closes(each, [*gaps, sum(gaps)]))
            )

    def _is_believed(self, each: Sum, proofs: list[Printed], failed: int, held: int) -> bool:
        called = self._is_called_one(each)
        if len(each.terms) == 1 < len(self.total.parts) or self._only_precedes(each, proofs):
            return False
        whole = each.printed.item
        # Ages and years in a list add up by chance, and so do loans of one size.
        if not called and not (whole.value and (whole.unit or whole.scale or whole.period)):
            return False
        if sum(proof.significant for proof in proofs) < SURE - called:
            if failed > 1 or not _has_parts(each):
                return False
            if is_result(_cell(each.printed).row_path) and not (called or self.total.across):
                return each.miss <= (3 * NEAR if proofs else NEAR * self._is_lone_list())
            return called and (each.miss <= 3 * NEAR or self._is_plain_list(each))
        if each.miss <= NEAR:
            return failed <= max(held / 4, 1)
        kinds = {(proof.item.unit, proof.item.scale) for proof in proofs}
        return failed <= max(held / 10, 1) and (whole.unit, whole.scale) in kinds

    def _is_lone_list(self) -> bool:
        """Whether the table has one column of figures, and the parts are its first."""
        columns = self.table.survey.columns.values()
        is_first = self.total.parts[0][1] == self.table.rows[0].index
        return is_first and sum(any(cell.value for cell in cells) for cells in columns) == 1

    def _is_plain_list(self, each: Sum) -> bool:
        label = " ".join(_cell(each.printed).row_path).lower()
        return not self.total.across and label == "total" and self._is_lone_list()

    def _series(self, figure: Printed) -> object:
        """A row that sums in one year is no average in another."""
        return self.figures.facts.line(_cell(figure)) or figure

    def _is_called_one(self, each: Sum) -> bool:
        survey = self.table.survey
        named = survey.subtotal_columns if self.total.across else survey.subtotal_rows
        return self.total.whole in named or each.kind is Kind.ROLL_FORWARD

    def _only_precedes(self, each: Sum, proofs: list[Printed]) -> bool:
        """Lease assets may once equal the liabilities below them, and are no total of those."""
        if self.total.across or self.total.whole > self.total.parts[0][1] or len(proofs) > 1:
            return False
        whole, part = (_cell(member).row_path for member in each.members[:2])
        return part[:-1] != whole and "total" not in " ".join(whole).lower()

    def _adds_otherwise(self, each: Sum, vouched: set[int]) -> bool:
        """Whether the gap closes with a part more or less than was thought, or another sign."""
        whole, own = each.printed, set(each.members)
        first, last = min(map(self.position, own)), max(map(self.position, own))
        others = []
        for cell in self.line(whole.spot[1 if self.total.across else 2], along=True):
            at = cell.column if self.total.across else cell.row
            if cell.missing and cell.raw and first < at < last:
                return True  # "n/m" may hide a part.
            if cell.value and first - MAX_PARTS < at < last + MAX_PARTS:
                others += [self.figures[cell]] * (self.figures[cell] not in own)
        before = [figure.value for figure in reversed(others) if self.position(figure) < first]
        closers = [*(figure.value for figure in others), *accumulate(before)]
        unproven = [term.value for _, term in each.terms if self.position(term) not in vouched]
        if not vouched and significant(each.gap) < 2:
            unproven = []  # A gap of 100 is one of a few round parts by chance.
        for size in (*unproven, *accumulate(unproven), *accumulate(reversed(unproven))):
            closers += [size, 2 * size]
        return self._closes(each, closers)

    def _closes(self, each: Sum, sizes: list[float]) -> bool:
        """A small gap is near something by chance, and has to be met exactly."""
        room = each.printed.half + each.expected.half
        rough = not self.exact and each.gap > 100 * room
        gap = Interval(each.gap, room if rough else each.printed.half)
        return any(gap.meets(Interval(abs(size), 0)) for size in sizes)


def _is_meant(each: Sum, held: list[Sum]) -> bool:
    """Rates beside amounts do not add up, and nor do years, or the numbers of a list's items."""
    whole = each.printed.item
    if whole.unit in _RATES:
        others = any(one.printed.item.unit == whole.unit and _has_parts(one) for one in held)
        return _has_parts(each) and each.miss <= NEAR and (others or whole.value == 1)
    if all(_YEAR.fullmatch(member.item.raw) for member in each.members):
        return False
    return each.sure and any(_cell(member).row_path for member in each.members)


def _cell(figure: Printed) -> Cell:
    assert isinstance(figure.item, Cell)
    return figure.item


def _has_parts(each: Sum) -> bool:
    return sum(bool(term.value) for _, term in each.terms) > 1


def _is_average(each: Sum) -> bool:
    """Or the last of a running balance: either lies among its parts, far from their sum."""
    values = [term.value for _, term in each.terms if term.value]
    among = 0 < min(values) * (1 - NEAR) <= each.printed.value <= max(values)
    return among and len(values) > 1 and sum(values) > 1.5 * each.printed.value
