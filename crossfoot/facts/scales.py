"""Scales that no note of a table's own gives, settled by the same figures printed elsewhere.

An unmarked 11,998 that the statement prints in millions is in millions, and so is the rest of its
table. A note over a whole part of the report yields to prose that says otherwise.
"""

import re
from bisect import bisect
from collections import Counter, defaultdict
from fractions import Fraction
from math import inf, log10

from crossfoot.document.model import Document
from crossfoot.document.scales import MONEY, ONE
from crossfoot.facts.links import SURE, may_coincide, significant, size_of, stems_of
from crossfoot.facts.model import Line, Quantity, TableKind
from crossfoot.facts.report import Facts
from crossfoot.facts.revision import revised
from crossfoot.facts.shares import CLEAR, not_money

_SCALES = (ONE, Fraction(10**3), Fraction(10**6))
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
    return (
        meaning.quantity is Quantity.MONEY and meaning.quantity_probability >= CLEAR and not cents
    )


def _scale_of(lines: list[Line]) -> Fraction | None:
    scales = Counter(line.cells[0].scale for line in lines)
    return scales.most_common(1)[0][0]


class _Evidence:
    def __init__(
        self, document: Document, sums: dict[int, list[Line]], noted: dict[int, Fraction | None]
    ) -> None:
        self._document, self._sums, self._noted = document, sums, noted
        self._prose = _WordedSums(document)

    def settle(self, doubtful: list[int]) -> dict[int, Fraction]:
        """By table number, the scales that differ from those noted."""
        known = {n: scale for n, scale in self._noted.items() if scale and n not in doubtful}
        own = dict(known)
        twins = self._twins() if any(self._noted.values()) else {}
        said = {
            number: self._prose.votes(self._sums[number], self._noted[number])
            for number in doubtful
        }
        for number in doubtful:
            if blanket := self._noted[number]:
                lent = {own[t] for t, *_ in twins.get(number, ()) if t in own}
                others = {ONE} if said[number][ONE] and not lent else lent
                backed = said[number][blanket] or len(others) != 1
                known[number] = blanket if backed else others.pop()
        tally = Counter(known.values())
        usual = {scale for scale, count in tally.items() if count >= USUAL * len(self._sums)}
        stated = Counter(own[n] for n in own if self._document.facts.kind(n).kind.is_statement)
        usual |= {scale for scale, count in stated.items() if count > 1}
        largest = max((self._largest(n) * scale for n, scale in known.items()), default=inf)
        # A table that is settled may settle another.
        for lenders in (dict(known), known):
            for number in [number for number in doubtful if number not in known]:
                shared = [(lenders[t], *twin) for t, *twin in twins.get(number, ()) if t in lenders]
                scale = self._verdict(number, said[number], shared, usual)
                if scale and self._largest(number) * scale <= LARGER * largest:
                    known[number] = scale
        known |= self._like_neighbours(known, usual)
        return {n: known[n] for n in doubtful if known.get(n, ONE) != (self._noted[n] or ONE)}

    def _verdict(
        self,
        number: int,
        said: Counter[Fraction],
        shared: list[tuple[Fraction, int, int]],
        usual: set[Fraction],
    ) -> Fraction | None:
        votes = said.copy()
        lines = Counter(scale for scale, _ in {(scale, line) for scale, line, _ in shared})
        for scale, _, digits in shared:
            # One mistaken note must not scale a report that is written in ones.
            if scale in usual or lines[scale] >= USUAL * len(self._sums[number]):
                votes[scale] += digits
        (first, most), (_, second) = [*votes.most_common(2), (ONE, 0), (ONE, 0)][:2]
        return first if most >= SURE and most > 2 * second else None

    def _twins(self) -> dict[int, list[tuple[int, int, int]]]:
        """For each table: another that prints one of its sums, that line, and how many digits."""
        sums = {line.number for lines in self._sums.values() for line in lines}
        twins = defaultdict(list)
        for line, other, pairs in self._document.facts.analysis.links:
            if line.number in sums and other.number in sums:
                digits = sum(map(significant, {size_of(cell) for cell, _ in pairs}))
                twins[line.table.number].append((other.table.number, line.number, digits))
                twins[other.table.number].append((line.table.number, other.number, digits))
        return twins

    def _like_neighbours(
        self, known: dict[int, Fraction], usual: set[Fraction]
    ) -> dict[int, Fraction]:
        """Among the accounts, a table has the scale of those around it, if its figures fit."""
        facts = self._document.facts
        accounts = [n for n in self._sums if facts.kind(n).kind not in _NOT_ACCOUNTS]
        settled = [number for number in accounts if number in known]
        amounts = {number: self._largest(number) * known[number] for number in settled}
        stated = [amounts[number] for number in settled if facts.kind(number).kind.is_statement]
        largest = max(stated or amounts.values(), default=0)
        found = {}
        for number in accounts:
            after = bisect(settled, number)
            around = {known[other] for other in settled[after - 1 : after + 1]} if after else set()
            if number not in known and len(around) == 1 and (scale := around.pop()) in usual:
                sizes = [size_of(cell) for line in self._sums[number] for cell in line.cells]
                written_out = not any(size % scale for size in sizes)
                if max(sizes) * scale <= largest and not written_out:
                    found[number] = scale
        return found

    def _largest(self, number: int) -> float:
        return max(size_of(cell) for line in self._sums[number] for cell in line.cells)


class _WordedSums:
    """The sums in prose whose size is beyond doubt: "$1.2 million", but not "$1,200"."""

    def __init__(self, document: Document) -> None:
        self._by_lead = defaultdict(list)
        for sentence in document.sentences:
            for figure in sentence.figures:
                size, scale = size_of(figure), float(figure.scale or 1)
                worded = scale > 1 and figure.raw[-1].isalpha()
                if figure.unit in MONEY and worded and (digits := significant(size)) > 1:
                    half = 10 ** (int(log10(size) // 1) - digits + 1) * scale / 2
                    amount = size * scale
                    for lead in range(_lead(amount - half), _lead(amount + half) + 1):
                        self._by_lead[lead].append((amount, half, digits, figure, sentence))

    def votes(self, lines: list[Line], noted: Fraction | None) -> Counter[Fraction]:
        """For each scale, how many digits of the lines' figures the prose then prints too."""
        votes: Counter[Fraction] = Counter()
        for scale in ((ONE, noted) if noted else _SCALES) if self._by_lead else ():
            agreed = {}
            for line in lines:
                for cell in line.cells:
                    if not (printed := size_of(cell) * scale.numerator):
                        continue
                    for amount, half, digits, figure, sentence in self._by_lead.get(
                        _lead(printed), ()
                    ):
                        if abs(printed - amount) <= half and may_coincide(
                            figure.period, cell.period
                        ):
                            label = stems_of(line.label)
                            if label and label <= stems_of(sentence.text):
                                agreed[amount] = digits
            # One sum may be a slip of the pen, but is enough to doubt a blanket note.
            votes[scale] = sum(agreed.values()) if noted or len(agreed) > 1 else 0
        return votes


def _lead(amount: float) -> int:
    return int(log10(amount) * 100 // 1)
