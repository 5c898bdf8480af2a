"""Figures that are no sums of money, and the scales that they have in a table of such sums.

A note of scale is often meant for the money alone, or for the shares too without saying so. The
tagger knows which figures are shares, and the cover of a filing says how many there are.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from crossfoot.document.model import Document, Spot
from crossfoot.document.scales import MONEY, MOST_SHARES, ONE
from crossfoot.facts.links import size_of
from crossfoot.facts.model import Line, Meaning, Quantity

CLEAR = 0.9
"""How sure the tagger must be that a figure is no sum of money, to take its scale away."""
COVER = 150
"""In sentences."""
SPLIT = 30
"""How many times the shares outstanding a count may be: authorized, or before a reverse split."""

Measure = tuple[str | None, Fraction | None]
"""A unit and a scale."""


def not_money(document: Document) -> Iterator[tuple[Spot, Measure]]:
    facts = document.facts
    shares: dict[int, list[Line]] = defaultdict(list)
    for line in facts.lines:
        meaning, first = facts.meaning(line), line.cells[0]
        quantity = meaning.quantity if meaning.quantity_probability >= CLEAR else None
        money = first.unit is None or first.unit in MONEY
        if quantity in (None, Quantity.MONEY) and first.unit != "shares":
            continue
        signed = any(cell.raw.lstrip("(")[:1] in "$€£¥₹" for cell in line.cells)
        if quantity is Quantity.PER_SHARE and money:
            if all("." in cell.raw for cell in line.cells if cell.value):
                yield from ((c.spot, (c.unit, ONE)) for c in line.cells if (c.scale or 1) > 1)
        elif first.unit == "shares" or (quantity is Quantity.SHARES and money and not signed):
            shares[line.table.number].append(line)
        elif money and not signed and line.table.blanket_scale:
            yield from ((cell.spot, (None, None)) for cell in line.cells if cell.scale != ONE)
    outstanding = shares_outstanding(document) if shares else 0
    for lines in shares.values():
        whole = any(_counts_all(facts.meaning(line)) for line in lines)
        scales = _share_scales(lines, outstanding, whole)
        for line in lines:
            for cell in line.cells:
                measure = "shares", scales.get(cell.scale, cell.scale)
                if measure != (cell.unit, cell.scale) and not cell.raw[-1].isalpha():
                    yield cell.spot, measure


def shares_outstanding(document: Document) -> float:
    """0 where the report does not start by saying."""
    cover = document.sentences[:COVER]
    counts = (
        size_of(figure) * float(figure.scale or 1)
        for index, sentence in enumerate(cover)
        for figure in sentence.figures
        if (figure.unit == "shares" or not (figure.unit or figure.scale))
        if figure.value * (figure.scale or 1) >= 10**5
        if any("utstanding" in near.text for near in cover[max(index - 2, 0) : index + 2])
    )
    return max(counts, default=0)


def _share_scales(
    lines: list[Line], outstanding: float, whole: bool
) -> dict[Fraction | None, Fraction]:
    """For the scales that one table's counts of shares were read with, the right ones.

    `whole` says that they include the count of all shares.
    """
    sizes: dict[Fraction | None, list[float]] = defaultdict(list)
    for cell in (cell for line in lines for cell in line.cells):
        sizes[cell.scale].append(size_of(cell))
    scales = {}
    for read, printed in sizes.items():
        amount = max(printed) * float(read or 1)
        if (read or 1) > 1 and amount > (SPLIT * outstanding or MOST_SHARES):
            thousands = read != 1000 and 1000 * max(printed) <= 2 * outstanding
            scales[read] = Fraction(1000) if thousands else ONE
        elif outstanding > 100 * amount and whole:
            fitting = (s for s in (10**3, 10**6) if 0.5 < s * amount / outstanding < 2)
            if (read or 1) == 1 and (scale := next(fitting, None)):
                scales[read] = Fraction(scale)
    return scales


def _counts_all(meaning: Meaning) -> bool:
    """Whether it counts all of the company's shares, and not its options."""
    return any(
        chance > 0.2
        and name.endswith(("SharesOutstanding", "SharesOutstandingBasic", "SharesIssued"))
        for name, chance in meaning.concepts.items()
    )
