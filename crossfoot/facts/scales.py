"""Scales that no note of a table's own gives, settled by the same figures printed elsewhere.

An unmarked 11,998 that the statement prints in millions is in millions, and so is the rest of its
table. A note over a whole part of the report yields to prose that says otherwise.
"""

import re
from bisect import bisect
from collections import Counter, defaultdict
from fractions import Fraction
from math import inf

from crossfoot.document.model import Document
from crossfoot.document.scales import MONEY, ONE
from crossfoot.facts.links import SURE, size_of
from crossfoot.facts.model import Line, Quantity, TableKind
from crossfoot.facts.report import Facts
from crossfoot.facts.revision import revised
from crossfoot.facts.shares import CLEAR, not_money
from crossfoot.facts.witnesses import SCALES, Prose, find_twins, scale_of_earnings

_EACH = re.compile(r"per share|\beps\b", re.IGNORECASE)
_CENTS = re.compile(r"\.\d\d")
_NOT_ACCOUNTS = (TableKind.NONE, TableKind.DISCUSSION)
USUAL = 0.3
"""A scale is lent if this share of the report's tables have it, or of a table's lines show it."""
LARGER = 30
"""How many times the largest noted sum a lent scale may give, as a bank's assets do its income."""


def settle_scales(document: Document) -> Document:
    facts = document.facts
    sums: dict[int, list[Line]] = defaultdict(list)
    measures = dict(not_money(document))
    others: dict[int, list[Line]] = defaultdict(list)
    for line in facts.lines:
        if line.cells[0].spot not in measures and _is_money(line, facts):
            sums[line.table.number].append(line)
        if _is_misjudged(line, facts):
            others[line.table.number].append(line)
    noted = {number: _scale_of(lines) for number, lines in sums.items()}
    doubtful = [n for n, lines in sums.items() if not noted[n] or lines[0].table.blanket_scale]
    if doubtful and (len(sums) > 1 or document.sentences):
        for number, scale in _Evidence(document, sums, noted).settle(doubtful).items():
            cells = (cell for line in sums[number] for cell in line.cells)
            measures.update((c.spot, (c.unit, scale)) for c in cells if c.scale == noted[number])
    for number, lines in others.items():
        cells = (cell for line in sums.get(number, ()) for cell in line.cells)
        by_column = {c.column: measures.get(c.spot, (c.unit, c.scale)) for c in cells if c.unit}
        for cell in (cell for line in lines for cell in line.cells):
            if cell.column in by_column and by_column[cell.column][1]:
                measures[cell.spot] = by_column[cell.column]
    return revised(document, ("unit", "scale"), measures)


def _is_money(line: Line, facts: Facts) -> bool:
    cell, meaning = line.cells[0], facts.meaning(line)
    if cell.unit and cell.unit not in MONEY:
        return False
    if meaning.quantity is None:
        return cell.unit is not None and cell.scale != ONE
    unsure = meaning.quantity_probability < (CLEAR if cell.scale else 0.5)
    return cell.scale != ONE and (
        meaning.quantity is Quantity.MONEY or (unsure and bool(cell.scale))
    )


def _is_misjudged(line: Line, facts: Facts) -> bool:
    """Sums that a word in their label made counts or prices: "Income for diluted EPS"."""
    first = line.cells[0]
    if not (first.scale is None and first.unit is None) and not (
        first.scale == ONE and first.unit in MONEY and _EACH.search(" ".join(first.row_path))
    ):
        return False
    meaning = facts.meaning(line)
    cents = any(_CENTS.search(cell.raw) for cell in line.cells)
    is_money = meaning.quantity is Quantity.MONEY and meaning.quantity_probability >= CLEAR
    return is_money and meaning.concept is not None and not cents


def _scale_of(lines: list[Line]) -> Fraction | None:
    scales = Counter(line.cells[0].scale for line in lines)
    return scales.most_common(1)[0][0]


