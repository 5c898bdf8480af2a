"""How much of a report was checked, so that silence is not taken for approval."""

from collections import Counter
from collections.abc import Collection, Sequence

from crossfoot.checking.figures import Figures
from crossfoot.checking.relations import Kind, Relation
from crossfoot.checking.review import Coverage
from crossfoot.document.model import Cell
from crossfoot.executor.places import cell_source

_FOOTINGS = (Kind.TOTAL, Kind.CROSS_TOTAL, Kind.ROLL_FORWARD)


def coverage_of(
    relations: Sequence[Relation], failed: Collection[Relation], figures: Figures
) -> Coverage:
    """A relation that fails, and that the report may not mean, counts as no check at all."""
    settled = [each for each in relations if each.holds or each in failed]
    covered = {member for each in settled for member in each.members}
    footed = {each.printed for each in settled if each.kind in _FOOTINGS}
    open_ones = {each.printed for each in relations if each.kind in _FOOTINGS} - footed
    document, unchecked, unfooted, count, reached = figures.document, [], [], 0, 0
    for table in document.tables:
        if table.is_long:
            unchecked += [table] * all(each.within is not table for each in footed)
            continue
        own = [figures[cell] for cell in table.cells if cell.value]
        inside = sum(figure in covered for figure in own)
        count, reached = count + len(own), reached + inside
        if own and not inside:
            unchecked.append(table)
            continue
        cells: list[Cell] = []
        for row in sorted(table.survey.subtotal_rows):
            line = [cell for cell in table.survey.rows.get(row, ()) if cell.value]
            if footed.isdisjoint(figures[cell] for cell in line):
                cells += line[:1]
            else:
                cells += [cell for cell in line if figures[cell] in open_ones]
        unfooted += [cell_source(cell, table, document) for cell in cells]
    kinds = Counter(each.kind for each in settled)
    by_kind = {kind.value: kinds[kind] for kind in Kind}
    return Coverage(by_kind, count, reached, tuple(unchecked), tuple(unfooted))
