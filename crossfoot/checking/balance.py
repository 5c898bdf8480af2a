"""Assets equal liabilities and equity."""

import re
from collections.abc import Iterator
from dataclasses import replace

from crossfoot.checking.figures import Figures
from crossfoot.checking.relations import Kind, Sum
from crossfoot.document.model import Cell, Table
from crossfoot.facts.totals import ALL_CLAIMS

_ASSETS = re.compile(r"(?:total assets|assets total)$")
_LIABILITIES = re.compile(r"(?:total liabilities|liabilities total)$")
_OWNERS = re.compile(r"(?:total (?:\w+holders\W* )?equity|equity total)$")


def balances(figures: Figures) -> Iterator[Sum]:
    before: list[Cell] = []
    for table in figures.document.tables:
        assets, claims = _row(table, _ASSETS), _row(table, ALL_CLAIMS)
        sides = [claims] if claims else [_row(table, _LIABILITIES), _row(table, _OWNERS)]
        # A balance sheet may be broken over two pages.
        sums = list(_sums(assets or before, sides, figures))
        before = [] if claims else assets
        for each in sums:
            # Without a total of their own, there may be claims that are neither, or another's.
            plain = bool(assets and claims)
            if not (plain or each.holds) and any(other.holds for other in sums):
                plain = not any(figures.printing(each.gap, each.printed))
            yield replace(each, sure=plain)


def _row(table: Table, label: re.Pattern[str]) -> list[Cell]:
    """The figures of the one total that has the label. None if several have it."""
    found = [
        row.index
        for row in table.rows
        if row.subtotal and label.match(" ".join(_name(row.path)).lower())
    ]
    cells = table.survey.rows.get(found[0], []) if len(found) == 1 else []
    return [cell for cell in cells if cell.value is not None]


def _name(path: tuple[str, ...]) -> tuple[str, ...]:
    return path[-2:] if path and path[-1].lower() == "total" else path[-1:]


def _sums(assets: list[Cell], sides: list[list[Cell]], figures: Figures) -> Iterator[Sum]:
    if all(len(side) == len(assets) for side in sides):
        for whole, *parts in zip(assets, *sides, strict=True):
            if whole.unit != "percent" and all(part.period == whole.period for part in parts):
                yield Sum(Kind.BALANCE, figures[whole], tuple((1, figures[p]) for p in parts))