class _Evidence:
    def __init__(
        self, document: Document, sums: dict[int, list[Line]], noted: dict[int, Fraction | None]
    ) -> None:
        self._document, self._sums, self._noted = document, sums, noted
        self._kinds = {number: document.facts.kind(number).kind for number in sums}
        self._prose = Prose(document)
        self._in_prose: dict[int, Counter[Fraction]] = {}
        self._twins = find_twins(document, sums) if any(noted.values()) else {}

    def settle(self, doubtful: list[int]) -> dict[int, Fraction]:
        """By table number, the scales that differ from those noted."""
        own = {n: scale for n, scale in self._noted.items() if scale and n not in doubtful}
        own |= self._by_earnings([number for number in doubtful if self._noted[number]])
        known = own | self._blankets([n for n in doubtful if self._noted[n] and n not in own], own)
        stated = Counter(own[number] for number in own if self._kinds[number].is_statement)
        of_statements = {scale for scale, count in stated.items() if count > 1}
        often = USUAL * len(self._sums)
        usual = of_statements | {
            s for s, count in Counter(known.values()).items() if count >= often
        }
        largest = max((self._largest(n) * scale for n, scale in known.items()), default=inf)
        # A table that is settled may settle another.
        for lenders in (dict(known), known):
            for number in [number for number in doubtful if number not in known]:
                scale = self._lent(number, lenders, usual)
                if scale and self._largest(number) * scale <= LARGER * largest:
                    known[number] = scale
        known |= self._like_neighbours(known, usual, of_statements)
        return {n: known[n] for n in doubtful if known.get(n, ONE) != (self._noted[n] or ONE)}

    def _by_earnings(self, numbers: list[int]) -> dict[int, Fraction]:
        statements: dict[int, list[Line]] = {
            n: [] for n in numbers if self._kinds[n] is TableKind.INCOME
        }
        for line in self._document.facts.lines:
            statements.get(line.table.number, []).append(line)
        scales = {n: scale_of_earnings(self._document, lines) for n, lines in statements.items()}
        return {number: scale for number, scale in scales.items() if scale}

    def _blankets(self, numbers: list[int], own: dict[int, Fraction]) -> dict[int, Fraction]:
        """A note that most of the evidence is against is dropped where there is none, too."""
        shown = {number: scale for number in numbers if (scale := self._shown(number, own))}
        tested = {n: s for n, s in (own | shown).items() if self._sums[n][0].table.blanket_scale}
        against = sum(scale == ONE for scale in tested.values())
        dropped = against > 1 and against > 2 * (len(tested) - against)
        return {n: shown.get(n) or (ONE if dropped else self._noted[n] or ONE) for n in numbers}

    def _shown(self, number: int, own: dict[int, Fraction]) -> Fraction | None:
        lines, blanket = self._sums[number], self._noted[number] or ONE
        lent = {own[twin.other] for twin in self._twins.get(number, ()) if twin.other in own}
        if blanket in lent or self._prose.digits(lines, blanket):
            return blanket
        if lent:
            return lent.pop() if len(lent) == 1 else None
        return ONE if self._prose.digits(lines, ONE) else None

    def _lent(
        self, number: int, lenders: dict[int, Fraction], usual: set[Fraction]
    ) -> Fraction | None:
        votes = self._said(number).copy()
        twins = [(lenders[t.other], t) for t in self._twins.get(number, ()) if t.other in lenders]
        lines = Counter(scale for scale, _ in {(scale, twin.line) for scale, twin in twins})
        for scale, twin in twins:
            # One mistaken note must not scale a report that is written in ones.
            if scale in usual or lines[scale] >= USUAL * len(self._sums[number]):
                votes[scale] += twin.digits
        (first, most), (_, second) = [*votes.most_common(2), (ONE, 0), (ONE, 0)][:2]
        return first if most >= SURE and most > 2 * second else None

    def _said(self, number: int) -> Counter[Fraction]:
        """For each scale, how many digits the prose confirms. One sum may be a slip of the pen."""
        if number not in self._in_prose:
            digits = {scale: self._prose.digits(self._sums[number], scale) for scale in SCALES}
            self._in_prose[number] = Counter({s: sum(d) for s, d in digits.items() if len(d) > 1})
        return self._in_prose[number]

    def _like_neighbours(
        self, known: dict[int, Fraction], usual: set[Fraction], of_statements: set[Fraction]
    ) -> dict[int, Fraction]:
        """Among the accounts, a table has the scale of those around it, if its figures fit."""
        accounts = [number for number, kind in self._kinds.items() if kind not in _NOT_ACCOUNTS]
        settled = [number for number in accounts if number in known]
        amounts = {number: self._largest(number) * known[number] for number in settled}
        stated = [amounts[number] for number in settled if self._kinds[number].is_statement]
        largest = max(stated or amounts.values(), default=0)
        found = {}
        for number in accounts:
            after = bisect(settled, number)
            around = {known[other] for other in settled[after - 1 : after + 1]} if after else set()
            around &= (
                (usual if after < len(settled) else of_statements) if len(around) == 1 else set()
            )
            if number not in known and around:
                scale = around.pop()
                sizes = [size_of(cell) for line in self._sums[number] for cell in line.cells]
                written_out = not any(size % scale for size in sizes)
                if max(sizes) * scale <= largest and not written_out:
                    found[number] = scale
        return found

    def _largest(self, number: int) -> float:
        return max(size_of(cell) for line in self._sums[number] for cell in line.cells)
